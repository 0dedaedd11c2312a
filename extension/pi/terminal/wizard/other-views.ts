// The wizard's screens that are not a question: the recap and the two prompts.

import { askedSteps } from "../../../../shared/ask/asked.ts";
import { hasDrafts } from "../../../../shared/ask/draft.ts";
import { titleOf } from "../../../../shared/ask/question.ts";
import { plainTitle } from "../../../../shared/markdown/title.ts";
import { sortedComments, wordsIn } from "../../../../shared/review/comments.ts";
import { reportComment, whereIs } from "../../../../shared/review/report.ts";
import type { Review } from "../../../../shared/review/review.ts";
import { recapLine, recapWarning } from "../../../../shared/steps/recap.ts";
import { countRecommended } from "../../../../shared/steps/recommended.ts";
import { current, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count, shorten } from "../../../../shared/text/text.ts";
import { keyInProse } from "../kit/bindings.ts";
import { clip, hang, type TextLayout, wrap } from "../kit/text-layout.ts";
import { restingMark, type Target } from "./kinds/view.ts";
import type { Body } from "./question-view.ts";

function recapRow(steps: Steps, index: number, place: number, width: number, layout: TextLayout): readonly string[] {
  const { theme } = layout;
  const { question, draft } = current(steps, index);
  return layout.remember(`\0recap ${index} ${place}`, draft, () => {
    const { state, text } = recapLine(steps, index);
    const color = state === "answered" ? "accent" : state === "open" ? "warning" : "muted";
    const given = theme.fg(color, excerpt(text, 300));
    const note = draft.note.trim() ? theme.fg("muted", ` (note: ${excerpt(draft.note, 200)})`) : "";
    const number = String(place).padStart(String(steps.questions.length).length);
    const title = plainTitle(shorten(titleOf(question), 200));
    return hang(`${theme.fg("dim", number)} `, `${title} ${theme.fg("dim", "→")} ${given}${note}`, width - 2);
  });
}

export function recapBody(steps: Steps, reviews: Review[], width: number, layout: TextLayout): Body {
  const { theme } = layout;
  const warning = recapWarning(steps);
  const recommended = countRecommended(steps);
  const margin = `${restingMark(steps, layout)} `;
  const lines = [
    theme.bold("Send these answers?"),
    ...(warning ? wrap(theme.fg("warning", warning), width) : []),
    ...(recommended
      ? wrap(theme.fg("muted", `${keyInProse("delegate")} accepts ${count(recommended, "recommendation")}.`), width)
      : []),
  ];
  const targets: Target[] = [];
  let focus: Body["focus"];
  for (const [at, index] of askedSteps(steps).entries()) {
    const row = recapRow(steps, index, at + 1, width, layout);
    const pointer = index === steps.cursor ? theme.fg("accent", "› ") : margin;
    if (index === (steps.cursor ?? steps.cameFrom)) focus = { start: lines.length, end: lines.length + row.length };
    targets.push({ start: lines.length, end: lines.length + row.length, action: { type: "change", step: index } });
    lines.push(...row.map((line, nth) => (nth === 0 ? pointer : margin) + line));
  }
  for (const [, comment] of sortedComments(steps.comments, reviews)) {
    const place = comment.path ? whereIs(reportComment(comment, reviews)) : `“${excerpt(comment.quote, 30)}”`;
    lines.push(clip(`  ${theme.fg("muted", place)} ${theme.fg("accent", excerpt(wordsIn(comment), 200))}`, width));
  }
  return { lines, focus, targets };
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
  const start = lines.length - 2;
  const end = lines.length;
  const targets: Target[] = [
    { start, end: end - 1, action: { type: "escape" } },
    { start: start + 1, end, action: { type: "confirmCancel" } },
  ];
  return { lines, focus: { start, end }, targets };
}
