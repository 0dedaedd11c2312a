// What becomes of a stored ask's text when the ask ends or opens again, and of edits that arrive after its end.
import { cleanChange } from "../../shared/ask/accept.ts";
import { TERMINAL } from "../../shared/ask/ask.ts";
import { askedSteps } from "../../shared/ask/asked.ts";
import { blankDrafts, choiceOf, customText } from "../../shared/ask/draft.ts";
import { isMark, isShared, keyOf, stands, withChange } from "../../shared/ask/edits.ts";
import type { Given, Outcome } from "../../shared/ask/ending.ts";
import { correction, keepInUnsent, wasReceived, withReceipt, withUpdate } from "../../shared/ask/merge.ts";
import { type Question, titleOf } from "../../shared/ask/question.ts";
import type { Change, Edit } from "../../shared/ask/schema.ts";
import { leftoverId, subjectOf, textsIn, unsentChange } from "../../shared/ask/unsent.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { BLANK } from "../../shared/kinds/kind.ts";
import { plainTitle } from "../../shared/markdown/title.ts";
import { describeAnswer } from "../../shared/result/answer.ts";
import { formatResult } from "../../shared/result/result.ts";
import { wordsIn, writtenComments } from "../../shared/review/comments.ts";
import { whereIs } from "../../shared/review/report.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import type { Ended, SavedState, StoredAsk } from "./format.ts";
import { SECRET_GIVEN, withoutApproval } from "./restore/place.ts";

const REPLY = "Your reply";

export const shortTitle = (question: Pick<Question, "question">): string => plainTitle(excerpt(titleOf(question), 200));

/** Whether the drafts wait for the model to ask again: after a crash, an abort, a timeout or Reply instead. */
export function keepsDrafts({ ended }: SavedState): boolean {
  return (
    !ended || (!ended.continued && (ended.replied || (ended.status !== "answered" && ended.status !== "cancelled")))
  );
}

function gotOf(questions: Question[], outcome: Outcome): Ended["got"] {
  const { answers, message, comments = [] } = formatResult(questions, outcome).details;
  return [
    ...answers.flatMap((answer) => {
      const note = answer.note ? `\nNote: ${answer.note}` : "";
      return answer.state === "unanswered" ? [] : { title: shortTitle(answer), text: describeAnswer(answer) + note };
    }),
    ...(message ? [{ title: REPLY, text: message }] : []),
    ...comments.map((comment) => ({
      title: `Comment on “${comment.quote}” (${whereIs(comment)})`,
      text: wordsIn(comment),
    })),
  ];
}

function emptied(change: Change): Change {
  if (change.field === "comment") return { ...change, value: null };
  return change.field === "text" || change.field === "note" || change.field === "reply"
    ? { ...change, value: "" }
    : change;
}

function moveToUnsent(questions: Question[], state: SavedState, text: Change, why: string): SavedState {
  const value = unsentChange(`${subjectOf(text, questions)}, ${why}`, text) ?? null;
  return withChange(withChange(state, emptied(text)), { field: "unsent", of: leftoverId(state.id, text), value });
}

/** A send leaves out the reply's draft, the text of an Other that is not chosen, and a follow-up that was not asked. */
function leftOutOfSend({ questions, state }: StoredAsk, { drafts }: Outcome): Change[] {
  const asked = askedSteps({ questions, drafts });
  return textsIn(questions, state).filter(({ field, of }) => {
    if (typeof of !== "number" || field === "reply") return field === "reply";
    const question = questions[of];
    const sent = drafts[of];
    if (!question || !sent || !asked.includes(of)) return true;
    return field === "text" && (sent.state !== "answered" || !customText(question, sent));
  });
}

/** Every text that the outcome does not carry stays in its field for the next ask, or else moves to Unsent. */
function withTextPlaced(ask: StoredAsk, outcome: Outcome): SavedState {
  const { questions } = ask;
  const { status, message, inHost } = outcome;
  // After an abort there may be no prompt left to return text to.
  const staying = Object.entries(ask.state.unsent).filter(([, { forPrompt }]) => !forPrompt || status === "aborted");
  const state = { ...ask.state, unsent: Object.fromEntries(staying) };
  if (message !== undefined) {
    // Another surface may have changed the reply's draft since its sender saw it.
    const draft = { field: "reply", of: 0, value: message.includes(state.reply) ? "" : state.reply } as const;
    return { ...moveToUnsent(questions, state, draft, "not part of what you sent"), comments: {} };
  }
  if (status === "answered" && !inHost)
    return leftOutOfSend(ask, outcome).reduce<SavedState>(
      (all, text) => moveToUnsent(questions, all, text, "not part of what you sent"),
      state,
    );
  if (status !== "cancelled" && !inHost) return state;
  const inTerminal = isIdle(state) ? "not sent before the agent went on" : "not part of your answer in the terminal";
  const { unsent } = textsIn(questions, state).reduce<SavedState>(
    (all, text) => moveToUnsent(questions, all, text, inHost ? inTerminal : "cancelled"),
    state,
  );
  return { ...state, ...blankDrafts(questions), viewed: state.viewed, resolved: state.resolved, unsent };
}

export function endedState(ask: StoredAsk, outcome: Outcome, by?: string): SavedState & { ended: Ended } {
  const { status, message, inHost, superseded: held } = outcome;
  const got = inHost ?? gotOf(ask.questions, outcome);
  const comments = outcome.comments && writtenComments(ask.state.comments);
  const ended = { status, comments, held, at: Date.now(), by, replied: message !== undefined, got };
  return { ...withTextPlaced(ask, outcome), ended };
}

/** Undoes an ending: a reply and its comments return to their fields. */
function withoutEnding(state: SavedState): SavedState {
  const { ended } = state;
  if (!ended?.replied) return { ...state, ended: undefined };
  const reply = ended.got.find(({ title }) => title === REPLY)?.text ?? "";
  const comments = ended.comments ?? {};
  // Its entry in Unsent may hold another draft of the reply, which a second ending would overwrite.
  const { [leftoverId(state.id, { field: "reply", of: 0, value: "" })]: draft, ...unsent } = state.unsent;
  return { ...state, ended: undefined, reply: draft ? `${reply}\n\n${draft.text}` : reply, comments, unsent };
}

/** Opens the ask again. Everything stays, with its revisions, except an approval and the note that a secret was typed. */
export function reopenedState({ questions, state: before }: StoredAsk): SavedState {
  let state: SavedState = { ...withoutEnding(before), secrets: [], earlierAnswers: { ...before.earlierAnswers } };
  for (const step of before.secrets) state.earlierAnswers[step] = SECRET_GIVEN;
  questions.forEach((question, of) => {
    const { draft, earlier } = withoutApproval(question, state.drafts[of] ?? BLANK);
    if (!earlier) return;
    state.earlierAnswers[of] = earlier;
    state = withUpdate(state, correction({ field: "choice", of, value: choiceOf(draft) }));
  });
  return state;
}

/**
 * Replaces an ending that the host did not use. `inHost` is what the user gave in the host's own dialog, which is
 * nothing if they dismissed it. All that they had sent here moves to Unsent.
 */
export function overruledState(ask: StoredAsk, inHost: Given[]): SavedState {
  const isAnswered = inHost.length > 0;
  const { drafts } = blankDrafts(ask.questions);
  const outcome: Outcome = isAnswered ? { status: "answered", drafts, inHost } : { status: "cancelled", drafts };
  const ended: Ended = {
    status: isAnswered ? "answered" : "aborted",
    at: Date.now(),
    by: TERMINAL,
    got: inHost,
    replied: false,
    tooLate: true,
    continued: ask.state.ended?.continued,
  };
  return { ...withTextPlaced({ ...ask, state: withoutEnding(ask.state) }, outcome), ended };
}

/** The text of each edit joins Unsent. If the edit replaces a text that is still kept, that older text is deleted. */
export function withLateEdits({ questions, state: before }: StoredAsk, edits: Edit[]): SavedState {
  let state = before;
  for (const edit of edits) {
    const { change } = edit;
    const holdsText = change.field !== "choice" && change.field !== "images" && !isMark(change);
    if (!holdsText || !isShared(questions, change) || wasReceived(state, edit)) continue;
    state = withReceipt(state, edit);
    if (change.field === "unsent") {
      state = withChange(state, cleanChange(change));
      continue;
    }
    if (stands(edit, state.revisions[keyOf(change)])) {
      state = withChange(state, { field: "unsent", of: leftoverId(state.id, change), value: null });
      if (keepsDrafts(state)) state = withChange(state, emptied(change));
    }
    state = keepInUnsent(state, edit, `${subjectOf(change, questions)} arrived after the ask had ended`).reduce(
      withChange,
      state,
    );
  }
  return state;
}
