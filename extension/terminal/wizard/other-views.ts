// The wizard's screens that are not a question: the review, the two prompts and the list of keys.
import { askedSteps } from "../../../shared/asked.ts";
import { hasDrafts, sortedComments } from "../../../shared/draft.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import { titleOf } from "../../../shared/question.ts";
import { countRecommended } from "../../../shared/steps/recommended.ts";
import { reviewLine, reviewWarning } from "../../../shared/steps/review.ts";
import { current, type Steps } from "../../../shared/steps/state.ts";
import { count, excerpt, shorten } from "../../../shared/text.ts";
import { clip, hang, type TextLayout, wrap } from "../kit/text-layout.ts";
import type { Body } from "./question-view.ts";

const KEYS = [
  ["A digit", "Choose that option. Several toggle several"],
  ["↑ ↓ Space", "Move, and choose or toggle"],
  ["Other keys", "Write, from the first key: 15 and 2FA are text"],
  ["Enter", "Next, or send"],
  ["Ctrl+J", "New line, as is Shift+Enter"],
  ["Esc", "Back"],
  ["Tab ← →", "Change question"],
  ["PgUp PgDn", "Scroll, as do Alt+↑ ↓"],
  ["Alt+C F2", "Note"],
  ["Alt+S F3", "Skip"],
  ["Alt+A F4", "You decide; on the review, accept the recommendations"],
  ["Alt+R F5", "Reply instead"],
  ["Alt+O F6", "Open the page"],
  ["Alt+V F12", "Read the context or file, and comment on it"],
  ["Shift+← →", "Move a wide drawing sideways"],
  ["Alt+U F7", "Use the text that is offered back"],
  ["Alt+X F8", "Clear what was restored"],
  ["Alt+G F9", "Go to the review"],
  ["Shift+↑ ↓", "In a ranking, move the option"],
  ["← → Space", "In a list, reach a row's options and Other"],
  ["Alt+L F10", "In a list, give the remaining rows the last answer"],
  ["Ctrl+C", "Cancel at once"],
] as const;

function reviewRow(steps: Steps, index: number, place: number, width: number, layout: TextLayout): readonly string[] {
  const { theme } = layout;
  const { question, draft } = current(steps, index);
  return layout.remember(`\0review ${index} ${place}`, draft, () => {
    const { state, text } = reviewLine(steps, index);
    const color = state === "answered" ? "accent" : state === "open" ? "warning" : "muted";
    const given = theme.fg(color, excerpt(text, 300));
    const note = draft.note.trim() ? theme.fg("muted", ` (note: ${excerpt(draft.note, 200)})`) : "";
    const number = String(place).padStart(String(steps.questions.length).length);
    const title = plainTitle(shorten(titleOf(question), 200));
    return hang(`${theme.fg("dim", number)} `, `${title} ${theme.fg("dim", "→")} ${given}${note}`, width - 2);
  });
}

export function reviewBody(steps: Steps, width: number, layout: TextLayout): Body {
  const { theme } = layout;
  const warning = reviewWarning(steps);
  const recommended = countRecommended(steps);
  const lines = [
    theme.bold("Send these answers?"),
    ...(warning ? wrap(theme.fg("warning", warning), width) : []),
    ...(recommended ? wrap(theme.fg("muted", `Alt+A accepts ${count(recommended, "recommendation")}.`), width) : []),
  ];
  let focus: Body["focus"];
  for (const [at, index] of askedSteps(steps).entries()) {
    const row = reviewRow(steps, index, at + 1, width, layout);
    const pointer = index === steps.cursor ? theme.fg("accent", "› ") : "  ";
    if (index === (steps.cursor ?? steps.cameFrom)) focus = { start: lines.length, end: lines.length + row.length };
    lines.push(...row.map((line, nth) => (nth === 0 ? pointer : "  ") + line));
  }
  for (const [, { quote, text }] of sortedComments(steps.comments)) {
    lines.push(
      clip(`  ${theme.fg("muted", `“${excerpt(quote, 30)}”`)} ${theme.fg("accent", excerpt(text, 200))}`, width),
    );
  }
  return { lines, focus };
}

export function promptBody(steps: Steps, width: number, { theme }: TextLayout): Body {
  const { prompt } = steps;
  const titled = (title: string, detail: string): string[] => [
    ...wrap(theme.bold(title), width),
    ...wrap(theme.fg("muted", detail), width),
  ];
  if (prompt?.type !== "cancel") {
    return {
      lines: titled("Reply instead", "Ask or tell the agent something. Your answers wait here, unsent."),
    };
  }
  const loss = hasDrafts(steps.questions, steps) ? "Your answers will not be sent." : "Nothing will be approved.";
  const rows = ["Keep answering", "Yes, cancel"].map((label, row) =>
    row === Number(prompt.confirmed) ? theme.fg("accent", `› ${label}`) : `  ${label}`,
  );
  const lines = [...titled("Cancel these questions?", loss), ...rows];
  return { lines, focus: { start: lines.length - 2, end: lines.length } };
}

export function helpBody(width: number, { theme }: TextLayout, forward?: string): Body {
  const rows = forward ? [...KEYS, ["Over SSH", forward] as const] : KEYS;
  return { lines: rows.flatMap(([keys, does]) => hang(theme.fg("accent", keys.padEnd(11)), does, width)) };
}
