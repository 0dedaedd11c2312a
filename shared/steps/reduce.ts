import { type Attachment, hasAnswer, hasDrafts, lengthProblem, REPLY } from "../draft.ts";
import { editAfterDigits, move, pick, type, write } from "./choosing.ts";
import { acceptRecommended, change, goTo, next, pass, retreat } from "./moving.ts";
import { current, type Field, onReview, replyOf, type Steps, withDraft } from "./state.ts";

/** What a user can do, on any surface. */
export type Action =
  | { type: "key"; key: string }
  | { type: "paste"; text: string }
  | { type: "move"; by: 1 | -1 }
  | { type: "pick" | "highlight"; row: number }
  | { type: "focus"; field: Field | null }
  | { type: "edit"; field: Field; text: string }
  | { type: "images"; step: number; images: Attachment[] }
  | { type: "go" | "change"; step: number }
  | { type: "editReply"; text: string }
  | { type: "next" | "escape" | "skip" | "delegate" | "acceptRecommended" | "reply" | "cancel" };

const STRAY_ON_REVIEW = "There is nothing to type here. A digit changes that answer.";

/** On the review, the cursor passes through "no row", where Enter sends. */
function moveOnReview(steps: Steps, by: 1 | -1): Steps {
  const stops = steps.questions.length + 1;
  const stop = ((steps.cursor ?? -1) + 1 + by + stops) % stops;
  return { ...steps, cursor: stop === 0 ? null : stop - 1 };
}

function confirmPrompt(steps: Steps): Steps {
  if (steps.prompt === "cancel") return { ...steps, ending: "cancel" };
  const reply = replyOf(steps);
  const hint = reply.text.trim() ? lengthProblem(REPLY, reply) : "Type a message first.";
  return hint ? { ...steps, hint } : { ...steps, ending: "reply" };
}

function withImages(steps: Steps, step: number, images: Attachment[]): Steps {
  const { question, draft } = current(steps, step);
  const emptied = draft.state === "answered" && !hasAnswer(question, { ...draft, images });
  return withDraft(steps, { ...draft, images, state: emptied ? "open" : draft.state }, step);
}

/** The step logic of the page and the wizard. Pure. */
export function reduce(before: Steps, action: Action): Steps {
  const { digits } = before;
  const steps: Steps = { ...before, digits: null, hint: "", ending: null };
  switch (action.type) {
    case "key":
      if (!onReview(steps)) return type(steps, action.key, digits);
      return /^[1-9]$/.test(action.key) ? change(steps, Number(action.key) - 1) : { ...steps, hint: STRAY_ON_REVIEW };
    case "paste":
      return onReview(steps) ? { ...steps, hint: STRAY_ON_REVIEW } : write(steps, action.text, digits);
    case "move":
      return onReview(steps) ? moveOnReview(steps, action.by) : move(steps, action.by);
    case "pick":
      return pick(steps, action.row);
    case "highlight":
      return action.row === before.cursor && !before.field ? before : { ...steps, cursor: action.row, field: null };
    case "focus":
      return action.field === before.field || onReview(steps) ? before : { ...steps, field: action.field };
    case "edit":
      return editAfterDigits(steps, action.field, action.text, digits);
    case "images":
      return withImages(steps, action.step, action.images);
    case "go":
      return goTo(steps, action.step);
    case "change":
      return change(steps, action.step);
    case "next":
      // That Enter ends a sentence meant for something else.
      if (before.hint === STRAY_ON_REVIEW) return { ...steps, hint: "Not sent. Press Enter again to send." };
      return steps.prompt ? confirmPrompt(steps) : next(steps);
    case "escape":
      return retreat(steps);
    case "skip":
      return pass(steps, "skipped");
    case "delegate":
      return pass(steps, "delegated");
    case "acceptRecommended":
      return acceptRecommended(steps);
    case "reply":
      return { ...steps, prompt: "reply" };
    case "editReply":
      return withDraft(steps, { ...replyOf(steps), text: action.text }, steps.questions.length);
    case "cancel":
      return hasDrafts(steps.questions, steps.drafts) ? { ...steps, prompt: "cancel" } : { ...steps, ending: "cancel" };
  }
}
