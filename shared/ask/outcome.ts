// Whether a surface's send, reply or cancel ends the ask, and with what.

import type { Draft } from "../kinds/draft.ts";
import { kindOf } from "../kinds/index.ts";
import { BLANK } from "../kinds/kind.ts";
import { wordsIn, writtenComments } from "../review/comments.ts";
import { cleanText } from "../text/text.ts";
import { askedSteps, positionOf } from "./asked.ts";
import { choiceOf, hasAnswer, isPossible, lengthProblem, sealDrafts, sendProblem } from "./draft.ts";
import type { Image, Outcome } from "./ending.ts";
import type { EndRequest, Revisions } from "./schema.ts";
import type { AskState } from "./state.ts";

/** `step` is the question to look at. */
export interface Refusal {
  reason: string;
  step?: number;
}

/** Refuses if one of the fields that would be sent is not as its sender saw it. */
function outdated(state: AskState, seen: Revisions, sent: RegExp): Refusal | undefined {
  const { revisions } = state;
  const changed = (key: string): boolean => sent.test(key) && (revisions[key] ?? "") !== (seen[key] ?? "");
  const [field, of] =
    Object.keys({ ...revisions, ...seen })
      .find(changed)
      ?.split(" ") ?? [];
  if (!field) return undefined;
  if (field === "comment") return { reason: "Not sent: a comment was just changed elsewhere. Check it first." };
  const step = Number(of);
  return { reason: `Not sent: answer ${positionOf(state, step)} was just changed elsewhere. Check it first.`, step };
}

/** The shared drafts, with those that only the sender holds. */
function withLocal({ questions, drafts }: AskState, local: { index: number; draft: Draft }[]): Draft[] {
  return drafts.map((draft, index) => {
    const question = questions[index];
    const own = local.find((given) => given.index === index)?.draft;
    if (!question || !own || !kindOf(question).local || !isPossible(question, own)) return draft;
    const merged = { ...draft, ...choiceOf(own), text: own.text };
    return merged.state === "answered" && !hasAnswer(question, merged) ? draft : merged;
  });
}

/**
 * `secretElsewhere` says where a question's secret is typed, if that is on another surface than the sender's. The
 * outcome has no comments yet, since they get their numbers only once they go.
 */
export function outcomeOf(
  state: AskState,
  endRequest: EndRequest,
  images: Map<string, Image>,
  secretElsewhere: (step: number) => string | undefined,
): Outcome | Refusal {
  if (endRequest.type === "cancel") return { status: "cancelled", drafts: state.drafts };
  const refusal = outdated(
    state,
    endRequest.seen,
    endRequest.type === "send" ? /^(?!reply |unsent |viewed |resolved )/ : /^comment /,
  );
  if (refusal) return refusal;
  const comments = Object.values(writtenComments(state.comments));
  const message = endRequest.type === "reply" ? cleanText(endRequest.message) : "";
  const tooLong = lengthProblem(message, ...comments.map(wordsIn));
  if (tooLong) return { reason: tooLong };
  if (endRequest.type === "reply") {
    if (!message.trim()) return { reason: "Type a message first." };
    return { status: "cancelled", drafts: state.drafts, message, at: endRequest.at };
  }
  const asked = askedSteps(state);
  const drafts = withLocal(state, endRequest.local).map((draft, step) => (asked.includes(step) ? draft : BLANK));
  for (const [step, question] of state.questions.entries()) {
    const reason = drafts[step] && sendProblem(question, drafts[step]);
    if (reason) return { reason, step };
    const where = asked.includes(step) && drafts[step]?.state !== "answered" && secretElsewhere(step);
    if (where) return { reason: `Not sent: the secret is typed ${where}. Send from there, or erase it there.`, step };
  }
  const sealed = sealDrafts(drafts);
  const attached = sealed.flatMap((draft) => draft.images.flatMap(({ id }) => images.get(id) ?? []));
  return { status: "answered", drafts: sealed, images: attached };
}
