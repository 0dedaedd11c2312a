// Backspace undoes a key. A key can do much more than add a character: it can choose an option, open a box, or replace
// text. So the steps from before the key are remembered, and erasing the key brings them back.

import { cleanText } from "../text/text.ts";
import type { Action } from "./actions.ts";
import { edit, fieldText } from "./choosing.ts";
import { withReceived } from "./receive.ts";
import { isTextSelected } from "./replacing.ts";
import { isInRun } from "./run.ts";
import { type LastKey, listAt, type Steps } from "./state.ts";

type Typed = Extract<Action, { type: "key" | "paste" }>;
type Edited = Extract<Action, { type: "edit" }>;

/** Goes back to the steps from before the last key. The time that the slip took does not count as a pause. */
function undoKey(steps: Steps, key: LastKey, at: number): Steps {
  const before = key.received.reduce(withReceived, key.before);
  const { run } = before;
  if (!run || !isInRun(run, key.at, key.inDocument)) return before;
  // Rows of a list that were answered before a pause stay answered, whatever is typed next.
  const isSettled = listAt(steps) && !steps.stray && !isInRun(steps.run, at, key.inDocument);
  return isSettled ? before : { ...before, run: { ...run, at } };
}

/** Goes back to the steps from before the first of the keys that filled the open box. */
function undoTyping(steps: Steps, at: number): Steps {
  const key = steps.lastKey;
  if (!key) return steps;
  const before = undoKey(steps, key, at);
  return key.joinsRun ? undoTyping(before, at) : before;
}

/** Remembers a key or a paste that came outside a text box, and that led from `before` to `after`. */
export function rememberKey(before: Steps, after: Steps, { text, at, inDocument = false }: Typed): Steps {
  const { field } = after;
  const typed = cleanText(text);
  const held = field && !inDocument && after.step === before.step ? fieldText(after, field) : undefined;
  const box = field && held?.endsWith(typed) ? { field, text: held.slice(0, held.length - typed.length) } : undefined;
  // A box can hold more of a run than its last key, as when `1` and `e` become the text `1e`.
  const run = before.run?.command ? null : before.run;
  const joinsRun = run !== null && (isInRun(run, at, inDocument) || after.run?.before === run.before);
  return { ...after, lastKey: { before, at, inDocument, joinsRun, box, received: [] } };
}

/** Remembers an edit in a text box, if it is the first one there or is part of a run. Later edits only add text. */
export function rememberEdit(before: Steps, after: Steps, { field, text, at }: Edited): Steps {
  const held = isTextSelected(before) ? "" : fieldText(before, field);
  const earlierKey = before.lastKey?.box?.field === field ? before.lastKey : null;
  if (text.length <= held.length || (earlierKey && !before.run)) return { ...after, lastKey: earlierKey };
  const box = { field, text: held };
  return { ...after, lastKey: { before, at, inDocument: false, joinsRun: earlierKey !== null, box, received: [] } };
}

/** Whether Backspace belongs to the open text box. In an empty box it can undo the key that opened the box. */
export function isErasingText(steps: Steps): boolean {
  return steps.field !== null && fieldText(steps, steps.field) !== "";
}

/** Backspace outside a text box, or in an empty one. Undefined if there is no key to undo. */
export function undoneByBackspace(steps: Steps, at: number, inDocument = false): Steps | undefined {
  const key = steps.lastKey;
  if (key?.inDocument !== inDocument) return undefined;
  // The text of a box is erased in that box, one character at a time.
  if (key.box && fieldText(steps, key.box.field) !== key.box.text) return undefined;
  return undoKey(steps, key, at);
}

/** An edit that erases the last key, or all the text, by whatever means. Undefined for any other edit. */
export function undoneByEdit(steps: Steps, { field, text, at }: Edited): Steps | undefined {
  const key = steps.lastKey;
  if (key?.box?.field !== field || text.length >= fieldText(steps, field).length) return undefined;
  if (text === key.box.text) return undoKey(steps, key, at);
  if (text !== "") return undefined;
  const before = undoTyping(steps, at);
  // Text that the typing replaced comes back. Text that it added to was in the box, so the user has erased that too.
  const wasAddedTo = field !== "text" || (before.field === "text" && !isTextSelected(before));
  if (!wasAddedTo || fieldText(before, field) === "") return before;
  return { ...edit(before, field, ""), field: before.field, run: null, lastKey: null };
}
