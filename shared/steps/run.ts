// Keys typed outside a text box are read as a whole, so that `15` or `2FA` can never pass for a choice.

import { askedSteps } from "../ask/asked.ts";
import { kindOf } from "../kinds/index.ts";
import type { Action } from "./actions.ts";
import { edit, fieldText, isOnOther, pick, pickHighlighted, write } from "./choosing.ts";
import { change } from "./moving.ts";
import { ownKeys } from "./own-keys.ts";
import { rowOfDigit, rowsOfDigits } from "./rows.ts";
import { current, onReview, type Run, type Steps } from "./state.ts";
import { withStray } from "./unsent.ts";

export const PAUSE_MS = 1000;

function reviewRow(steps: Steps, keys: string): number | undefined {
  return /^[1-9]\d*$/.test(keys) ? askedSteps(steps)[Number(keys) - 1] : undefined;
}

function strayOnReview(steps: Steps, text: string): Steps {
  const hint = "There is nothing to type here. A number picks an answer.";
  return withStray({ ...steps, cursor: null, stray: true, hint }, { reason: "Typed on the review", text });
}

function read(steps: Steps, keys: string): Steps {
  if (onReview(steps)) {
    if (keys === " " && steps.cursor !== null) return change(steps, steps.cursor);
    const cursor = reviewRow(steps, keys);
    return cursor === undefined ? strayOnReview(steps, keys) : { ...steps, cursor, stray: false };
  }
  const { question } = current(steps);
  const { input } = kindOf(question);
  if (keys === " " && input !== "typed") return pickHighlighted(steps);
  const rows = isOnOther(steps) ? undefined : rowsOfDigits(question, keys, input === "several");
  return rows?.reduce(pick, steps) ?? write(steps, keys);
}

/** Once it has opened a text box, a run goes on only as a number, which Backspace may yet turn into a choice. */
function readRun(run: Run): Steps {
  const { before, keys } = run;
  if (keys === "") return before;
  const steps = ownKeys(before, { type: "run", keys }) ?? read(before, keys);
  return { ...steps, run: steps.field && !/^\d+$/.test(keys) ? null : run };
}

function continues(run: Run, key: string, at: number): boolean {
  if (at - run.at < PAUSE_MS) return true;
  const { before } = run;
  const names = onReview(before) ? reviewRow(before, key) : rowOfDigit(current(before).question, key);
  return /^\d/.test(run.keys) && /^\d$/.test(key) && names === undefined;
}

/** One printable key outside a text box. */
export function typeKey(steps: Steps, run: Run | null, key: string, at: number): Steps {
  return readRun(
    run && continues(run, key, at) ? { ...run, keys: run.keys + key, at } : { keys: key, before: steps, at },
  );
}

export function backspace(steps: Steps, run: Run | null, at: number): Steps {
  if (run) return readRun({ ...run, keys: [...run.keys].slice(0, -1).join(""), at });
  return steps.filter ? edit(steps, "filter", steps.filter.slice(0, -1)) : steps;
}

/** A paste or an IME composition is always text, and so are the keys straight before it. */
export function paste(steps: Steps, run: Run | null, text: string, at: number): Steps {
  const joins = run && at - run.at < PAUSE_MS;
  const [before, whole] = joins ? [run.before, run.keys + text] : [steps, text];
  return onReview(before) ? strayOnReview(before, whole) : write(before, whole);
}

/** An edit in a text box, which may be the next digit or the Backspace of the run that opened it. */
export function editInRun(
  steps: Steps,
  run: Run | null,
  { field, text, at }: Extract<Action, { type: "edit" }>,
): Steps {
  const held = fieldText(steps, field);
  if (run && field === steps.field && text === held.slice(0, -1)) return backspace(steps, run, at);
  const key = text.slice(held.length);
  const goesOn = run && field === steps.field && text === held + key && /^\d$/.test(key);
  return { ...edit(steps, field, text), run: goesOn ? { ...run, keys: run.keys + key, at } : null };
}
