// Fits one earlier answer to its question as the model now asks it.
import { isApproval } from "../../../shared/ask/approval.ts";
import { blankDraft, hasAnswer, isPossible, typedText, withoutChoice } from "../../../shared/ask/draft.ts";
import type { Question } from "../../../shared/ask/question.ts";
import type { Unsent } from "../../../shared/ask/schema.ts";
import type { Draft } from "../../../shared/kinds/draft.ts";
import { choicesOf, kindOf, otherRow } from "../../../shared/kinds/index.ts";
import { describeAnswer } from "../../../shared/result/answer.ts";
import { toAnswer } from "../../../shared/result/to-answer.ts";
import { matchRow } from "./match.ts";

export interface Placed {
  draft: Draft;
  /** What is shown after "Earlier:" and not filled in. */
  earlier?: string;
  unsent: Unsent[];
}

/** Shown after "Earlier:" for a question whose secret was typed. */
export const SECRET_GIVEN = "a secret, which is never kept";

export function labelsOf(question: Question, rows: number[]): string {
  return rows.flatMap((row) => choicesOf(question)[row]?.label ?? []).join(", ");
}

/** The text that the user wrote, or the prefill that they accepted. */
export function ownText(question: Question, draft: Draft): string {
  const isAccepted = draft.state === "answered" && kindOf(question).input === "typed";
  return typedText(question, isAccepted ? { ...draft, other: true } : draft);
}

/** An approval is never filled in, since one Enter would then give it. Nor is a choice that `was` one when it was made. */
export function withoutApproval(question: Question, draft: Draft, was = false): Omit<Placed, "unsent"> {
  if (!isApproval(question, draft) && !(was && draft.selected.length > 0)) return { draft };
  return { draft: withoutChoice(draft, "open"), earlier: labelsOf(question, draft.selected) };
}

/** `step` is the new question's index. Without `keepsState`, the answer is filled in but open. */
export function placeAnswer(old: Question, given: Draft, next: Question, step: number, keepsState: boolean): Placed {
  const unsent: Unsent[] = [];
  const keep = (reason: string, text: string, into?: Unsent["into"]): unknown =>
    text.trim() && unsent.push({ reason, text, ...(into && { into }) });
  const { input, local } = kindOf(next);
  const subject = `question ${step + 1}`;
  const typed = ownText(old, given);

  const rows = given.selected.flatMap((row) => matchRow(old, next, row) ?? []);
  const selected = input === "several" || rows.length === 1 ? rows : [];
  const dropped = given.selected.filter((row) => !selected.includes(matchRow(old, next, row) ?? -1));
  keep(`Your choice in ${subject}, which is no longer possible`, labelsOf(old, dropped));

  // A new prefill is the model's answer to the user's reply, so it is shown in place of the user's text.
  const newPrefill =
    input === "typed" && Boolean(next.default) && next.default !== old.default && next.default !== typed;
  const hasBox = !local && (input === "typed" || otherRow(next) !== undefined);
  const text = hasBox && !newPrefill ? typed : "";
  if (!text) keep(`Your earlier text for ${subject}`, typed, hasBox ? { field: "text", step } : undefined);
  if (local) {
    keep(`Your earlier note on ${subject}`, given.note);
    return { draft: blankDraft(next), unsent };
  }

  const wasChosen = given.other || (kindOf(old).input === "typed" && text !== "");
  const choosesOther = wasChosen && otherRow(next) !== undefined && (input === "several" || selected.length === 0);
  // Without this mark, an answer that equals the prefill would look untouched, and could go out as skipped.
  const acceptsPrefill = input === "typed" && text !== "" && text === next.default;
  const other = choosesOther || acceptsPrefill;
  const isSamePrefill = input === "typed" && kindOf(old).input === "typed" && next.default === old.default;
  const filled = { ...given, selected, other, text: isSamePrefill ? given.text : text || blankDraft(next).text };
  const holds = keepsState && isPossible(next, filled) && (given.state !== "answered" || hasAnswer(next, filled));
  const placed = withoutApproval(next, holds ? filled : { ...filled, state: "open" }, isApproval(old, given));
  const passed = !holds && (given.state === "skipped" || given.state === "delegated");
  return { ...placed, ...(passed && { earlier: describeAnswer(toAnswer(old, step, given)) }), unsent };
}
