// What the recap says, or the Send button where there is no recap, on every surface.

import { askedSteps } from "../ask/asked.ts";
import { committed, hasAnswer, isUnfinished, openQuestions } from "../ask/draft.ts";
import type { Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { describeAnswer } from "../result/answer.ts";
import { toAnswer } from "../result/to-answer.ts";
import { excerpt } from "../text/excerpt.ts";
import { count } from "../text/text.ts";
import { shownDraft } from "./moving.ts";
import { recommendedRows } from "./recommended.ts";
import { current, listAt, type Steps } from "./state.ts";

/** A question's answer, without its note. */
export function recapLine(steps: Steps, step: number): { state: Draft["state"]; text: string } {
  const { question, draft } = current(steps, step);
  const { state } = draft;
  if (isUnfinished(question, draft)) {
    const picked = kindOf(question).input === "one" && choicesOf(question)[draft.selected[0] ?? -1]?.label;
    return { state, text: `Still open: ${picked ? `open it, and Enter confirms ${picked}` : "finish or skip it"}` };
  }
  const text = describeAnswer(toAnswer(question, step, draft));
  const recommended = recommendedRows(steps, step).map((row) => choicesOf(question)[row]?.label);
  return { state, text: recommended.length > 0 ? `${text} (recommended: ${recommended.join(", ")})` : text };
}

/** What sending now would do with the open questions. */
export function recapWarning(steps: Steps): string {
  const open = openQuestions(steps.questions, steps.drafts).map((step) => current(steps, step));
  const unfinished = open.filter(({ question, draft }) => isUnfinished(question, draft)).length;
  const blank = open.length - unfinished;
  const sentences = [
    unfinished > 0 && `${count(unfinished, "answer")} ${unfinished === 1 ? "is" : "are"} still open.`,
    blank > 0 && `${count(blank, "unanswered question")} will be sent as skipped.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

const SHORT_ANSWER_CHARS = 24;

/** The answer on screen in a few words, or nothing if there is none yet. The user's own words are quoted. */
function shortAnswer(steps: Steps): string {
  const { question } = current(steps);
  const draft = shownDraft(steps);
  if (draft.state === "open" && !hasAnswer(question, draft)) return "";
  const answer = toAnswer(question, steps.step, draft.state === "open" ? committed(question, draft) : draft);
  if (answer.secret) return "the secret";
  const labels = answer.labels.map((label) => label.replaceAll("`", ""));
  const text = excerpt(describeAnswer({ ...answer, labels }), SHORT_ANSWER_CHARS);
  const given = answer.custom && labels.length === 0 ? `“${text}”` : text;
  return answer.note ? `${given} + note` : given;
}

/** The word for sending, followed by what Enter will send if no recap shows that first: `Send: No`. */
export function sendLabel(steps: Steps, verb: string): string {
  if (steps.hasRecap) return verb;
  const asked = askedSteps(steps).length;
  if (listAt(steps)) return `${verb}: ${count(asked, "answer")}`;
  const answer = shortAnswer(steps);
  if (!answer) return verb;
  return asked > 1 ? `${verb}: ${answer}, and ${asked - 1} more` : `${verb}: ${answer}`;
}
