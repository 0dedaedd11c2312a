// The wizard's screens that are not a question: the review, the two prompts and the list of keys.
import { describeAnswer, toAnswer } from "../../../shared/answer.ts";
import { hasDrafts, openQuestions } from "../../../shared/draft.ts";
import { titleOf } from "../../../shared/question.ts";
import { countRecommended } from "../../../shared/steps/moving.ts";
import { current, type Steps } from "../../../shared/steps/state.ts";
import { count, excerpt, shorten } from "../../../shared/text.ts";
import { hang, type TextLayout, wrap } from "../kit/text-layout.ts";
import type { Body } from "./question-view.ts";

const KEYS = [
  ["↑ ↓ 1-9", "Choose"],
  ["Space", "Toggle, in a multiple choice"],
  ["Letters", "Write: filter, Other or note"],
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
  ["Ctrl+C", "Cancel at once"],
] as const;

function reviewRow(steps: Steps, index: number, width: number, layout: TextLayout): readonly string[] {
  const { theme } = layout;
  const { question, draft } = current(steps, index);
  return layout.remember(`\0review ${index}`, draft, () => {
    const answer = toAnswer(question, index, draft);
    const color = answer.state === "answered" ? "accent" : answer.state === "unanswered" ? "warning" : "muted";
    const given = theme.fg(color, excerpt(describeAnswer(answer), 300));
    const note = answer.note ? theme.fg("muted", ` (note: ${excerpt(answer.note, 200)})`) : "";
    const number = String(index + 1).padStart(String(steps.questions.length).length);
    const title = layout.label(shorten(titleOf(question), 200));
    return hang(`${theme.fg("dim", number)} `, `${title} ${theme.fg("dim", "→")} ${given}${note}`, width - 2);
  });
}

export function reviewBody(steps: Steps, width: number, layout: TextLayout): Body {
  const { theme } = layout;
  const open = openQuestions(steps.questions, steps.drafts).length;
  const recommended = countRecommended(steps);
  const lines = [
    theme.bold("Send these answers?"),
    ...(open ? wrap(theme.fg("warning", `${count(open, "unanswered question")} will be sent as skipped.`), width) : []),
    ...(recommended ? wrap(theme.fg("muted", `Alt+A accepts ${count(recommended, "recommendation")}.`), width) : []),
  ];
  let focus: Body["focus"];
  for (const index of steps.questions.keys()) {
    const row = reviewRow(steps, index, width, layout);
    const pointer = index === steps.cursor ? theme.fg("accent", "› ") : "  ";
    if (index === steps.cursor) focus = { start: lines.length, end: lines.length + row.length };
    lines.push(...row.map((line, at) => (at === 0 ? pointer : "  ") + line));
  }
  return { lines, anchor: 0, focus };
}

export function promptBody(steps: Steps, width: number, { theme }: TextLayout): Body {
  const loss = hasDrafts(steps.questions, steps.drafts)
    ? "Your answers will not be sent."
    : "Nothing will be approved.";
  const [title, detail] =
    steps.prompt === "cancel" ? ["Cancel these questions?", loss] : ["Reply instead", "Only this message is sent."];
  return { lines: [...wrap(theme.bold(title), width), ...wrap(theme.fg("muted", detail), width)], anchor: 0 };
}

export function helpBody(width: number, { theme }: TextLayout): Body {
  return { lines: KEYS.flatMap(([keys, does]) => hang(theme.fg("accent", keys.padEnd(11)), does, width)), anchor: 0 };
}
