import { visibleWidth } from "@mariozechner/pi-tui";
import { isChosen } from "../../../shared/draft.ts";
import {
  bodyOf,
  choicesOf,
  hasPreviews,
  isLongList,
  otherRow,
  titleOf,
  visibleRows,
} from "../../../shared/question.ts";
import { current, type Steps } from "../../../shared/steps/state.ts";
import { count, excerpt } from "../../../shared/text.ts";
import { hang, type TextLayout, wrap } from "../kit/text-layout.ts";

/** The part of the wizard that scrolls. Positions are line numbers. */
export interface Body {
  lines: string[];
  /** Where to start when it does not all fit. */
  anchor: number;
  /** The highlighted row, and the end of what else should be in view with it. */
  focus?: { start: number; end: number };
}

/** From this width, a preview goes beside its list. */
const BESIDE_WIDTH = 88;
const PREVIEW_GLIMPSE = 6;

function rowLines(steps: Steps, row: number, position: number, width: number, layout: TextLayout): string[] {
  const { theme } = layout;
  const { question, draft } = current(steps);
  const option = choicesOf(question)[row];
  const chosen = isChosen(question, draft, row);
  const marks = question.type === "multiselect" ? ["[ ]", "[x]"] : ["○", "●"];
  const pointer = steps.cursor === row ? theme.fg("accent", "›") : " ";
  const digit = theme.fg("dim", position < 9 ? String(position + 1) : " ");
  const lead = `${pointer} ${digit} ${theme.fg(chosen ? "accent" : "muted", marks[Number(chosen)] ?? "")} `;
  const name = option ? layout.label(option.label) : "Other…";
  const badge = option?.recommended ? ` ${theme.fg("success", "Recommended")}` : "";
  const words = !option && steps.field !== "text" ? ` ${theme.fg("muted", excerpt(draft.text, 200))}` : "";
  const indent = visibleWidth(lead);
  const description = option?.description ? layout.markdown(option.description, width - indent, true) : [];
  return [
    ...hang(lead, (chosen ? theme.fg("accent", name) : name) + badge + words, width),
    ...description.map((line) => " ".repeat(indent) + line),
  ];
}

/** A long list shows a window of rows around the cursor, so that its length costs neither room nor time. */
function listOf(steps: Steps, width: number, height: number, layout: TextLayout): Omit<Body, "anchor"> {
  const { question, draft } = current(steps);
  const rows = visibleRows(question, steps.filter);
  const lines: string[] = [];
  let focus: Body["focus"];
  const add = (row: number, position: number): void => {
    const start = lines.length;
    for (const line of rowLines(steps, row, position, width, layout)) lines.push(line);
    if (row === steps.cursor) focus = { start, end: lines.length };
  };
  if (!isLongList(question)) {
    rows.forEach(add);
    return { lines, focus };
  }
  const matches = rows.length - 1;
  const size = Math.max(3, Math.min(9, Math.floor((height - 11) / (question.options[0]?.description ? 2 : 1))));
  const first = Math.max(0, Math.min(rows.indexOf(steps.cursor ?? -1) - Math.floor(size / 2), matches - size));
  const last = Math.min(first + size, matches);
  const status = [
    matches === 0 ? "No matches" : `${first + 1}–${last} of ${matches}`,
    steps.filter ? `filter: ${excerpt(steps.filter, 40)}` : "type to filter",
    ...(question.type === "multiselect" ? [`${draft.selected.length} chosen`] : []),
  ];
  lines.push(...wrap(layout.theme.fg("dim", status.join(" · ")), width));
  for (let position = first; position < last; position++) add(rows[position] ?? 0, position);
  add(otherRow(question), matches);
  return { lines, focus };
}

function choicesBody(steps: Steps, width: number, height: number, layout: TextLayout): Omit<Body, "anchor"> {
  const { question } = current(steps);
  const beside = width >= BESIDE_WIDTH && hasPreviews(question);
  const listWidth = beside ? Math.floor(width * 0.42) : width;
  const list = listOf(steps, listWidth, height, layout);
  const text = question.options[steps.cursor ?? -1]?.preview;
  if (!text) return list;
  const edge = layout.theme.fg("borderMuted", "│ ");
  const preview = layout.markdown(text, beside ? width - listWidth - 3 : width - 2).map((line) => edge + line);
  if (!beside) {
    const end = list.lines.length + 1 + Math.min(preview.length, PREVIEW_GLIMPSE);
    return { lines: [...list.lines, "", ...preview], focus: list.focus && { ...list.focus, end } };
  }
  const lines = Array.from({ length: Math.max(list.lines.length, preview.length) }, (_, at) => {
    const left = list.lines[at] ?? "";
    return left + " ".repeat(Math.max(0, listWidth + 1 - visibleWidth(left))) + (preview[at] ?? "");
  });
  return { ...list, lines };
}

/** What the draft holds besides its choice and the box being typed in. */
function extras(steps: Steps, width: number, layout: TextLayout): string[] {
  const { question, draft } = current(steps);
  const items = [
    question.type === "text" && steps.field !== "text" && excerpt(draft.text, 200),
    steps.field !== "note" && draft.note && `Note: ${excerpt(draft.note, 200)}`,
    draft.images.length > 0 && `${count(draft.images.length, "image")} attached`,
    draft.state === "skipped" && "Skipped",
    draft.state === "delegated" && "You decide",
  ];
  return items.flatMap((item) => (item ? wrap(layout.theme.fg("muted", item), width) : []));
}

/** `height` is the whole wizard's: a short one gets no blank lines. */
export function questionBody(steps: Steps, context: string, width: number, height: number, layout: TextLayout): Body {
  const { question } = current(steps);
  const gap = height >= 14 ? [""] : [];
  const block = (text: string | undefined, muted: boolean): readonly string[] =>
    text?.trim() ? [...layout.markdown(text, width, muted), ...gap] : [];
  const above = block(context, true);
  const head = [
    ...above,
    ...wrap(layout.theme.bold(layout.label(titleOf(question))), width),
    ...gap,
    ...block(bodyOf(question), false),
    ...block(question.context, true),
  ];
  const list = question.type === "text" ? { lines: [] } : choicesBody(steps, width, height, layout);
  const focus = list.focus && { start: list.focus.start + head.length, end: list.focus.end + head.length };
  return { lines: [...head, ...list.lines, ...extras(steps, width, layout)], anchor: above.length, focus };
}
