// The list of options, for the kinds that have one.
import { visibleWidth } from "@mariozechner/pi-tui";
import { isChosen } from "../../../../../shared/ask/draft.ts";
import { isLongList } from "../../../../../shared/ask/question.ts";
import { choicesOf, otherRow } from "../../../../../shared/kinds/index.ts";
import { isOnGoAhead, typingField } from "../../../../../shared/steps/choosing.ts";
import { digitRows, hasDigits, matchingRows, visibleRows } from "../../../../../shared/steps/rows.ts";
import { current, type Steps } from "../../../../../shared/steps/state.ts";
import { excerpt } from "../../../../../shared/text/excerpt.ts";
import { clip, hang, type TextLayout, wrap } from "../../kit/text-layout.ts";
import { type Detail, type Drawn, type Hint, restingMark, type Target } from "./view.ts";

/** A row's mark, from its place among the chosen ones, or -1. */
type Mark = (place: number) => string;

/** From this width, a preview goes beside its list. */
const BESIDE_WIDTH = 88;
const MIN_LIST_WIDTH = 32;
const PREVIEW_GLIMPSE = 6;
const MOCK_UP = /^(```|~~~)html\b/im;

/** Shortens an option's label and description. An ellipsis shows where text was left out. */
function shortened(label: string[], description: readonly string[], detail: Detail, width: number): string[] {
  if (detail === "cut" && label.length > 1) return [clip(`${label[0]}…`, width)];
  if (description.length === 0) return label;
  return label.with(-1, clip(`${label.at(-1)} – ${description[0]}${description.length > 1 ? "…" : ""}`, width));
}

function rowLines(mark: Mark, steps: Steps, row: number, width: number, layout: TextLayout, detail: Detail): string[] {
  const { theme } = layout;
  const { question, draft } = current(steps);
  const option = choicesOf(question)[row];
  const chosen = isChosen(question, draft, row);
  const place = option ? draft.selected.indexOf(row) : Number(chosen) - 1;
  const pointer = steps.cursor === row ? theme.fg("accent", "›") : " ";
  const digit = theme.fg("dim", hasDigits(question) ? `${digitRows(question).includes(row) ? row + 1 : " "} ` : "");
  const lead = `${pointer} ${digit}${theme.fg(chosen ? "accent" : "muted", mark(place))} `;
  const name = option ? layout.label(option.label) : "Other…";
  const badge = option?.recommended ? ` ${theme.fg("success", "Recommended")}` : "";
  const more = option?.preview ? theme.fg("dim", " ▸") : "";
  const words = !option && steps.field !== "text" ? ` ${theme.fg("muted", excerpt(draft.text, 200))}` : "";
  const indent = visibleWidth(lead);
  const description = option?.description ? layout.markdown(option.description, width - indent, true) : [];
  const label = hang(lead, (chosen ? theme.fg("accent", name) : name) + badge + more + words, width);
  const lines =
    detail === "full" || steps.cursor === row
      ? [...label, ...description.map((line) => " ".repeat(indent) + line)]
      : shortened(label, description, detail, width);
  return lines.map((line) => line.replace(/^ /, restingMark(steps, layout)));
}

/** A long list shows a window of rows around the cursor, so that its length costs neither room nor time. */
function listOf(mark: Mark, steps: Steps, width: number, height: number, layout: TextLayout, detail: Detail): Drawn {
  const { question, draft } = current(steps);
  const rows = visibleRows(question, draft, steps.filter);
  const lines: string[] = [];
  const targets: Target[] = [];
  let focus: Drawn["focus"];
  const add = (row: number): void => {
    const start = lines.length;
    for (const line of rowLines(mark, steps, row, width, layout, detail)) lines.push(line);
    targets.push({ start, end: lines.length, columns: [0, width], action: { type: "pick", row } });
    if (row === steps.cursor) focus = { start, end: lines.length };
  };
  if (!isLongList(question)) {
    rows.forEach(add);
    return { lines, focus, targets };
  }
  const other = otherRow(question);
  const listed = rows.filter((row) => row !== other);
  const matches = matchingRows(question, steps.filter).length;
  const size = Math.max(3, Math.min(9, Math.floor((height - 12) / (question.options[0]?.description ? 2 : 1))));
  const first = Math.max(0, Math.min(rows.indexOf(steps.cursor ?? -1) - Math.floor(size / 2), listed.length - size));
  const status = [
    first >= matches ? `${matches || "No"} matches` : `${first + 1}–${Math.min(first + size, matches)} of ${matches}`,
    steps.filter ? `filter: ${excerpt(steps.filter, 40)}` : "type to filter",
  ];
  const chosen = draft.selected.slice(0, 30).map((row) => excerpt(question.options[row]?.label ?? "", 40));
  const summary = `${draft.selected.length > 1 ? `${draft.selected.length} chosen` : "Chosen"}: ${chosen.join(", ")}`;
  lines.push(...wrap(layout.theme.fg("dim", status.join(" · ")), width));
  if (chosen.length > 0) lines.push(clip(layout.theme.fg("accent", summary), width));
  for (const row of [...listed.slice(first, first + size), ...(other === undefined ? [] : [other])]) add(row);
  return { lines, focus, targets };
}

export function drawOptions(
  mark: Mark,
  steps: Steps,
  width: number,
  height: number,
  layout: TextLayout,
  detail: Detail,
): Drawn {
  const { question } = current(steps);
  const text = question.options[steps.cursor ?? -1]?.preview;
  // A wide preview narrows the list. If that is not enough, the preview goes under the list.
  const left = Math.min(Math.floor(width * 0.42), width - 3 - (text ? layout.naturalWidth(text) : 0));
  const beside = width >= BESIDE_WIDTH && Boolean(text) && left >= MIN_LIST_WIDTH;
  const listWidth = beside ? left : width;
  const list = listOf(mark, steps, listWidth, height, layout, detail);
  if (!text) return list;
  const edge = layout.theme.fg("borderMuted", "│ ");
  const room = beside ? width - listWidth - 3 : width - 2;
  const caption = MOCK_UP.test(text)
    ? wrap(layout.theme.fg("muted", "A mock-up's source. The page draws it."), room)
    : [];
  const preview = [...caption, ...layout.markdown(text, room)].map((line) => edge + line);
  if (!beside) {
    const end = list.lines.length + 1 + Math.min(preview.length, PREVIEW_GLIMPSE);
    return { ...list, lines: [...list.lines, "", ...preview], focus: list.focus && { ...list.focus, end } };
  }
  const lines = Array.from({ length: Math.max(list.lines.length, preview.length) }, (_, at) => {
    const row = list.lines[at] ?? "";
    return row + " ".repeat(Math.max(0, listWidth + 1 - visibleWidth(row))) + (preview[at] ?? "");
  });
  return { ...list, lines };
}

export function digitsHint(steps: Steps, otherKeys: string): string {
  const digits = digitRows(current(steps).question).map((row) => row + 1);
  const range = digits.length > 1 && digits.at(-1) === digits.length ? `1-${digits.length}` : digits.join(",");
  return `${range} ${otherKeys}`.trim();
}

/** The hint that says what typing would do now. */
export function typingHint(steps: Steps): Hint {
  if (isOnGoAhead(steps) && typingField(steps) !== "filter") return ["type", "take it back"];
  return ["type", { text: "other", note: "note", filter: "filter" }[typingField(steps)]];
}
