// Keys typed outside a text box are read as a whole, so that `15` or `2FA` can never pass for a choice.

import { askedSteps } from "../ask/asked.ts";
import { committed } from "../ask/draft.ts";
import { hasSecret, kindOf } from "../kinds/index.ts";
import type { Action } from "./actions.ts";
import {
  edit,
  fieldText,
  isOnGoAhead,
  isOnOther,
  pick,
  pickHighlighted,
  startOrder,
  takeBackChoice,
  write,
} from "./choosing.ts";
import { change } from "./moving.ts";
import { ownKeys } from "./own-keys.ts";
import { mayName, rowsNamed } from "./rows.ts";
import { current, listAt, onRecap, type Run, restingField, type Steps, withDraft } from "./state.ts";
import { strayText } from "./unsent.ts";

const PAUSE_MS = 1000;
/** Commands that follow each other faster than this may be the letters of one word. */
const WORD_GAP_MS = 500;

type Typed = Extract<Action, { type: "key" | "paste" }>;

/** Whether a key at this time belongs to the run before it. Space and `?` are then text, whatever they do alone. */
export function isInRun(run: Run | null, at: number, inDocument = false): boolean {
  return run !== null && !run.command && run.inDocument === inDocument && at - run.at < PAUSE_MS;
}

function recapRow(steps: Steps, keys: string): number | undefined {
  return /^[1-9]\d* *$/.test(keys) ? askedSteps(steps)[Number(keys) - 1] : undefined;
}

/** Whether the choice on screen, once it is confirmed, opens a follow-up that asks for a secret. */
function leadsToSecret(steps: Steps): boolean {
  const { question, draft } = current(steps);
  const confirmed = withDraft(steps, committed(question, draft));
  const following = askedSteps(confirmed).find((step) => step > steps.step);
  const followUp = steps.questions[following ?? -1];
  return draft.selected.length > 0 && followUp?.when !== undefined && kindOf(followUp).local === true;
}

/** Whether text that would open a note, Other or the filter may be a secret that came before its own box. */
function mayBeSecret(steps: Steps, text: string, pasted: boolean): boolean {
  if (!hasSecret(steps.questions) || restingField(steps) || isOnOther(steps)) return false;
  if (pasted || steps.stray) return true;
  // The run may have begun with the key that made the choice.
  return leadsToSecret(readChoice(steps, text.slice(0, 1)) ?? steps);
}

function readOnQuestion(steps: Steps, text: string, pasted: boolean): Steps {
  if (!mayBeSecret(steps, text, pasted)) return write(steps, text);
  const hint = "That was discarded, in case it was the secret, which has a box of its own. Alt+C or F2 writes a note.";
  return { ...(isOnGoAhead(steps) ? takeBackChoice(steps) : steps), stray: true, hint };
}

function readText(steps: Steps, text: string, inDocument: boolean, pasted = false): Steps {
  if (inDocument) {
    const hint = "Typing in a document does not answer. Enter goes to the question.";
    // A single key is a slip, or a command of another program, and not worth keeping.
    return strayText(steps, "Typed in the document", text.trim().length > 1 ? text : "", hint);
  }
  if (!onRecap(steps)) return ownKeys(steps, { type: "text", text }) ?? readOnQuestion(steps, text, pasted);
  const hint = "There is nothing to type here. A number picks an answer.";
  return strayText({ ...steps, cursor: null }, "Typed on the review", text, hint);
}

/** What the keys choose. Undefined if they are text. */
function readChoice(steps: Steps, keys: string): Steps | undefined {
  if (onRecap(steps)) {
    if (keys === " " && steps.cursor !== null) return change(steps, steps.cursor);
    const cursor = recapRow(steps, keys);
    return cursor === undefined ? undefined : { ...steps, cursor };
  }
  if (listAt(steps)) return ownKeys(steps, { type: "run", keys });
  const { question } = current(steps);
  const { input } = kindOf(question);
  if (keys === " " && input !== "typed") return pickHighlighted(steps);
  const rows = isOnOther(steps) ? undefined : rowsNamed(question, keys, input === "several");
  return rows?.reduce(pick, startOrder(steps));
}

/**
 * Reads all the keys of a run as a choice, or else as text. Once the text has opened a box, the run continues only if
 * more keys could still make it a choice, as `ye` can become `yes`.
 */
function readRun(run: Run): Steps {
  const { before, keys, inDocument } = run;
  const chosen = inDocument ? undefined : readChoice({ ...before, stray: false }, keys);
  const steps = chosen ?? readText(before, keys, inDocument);
  const goesOn = inDocument || !steps.field || mayName(current(steps).question, keys);
  return { ...steps, run: goesOn ? run : null };
}

/**
 * Whether a digit continues the number before it in spite of a pause, as in a slowly typed `15`. It does if it chooses
 * nothing by itself.
 */
function endsNumber({ before, keys, inDocument }: Run, key: string): boolean {
  return !inDocument && !listAt(before) && /^\d/.test(keys) && /^\d$/.test(key) && !readChoice(before, key);
}

/**
 * Remembers a key that acts as a command in a document. A word can start with several such letters, as "vector" does,
 * so a quick row of different letters is remembered together. A repeated key is taken as meant.
 */
export function typeCommand(steps: Steps, run: Run | null, { text, at }: Extract<Action, { type: "command" }>): Steps {
  const joins =
    run?.command && at - run.at < WORD_GAP_MS && /^[a-z]+$/i.test(run.keys + text) && !run.keys.endsWith(text);
  if (joins) return { ...steps, run: { ...run, keys: run.keys + text, at } };
  return { ...steps, run: { keys: text, before: steps, at, inDocument: true, command: true } };
}

/** One printable key outside a text box. */
export function typeKey(steps: Steps, run: Run | null, { text: key, at, inDocument = false }: Typed): Steps {
  // The commands were the start of a word. Reading from before them undoes their effect, such as `v` marking a file
  // Viewed.
  if (run?.command && inDocument && at - run.at < PAUSE_MS)
    return readRun({ keys: run.keys + key, before: run.before, at, inDocument });
  const joins = run && (isInRun(run, at, inDocument) || (!inDocument && endsNumber(run, key)));
  if (joins) return readRun({ ...run, keys: run.keys + key, at });
  // However late it comes, a space after a digit does not undo what that digit ticked.
  if (key === " " && run?.inDocument === false && /\d$/.test(run.keys) && !steps.field && !onRecap(steps)) return steps;
  return readRun({ keys: key, before: steps, at, inDocument });
}

/** A paste or an IME composition is always text, and so are the keys straight before it. */
export function paste(steps: Steps, run: Run | null, { text, at, inDocument = false }: Typed): Steps {
  // A composition starts with no text, to open the box that it will land in.
  const pasted = text !== "";
  return run && isInRun(run, at, inDocument)
    ? readText(run.before, run.keys + text, inDocument, pasted)
    : readText(steps, text, inDocument, pasted);
}

/** An edit in a text box, which may be the next key of the run that opened it. */
export function editInRun(
  steps: Steps,
  run: Run | null,
  { field, text, at }: Extract<Action, { type: "edit" }>,
): Steps {
  if (!run || run.inDocument || field !== steps.field) return edit(steps, field, text);
  const held = fieldText(steps, field);
  const key = text.slice(held.length);
  const goesOn = text === held + key && key.length === 1 && (isInRun(run, at) || /^\d$/.test(key));
  const keys = run.keys + key;
  return goesOn && mayName(current(steps).question, keys) ? readRun({ ...run, keys, at }) : edit(steps, field, text);
}
