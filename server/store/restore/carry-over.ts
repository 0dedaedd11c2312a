// What a new ask takes over from the earlier asks of its session. Text is moved and never copied, so that erasing it
// in the new ask leaves it in no file.

import { randomUUID } from "node:crypto";
import { mayApprove } from "../../../shared/ask/approval.ts";
import { blankDraft, blankDrafts, isTouched } from "../../../shared/ask/draft.ts";
import type { Image } from "../../../shared/ask/ending.ts";
import type { Question, Questionnaire } from "../../../shared/ask/question.ts";
import type { Unsent } from "../../../shared/ask/schema.ts";
import type { Draft } from "../../../shared/kinds/draft.ts";
import { kindOf } from "../../../shared/kinds/index.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import { cleanPlace, wordsIn } from "../../../shared/review/comments.ts";
import { isSameOnDisk, nameOnDisk } from "../../../shared/review/review.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { keepsDrafts, shortTitle } from "../endings.ts";
import { type Displaced, type SavedState, type StoredAsk, withoutDiscarded } from "../format.ts";
import type { FollowDrafts } from "../reviews/drafts.ts";
import { isUnchanged, matchQuestions } from "./match.ts";
import { labelsOf, ownText, type Placed, placeAnswer, SECRET_GIVEN } from "./place.ts";

export interface EarlierAsk {
  ask: StoredAsk;
  /** The user has written to the model since, so the same words may now be about something else. */
  promptSince: boolean;
  /** The model makes the new call in answer to how this ask ended. */
  revised: boolean;
  /** The model has not asked again: the new ask stands for this one, whose call was interrupted. */
  resumed?: boolean;
}

export type Carried = Pick<
  SavedState,
  "drafts" | "reply" | "comments" | "unsent" | "displaced" | "earlierAnswers" | "step"
>;

function describeDraft(question: Question, draft: Draft): string {
  const lines = [labelsOf(question, draft.selected), ownText(question, draft), draft.note];
  return [...lines, ...draft.images.map(({ name }) => `(image ${name})`)].filter(Boolean).join("\n");
}

/**
 * The model still expects the answer to an ask that did not wait, and often has several such asks that look alike. So
 * only a new text of its file or changes replaces one, or the same ask with questions added or removed.
 */
function replacesPending(ask: StoredAsk, next: Questionnaire): boolean {
  const documents = ask.documents();
  const name = nameOnDisk(documents);
  if (name !== nameOnDisk(next)) return false;
  if (!isSameOnDisk(documents, next)) return true;
  const same = matchQuestions(ask.questions, next.questions, false).filter((index) => index !== undefined);
  const hasSameSubject = name !== undefined || documents.context === next.context;
  return hasSameSubject && same.length === Math.min(ask.questions.length, next.questions.length);
}

/** `earlier` is newest first. `emptied` holds those that gave something up, as they must now be stored. `texts` are those of the new ask's changes. */
export function carryOver(
  earlier: EarlierAsk[],
  next: Questionnaire,
  followDrafts: FollowDrafts,
): { carried: Carried; images: Map<string, Image>; emptied: StoredAsk[] } {
  const { questions } = next;
  const carried: Carried = { ...blankDrafts(questions), displaced: {}, earlierAnswers: {} };
  const images = new Map<string, Image>();
  const isFree = (question: Question, step: number): boolean => !isTouched(question, carried.drafts[step] ?? BLANK);

  function keep(unsent: Unsent, displaced?: Displaced): void {
    const id = `u${randomUUID()}`;
    if (!unsent.text.trim()) return;
    carried.unsent[id] = unsent;
    if (displaced) carried.displaced[id] = displaced;
  }

  function fill(step: number, { draft, earlier: shown, unsent }: Placed): void {
    carried.drafts[step] = draft;
    if (shown) carried.earlierAnswers[step] = shown;
    for (const entry of unsent) keep(entry);
  }

  /** Puts back an answer or a comment for which an ask in between had no place. */
  function putBack(displaced: Displaced | undefined): boolean {
    if (!displaced) return false;
    if ("comment" in displaced) {
      const { comment, file } = displaced;
      const moved = file === nameOnDisk(next) && followDrafts(undefined)(comment);
      if (moved) carried.comments[`c${randomUUID()}`] = moved;
      return Boolean(moved);
    }
    const step = matchQuestions([displaced.question], questions, false).indexOf(0);
    const question = questions[step];
    if (!question || !isFree(question, step)) return false;
    fill(step, placeAnswer(displaced.question, displaced.draft, question, step, false));
    return true;
  }

  function takeAnswers({ ask, promptSince, resumed }: EarlierAsk, matches: (number | undefined)[]): void {
    const { state } = ask;
    const sameSetting = !promptSince && ask.documents().context === next.context && isSameOnDisk(ask.documents(), next);
    for (const [id, image] of ask.images()) images.set(id, image);
    ask.questions.forEach((old, index) => {
      const draft = state.drafts[index] ?? blankDraft(old);
      const step = matches.indexOf(index);
      const question = questions[step];
      if (!question || !isFree(question, step)) {
        const reason = `Your answer to “${excerpt(shortTitle(old), 80)}”, which is not asked now`;
        const displaced = { question: old, draft: { ...draft, images: [] } };
        keep({ reason, text: describeDraft(old, draft) }, displaced);
        return;
      }
      const shown =
        state.secrets.includes(index) && kindOf(question).local ? SECRET_GIVEN : state.earlierAnswers[index];
      if (shown && draft.state === "open") carried.earlierAnswers[step] = shown;
      const mustConfirm = !resumed && (mayApprove(ask.questions, index, draft) || mayApprove(questions, step, draft));
      const keepsState = sameSetting && isUnchanged(old, question) && !mustConfirm;
      fill(step, placeAnswer(old, draft, question, step, keepsState));
      if (index === state.step) carried.step ??= step;
    });
  }

  /** Takes the drafts and the Unsent list of an ask that the new one continues. */
  function takeAll(from: EarlierAsk, matches: (number | undefined)[]): void {
    const { state } = from.ask;
    const documents = from.ask.documents();
    const follow = followDrafts(from.ask);

    takeAnswers(from, matches);
    for (const [id, comment] of Object.entries(state.comments)) {
      const moved = follow(comment, id);
      const quote = `“${excerpt(comment.quote, 60)}”`;
      const reason =
        comment.replacement === undefined
          ? `Your comment on ${quote}, a passage that is not here now`
          : `Your suggestion for ${quote}, whose lines have changed`;
      // The id is kept, since it ties an answer to its thread.
      if (moved) carried.comments[id in carried.comments ? `c${randomUUID()}` : id] = moved;
      else keep({ reason, text: wordsIn(comment) }, { comment, file: nameOnDisk(documents) });
    }
    if (carried.reply) keep({ reason: "An earlier reply", text: state.reply, into: { field: "reply" } });
    else carried.reply = state.reply;
    for (const [id, { into, forPrompt: _, ...entry }] of Object.entries(state.unsent)) {
      if (putBack(state.displaced[id])) continue;
      const moved = into?.field === "comment" && follow({ ...into.passage, text: "", ...into.suggestion }, into.id);
      const step = into && "step" in into ? matches.indexOf(into.step) : -1;
      if (moved) keep({ ...entry, into: { ...into, passage: cleanPlace(moved) } });
      else if (into?.field === "reply") keep({ ...entry, into });
      else
        keep(into && "step" in into && step >= 0 ? { ...entry, into: { ...into, step } } : entry, state.displaced[id]);
    }
  }

  function isContinued({ ask, revised }: EarlierAsk, matches: (number | undefined)[], isLatest: boolean): boolean {
    const { state } = ask;
    if (state.ended?.continued || state.ended?.status === "answered") return false;
    if (!state.ended && state.wentOn?.why === "pending") return replacesPending(ask, next);
    if (matches.some((index) => index !== undefined) || (revised && keepsDrafts(state))) return true;
    const { context } = ask.documents();
    if (nameOnDisk(next) !== undefined && nameOnDisk(ask.documents()) === nameOnDisk(next)) return true;
    // The user can still answer an ask that is open without its call, so only the same subject may replace it.
    if (state.wentOn && !state.ended) return false;
    if (context !== undefined && context === next.context) return true;
    const cancelled = Object.values(state.unsent).flatMap(({ into }) =>
      into?.field === "comment" ? into.passage : [],
    );
    const follow = isLatest && followDrafts(ask);
    return follow && [...Object.values(state.comments), ...cancelled].some((place) => follow({ text: "", ...place }));
  }

  function matchesWith(ask: StoredAsk, isLatest: boolean): (number | undefined)[] {
    const isAnswered = ask.state.ended?.status === "answered";
    // "Go ahead?" about another file is another question.
    const isOtherFile = !isAnswered && ask.questions[0]?.verdict && nameOnDisk(ask.documents()) !== nameOnDisk(next);
    return matchQuestions(isOtherFile ? [] : ask.questions, questions, isLatest && !isAnswered);
  }

  const emptied = earlier.flatMap((from, age): StoredAsk[] => {
    const { ask } = from;
    const matches = matchesWith(ask, age === 0);
    if (isContinued(from, matches, age === 0)) {
      takeAll(from, matches);
      const ended = { status: "aborted" as const, at: Date.now(), replied: false, got: [], ...ask.state.ended };
      return [
        {
          ...ask,
          state: {
            ...ask.state,
            ...blankDrafts(ask.questions),
            viewed: ask.state.viewed,
            resolved: ask.state.resolved,
            displaced: {},
            ended: { ...ended, continued: true },
          },
        },
      ];
    }
    const taken = Object.keys(ask.state.displaced).filter((id) => putBack(ask.state.displaced[id]));
    const unsent = Object.fromEntries(Object.entries(ask.state.unsent).filter(([id]) => !taken.includes(id)));
    return taken.length > 0 ? [{ ...ask, state: withoutDiscarded({ ...ask.state, unsent }) }] : [];
  });
  return { carried, images, emptied };
}
