import { askedSteps } from "../ask/asked.ts";
import { hasDrafts, lengthProblem } from "../ask/draft.ts";
import { withChange } from "../ask/edits.ts";
import { cleanText } from "../text/text.ts";
import type { Action } from "./actions.ts";
import { rememberEdit, rememberKey, undoneByBackspace, undoneByEdit } from "./backspace.ts";
import { edit, focus, move, pick } from "./choosing.ts";
import { isOnRow } from "./list.ts";
import { change, goTo, next, pass, retreat, sendsNext, turn } from "./moving.ts";
import { ownKeys } from "./own-keys.ts";
import { acceptRecommended } from "./recommended.ts";
import { canUndo, isTextSelected, undo } from "./replacing.ts";
import { editInRun, paste, typeCommand, typeKey } from "./run.ts";
import { current, listAt, markDeliberate, onRecap, type Steps, withDraft } from "./state.ts";
import { discardUnsent, removeComment, startOver, useUnsent, withStray, withUnsent } from "./unsent.ts";

const AFTER_STRAY = "Enter again sends. In an answer, Ctrl+J starts a new line.";

/** On the recap, the cursor passes through "no row", where Enter sends. */
function moveOnRecap(steps: Steps, by: 1 | -1): Steps {
  const stops = [null, ...askedSteps(steps)];
  const at = Math.max(0, stops.indexOf(steps.cursor ?? steps.cameFrom));
  return { ...steps, cursor: stops.at((at + by) % stops.length) ?? null, cameFrom: null };
}

function inPrompt(steps: Steps, prompt: NonNullable<Steps["prompt"]>, action: Action): Steps | undefined {
  if (action.type === "next") {
    if (prompt.type === "cancel") return prompt.confirmed ? { ...steps, endRequest: "cancel" } : retreat(steps);
    const hint = steps.reply.trim() ? lengthProblem(steps.reply) : "Type a message first.";
    return hint ? { ...steps, hint } : { ...steps, endRequest: "reply" };
  }
  if (action.type !== "move") return ["key", "paste", "backspace", "turn"].includes(action.type) ? steps : undefined;
  return prompt.type === "cancel" ? { ...steps, prompt: { ...prompt, confirmed: !prompt.confirmed } } : steps;
}

/** Carries out the actions that need a question on screen, and so do nothing on the recap. */
function onQuestion(steps: Steps, before: Steps, action: Action): Steps {
  switch (action.type) {
    case "edit":
      return editInRun(steps, before.run, action);
    case "pick":
      return pick(steps, action.row);
    case "highlight":
      return action.row === before.cursor && !before.field ? before : { ...steps, cursor: action.row, field: null };
    case "focus":
      return action.field === before.field ? before : focus(steps, action.field);
    case "deselect":
      return isTextSelected(before) ? markDeliberate(steps, true) : before;
    case "undo":
      return canUndo(steps) ? undo(steps) : before;
    case "skip":
      return pass(steps, "skipped");
    case "delegate":
      return pass(steps, "delegated");
    default:
      return steps;
  }
}

/** What an action does, apart from undoing a key. */
function act(before: Steps, action: Action): Steps {
  const { run, stray } = before;
  const steps: Steps = { ...before, run: null, stray: false, hint: "", endRequest: null };
  // An Enter straight after stray text only ends that text, which was often meant as a new line of the last answer.
  if (action.type === "next" && stray && !steps.prompt && (sendsNext(steps) || isOnRow(steps)))
    return { ...steps, hint: `Not sent. ${onRecap(steps) ? AFTER_STRAY : "Enter again goes on."}` };
  if (action.type === "next" && stray && !steps.prompt && steps.fromRecap && listAt(steps))
    return { ...steps, hint: "That changed no row. A digit chooses, and Enter again goes back." };
  const special = steps.prompt ? inPrompt(steps, steps.prompt, action) : ownKeys(steps, action);
  if (special) return special;
  switch (action.type) {
    case "key":
      return typeKey({ ...steps, stray }, run, action);
    case "command":
      return typeCommand(steps, run, action);
    case "paste":
      return paste(steps, run, action);
    case "backspace":
      if (action.inDocument || !steps.filter) return before;
      return edit(steps, "filter", [...steps.filter].slice(0, -1).join(""));
    case "endRun":
      return run || stray ? { ...steps, hint: run?.inDocument ? "" : before.hint } : before;
    case "move":
      return onRecap(steps) ? moveOnRecap(steps, action.by) : move(steps, action.by);
    case "images":
      return withDraft(steps, { ...current(steps, action.step).draft, images: action.images }, action.step);
    case "go":
      return goTo(steps, action.step);
    case "turn":
      return turn(steps, action.by);
    case "recap":
      return steps.hasRecap ? goTo(steps, steps.questions.length) : { ...steps, hint: "There is no review here." };
    case "separateLists":
      return { ...before, lists: [] };
    case "change":
      return change(steps, action.step);
    case "next":
      return next(steps);
    case "escape":
      return stray ? steps : retreat(steps);
    case "acceptRecommended":
      return acceptRecommended(steps);
    case "startOver":
      return startOver(steps);
    case "reply":
      return { ...steps, prompt: { type: "reply" } };
    case "editReply":
      return { ...steps, reply: cleanText(action.text) };
    case "viewed":
      return {
        ...withChange(steps, { field: "viewed", of: action.id, value: action.viewed || null }),
        run: run?.command ? run : null,
      };
    case "resolve":
      return {
        ...withChange(steps, { field: "resolved", of: action.id, value: action.resolved || null }),
        run: run?.command ? run : null,
      };
    case "comment": {
      // Send again has a key in the terminal, which may turn out to be the first letter of a word. What the user
      // has typed in a box must never be undone with a command.
      const inRun = { ...steps, run: run?.command && action.isSentAgain ? run : null };
      const written = withChange(inRun, { field: "comment", of: action.id, value: action.comment });
      // Answering in a resolved thread opens it again.
      const reopens = action.comment && steps.resolved[action.id];
      return reopens ? withChange(written, { field: "resolved", of: action.id, value: null }) : written;
    }
    case "cancel":
      if (!hasDrafts(steps.questions, steps)) return { ...steps, endRequest: "cancel" };
      return { ...steps, prompt: { type: "cancel", confirmed: false } };
    case "confirmCancel":
      return { ...steps, endRequest: "cancel" };
    case "tell":
      return { ...before, hint: action.hint };
    case "stray":
      return withStray(before, action.unsent);
    case "keep":
      return withUnsent(before, action.unsent);
    case "discardUnsent":
      return discardUnsent(steps, action.id);
    case "useUnsent":
      return useUnsent(steps, action.id);
    case "removeComment":
      return removeComment(steps, action.id, action.comment);
    default:
      return onRecap(steps) ? before : onQuestion(steps, before, action);
  }
}

/** After any other change, Backspace no longer reaches the keys before it. */
function forgetKeys(before: Steps, after: Steps): Steps {
  return after === before ? before : { ...after, lastKey: null };
}

/** The step logic of every surface. It is a pure function. */
export function reduce(before: Steps, action: Action): Steps {
  if (before.prompt) return act(before, action);
  switch (action.type) {
    case "key":
    case "paste":
      return rememberKey(before, act(before, action), action);
    case "edit":
      if (onRecap(before)) return before;
      return undoneByEdit(before, action) ?? rememberEdit(before, act(before, action), action);
    case "backspace": {
      const undone = undoneByBackspace(before, action.at, action.inDocument);
      return undone ?? forgetKeys(before, act(before, action));
    }
    // These change no draft. A click into a box to select its text is one of them.
    case "endRun":
    case "deselect":
    case "tell":
      return act(before, action);
    default:
      return forgetKeys(before, act(before, action));
  }
}
