// A list in the wizard. Each row takes one line, and the current row also shows its details and options.

import { visibleWidth } from "@mariozechner/pi-tui";
import { isChosen } from "../../../../shared/ask/draft.ts";
import { bodyOf, titleOf } from "../../../../shared/ask/question.ts";
import { plainTitle } from "../../../../shared/markdown/title.ts";
import { lastChoice, remainingRows } from "../../../../shared/steps/list.ts";
import { screenName } from "../../../../shared/steps/progress.ts";
import { digitRows, hasDigits } from "../../../../shared/steps/rows.ts";
import { screenAt, stepsOf } from "../../../../shared/steps/screens.ts";
import { current, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import { clip, hang, type TextLayout, wrap } from "../kit/text-layout.ts";
import { digitsHint } from "./kinds/options.ts";
import { type Drawn, type Hint, type Target, under } from "./kinds/view.ts";

const PASSED = { open: "·", answered: "·", skipped: "Skip", delegated: "Agent" } as const;
const INDENT = "    ";
/** The column before an option is kept for the pointer. */
const CHOICE_INDENT = INDENT.slice(1);

/** A row's answer. It comes first on the line, so that the answers can be read down the list. */
function answerOf(steps: Steps, step: number, size: number, { theme }: TextLayout): string {
  const { question, draft } = current(steps, step);
  const label = draft.other ? "Other" : question.options[draft.selected[0] ?? -1]?.label;
  const text = clip(excerpt(label ?? PASSED[draft.state], 40), size);
  const color = !label ? "dim" : draft.state === "open" ? "warning" : "accent";
  return theme.fg(color, text) + " ".repeat(size - visibleWidth(text));
}

/** Draws a row's options side by side if they fit and have no descriptions, and otherwise one on each line. */
function drawChoices(steps: Steps, width: number, layout: TextLayout): Drawn {
  const { theme } = layout;
  const { question, draft } = current(steps);
  const cells = [...question.options, undefined].map((option, row) => {
    const chosen = isChosen(question, draft, row);
    const digit = digitRows(question).includes(row) ? `${row + 1} ` : "";
    const pointer = steps.cursor === row ? theme.fg("accent", "›") : " ";
    const name = option ? layout.label(option.label) : "Other…";
    const badge = option?.recommended ? ` ${theme.fg("success", "Recommended")}` : "";
    const lead = `${pointer}${theme.fg("dim", digit)}${theme.fg(chosen ? "accent" : "muted", chosen ? "●" : "○")} `;
    return { lead, name: (chosen ? theme.fg("accent", name) : name) + badge, about: option?.description };
  });
  const stacked = cells.some(({ about, lead, name }) => about || visibleWidth(lead + name) > width);
  const lines: string[] = [];
  const targets = cells.map(({ lead, name, about }, row): Target => {
    const action = { type: "pick", row } as const;
    const start = lines.length;
    if (stacked) {
      lines.push(...hang(lead, name, width));
      for (const line of about ? layout.markdown(about, width - 5, true) : []) lines.push(`     ${line}`);
      return { start, end: lines.length, action };
    }
    const fits = start > 0 && visibleWidth(`${lines.at(-1)} ${lead}${name}`) <= width;
    const line = fits ? `${lines.pop()} ${lead}${name}` : lead + name;
    lines.push(line);
    const to = CHOICE_INDENT.length + visibleWidth(line);
    return { start: lines.length - 1, end: lines.length, columns: [to - visibleWidth(lead + name), to], action };
  });
  return { lines: lines.map((line) => CHOICE_INDENT + line), targets };
}

function drawDetails(steps: Steps, width: number, layout: TextLayout): Drawn {
  const { question, draft } = current(steps);
  const muted = (text: string | false): string[] => (text ? wrap(layout.theme.fg("muted", text), width) : []);
  const prose = [bodyOf(question), question.context ?? ""].filter((text) => text.trim());
  const added = [
    steps.field !== "text" && draft.other && `Other: ${excerpt(draft.text, 200)}`,
    steps.field !== "note" && draft.note && `Note: ${excerpt(draft.note, 200)}`,
    draft.images.length > 0 && `${count(draft.images.length, "image")} attached`,
  ];
  const above = prose.flatMap((text) => layout.markdown(text, width, true)).map((line) => INDENT + line);
  const { lines, targets } = under(above, drawChoices(steps, width + 1, layout));
  return { lines: [...lines, ...added.flatMap(muted).map((line) => INDENT + line)], targets };
}

export function drawList(steps: Steps, width: number, layout: TextLayout): Drawn {
  const { theme } = layout;
  const list = screenAt(steps);
  const longest = Math.max(5, ...current(steps).question.options.map(({ label }) => visibleWidth(label)));
  const size = Math.min(longest, Math.floor(width / 4));
  const targets: Target[] = [];
  let lines = [clip(theme.bold(excerpt(screenName(steps, list, plainTitle), 200)), width)];
  let focus = { start: 0, end: 0 };
  for (const step of stepsOf(list)) {
    const { question, draft } = current(steps, step);
    const answer = answerOf(steps, step, size, layout);
    if (step === steps.step) {
      const start = lines.length;
      lines.push(...hang(`${theme.fg("accent", "›")} ${answer} `, layout.title(titleOf(question)), width));
      const detailed = under(lines, drawDetails(steps, width - INDENT.length, layout));
      lines = detailed.lines;
      targets.push(...(detailed.targets ?? []));
      // Keep the next row in view too, since a digit moves there.
      const end = lines.length + Number(step < list.last);
      // If the row's details are too long to fit, keep in view the options that ← and → move through.
      focus = {
        start: steps.cursor === null ? start : end - drawChoices(steps, width - 3, layout).lines.length - 1,
        end,
      };
    } else {
      const noted = draft.note.trim() ? theme.fg("muted", " (note)") : "";
      const title = excerpt(plainTitle(titleOf(question)), 300);
      targets.push({ start: lines.length, end: lines.length + 1, action: { type: "go", step } });
      lines.push(clip(`  ${answer} ${title}`, width - visibleWidth(noted)) + noted);
    }
  }
  return { lines, focus, targets };
}

export function listHints(steps: Steps): Hint[] {
  const same = remainingRows(steps).length > 0 && current(steps).question.options[lastChoice(steps) ?? -1];
  const fill: Hint[] = same ? [[keyLabel("fill"), `rest: ${excerpt(same.label, 12)}`]] : [];
  const { question } = current(steps);
  const byDigit = hasDigits(question) && steps.cursor === null;
  const other: Hint[] = byDigit ? [[keyLabel("left"), "other"]] : [];
  const choose = byDigit ? digitsHint(steps, "") : `${pairLabel("left", "right")} space`;
  return [[choose, "choose"], ...fill, [keyLabel("note"), "note"], [pairLabel("up", "down"), "row"], ...other];
}
