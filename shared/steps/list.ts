// What the keys do in a list. A row is committed as it is chosen, since no Enter follows it.

import { hasAnswer, isChosen, isUnfinished, withoutChoice } from "../ask/draft.ts";
import type { Span } from "../ask/lists.ts";
import { count } from "../text/text.ts";
import type { Filling, OwnAction } from "./actions.ts";
import { isOnOther, pick, write } from "./choosing.ts";
import { advance, isDelegable, leave } from "./moving.ts";
import { recommendedRows } from "./recommended.ts";
import { rowsNamed } from "./rows.ts";
import { screenAt, stepsOf } from "./screens.ts";
import { current, listAt, markDeliberate, type Steps, withDraft } from "./state.ts";
import { strayText } from "./unsent.ts";

/** Goes to a row, or stays at the end of the list. */
function toRow(steps: Steps, row: number): Steps {
  const { first, last } = screenAt(steps);
  const step = Math.max(first, Math.min(row, last));
  return { ...leave(steps, true), step, cursor: null, field: null, rowClicked: false, restored: "" };
}

/** Chooses and moves on to the next row. Other opens its box instead. */
function answerRow(steps: Steps, row: number): Steps {
  const picked = pick(steps, row);
  return picked.field ? picked : toRow(picked, steps.step + 1);
}

/** A click stays on its row, so that a note or an image can follow. */
function clickRow(steps: Steps, row: number): Steps {
  const picked = pick(steps, row);
  return picked.field ? picked : { ...toRow(picked, steps.step), rowClicked: true };
}

/** The row that a click has just answered is done. A digit, Skip or You decide is meant for the next blank row. */
function pastClickedRow(steps: Steps): Steps {
  if (!steps.rowClicked || steps.cursor !== null) return steps;
  const blank = remainingRows(steps);
  return toRow(steps, blank.find((step) => step > steps.step) ?? blank[0] ?? steps.step);
}

/** Skip, or You decide. */
function passRow(steps: Steps, state: "skipped" | "delegated"): Steps {
  const passed = withoutChoice(current(steps).draft, state);
  return toRow(markDeliberate(withDraft(steps, passed), true), steps.step + 1);
}

/** The rows with nothing in them. */
export function remainingRows(steps: Steps): number[] {
  return stepsOf(screenAt(steps)).filter((step) => {
    const { question, draft } = current(steps, step);
    return draft.state === "open" && !hasAnswer(question, draft);
  });
}

/** The option chosen on this row, or else on the nearest one above that has one. */
export function lastChoice(steps: Steps): number | undefined {
  const above = steps.drafts.slice(screenAt(steps).first, steps.step + 1);
  return above.findLast(({ state, selected }) => state === "answered" && selected.length > 0)?.selected[0];
}

function fill(steps: Steps, filling: Filling): Steps {
  const given = filling === "same" ? lastChoice(steps) : filling;
  if (given === undefined) return { ...steps, hint: "Answer a row first. The remaining rows get the same." };
  const filled = remainingRows(steps).reduce((all, step) => {
    const blank = withoutChoice(current(all, step).draft, "skipped");
    if (given === "skipped") return withDraft(all, blank, step);
    const selected = given === "recommended" ? recommendedRows(all, step) : [given];
    if (selected.length === 0) return all;
    return markDeliberate(withDraft(all, { ...blank, state: "answered", selected }, step), true, step);
  }, steps);
  return toRow(filled, steps.step);
}

/** Whether Enter belongs to the row: to its open box, a highlighted option, or a choice that was only restored. */
export function isOnRow(steps: Steps): boolean {
  if (!listAt(steps)) return false;
  const { question, draft } = current(steps);
  const highlights = steps.cursor !== null && !isChosen(question, draft, steps.cursor);
  return steps.field !== null || highlights || isUnfinished(question, draft);
}

function enter(steps: Steps, list: Span): Steps {
  const { question, draft } = current(steps);
  const { cursor, field, step } = steps;
  if (field === "note") return toRow(steps, step);
  if (!field && cursor !== null && !isChosen(question, draft, cursor)) return answerRow(steps, cursor);
  if (isUnfinished(question, draft)) return toRow(markDeliberate(steps, true), step + 1);
  if (field)
    return hasAnswer(question, draft) ? toRow(steps, step + 1) : { ...steps, hint: "Type an answer, or skip." };
  const open = stepsOf(list).filter((row) => steps.drafts[row]?.state === "open");
  if (open[0] === undefined || steps.fromRecap) return advance(steps);
  return { ...toRow(steps, open[0]), hint: `${count(open.length, "row")} still to answer or skip.` };
}

/** Digits answer successive rows. Those that are left over go to Unsent. Undefined for other keys. */
function readRun(steps: Steps, list: Span, keys: string): Steps | undefined {
  if (keys === " ") {
    if (steps.cursor === null) return { ...steps, hint: "Move to an option first, with ← or →." };
    return answerRow(steps, steps.cursor);
  }
  const rows = isOnOther(steps) ? undefined : rowsNamed(current(steps).question, keys, true);
  if (!rows) return undefined;
  const room = list.last + 1 - steps.step;
  const answered = rows.slice(0, room).reduce(answerRow, steps);
  if (rows.length <= room) return answered;
  const extra = rows.slice(room).map((row) => row + 1);
  const hint = "There were more digits than rows, so check the rows. Backspace takes a digit back.";
  return strayText(answered, "Typed past the end of the list", extra.join(""), hint);
}

/** Text answers a row only when Other is highlighted. Other text could be about any row, so it goes to Unsent. */
function readText(steps: Steps, text: string): Steps {
  if (isOnOther(steps)) return write(steps, text);
  const hint = "That answers no row. Backspace takes a key back, and Alt+C or F2 writes a note.";
  return strayText({ ...steps, cursor: null }, "Typed in the list", text, hint);
}

/** ← and → only highlight, through the options and then Other. */
function across(steps: Steps, by: 1 | -1): Steps {
  const { question, draft } = current(steps);
  const cells = question.options.length + 1;
  const from = steps.cursor ?? draft.selected[0] ?? (by > 0 ? -1 : 0);
  return { ...steps, cursor: (from + by + cells) % cells, field: null };
}

/** Carries out an action in a list. Returns undefined if the action works there as it does on any question. */
export function inList(steps: Steps, action: OwnAction): Steps | undefined {
  const list = listAt(steps);
  if (!list) return undefined;
  switch (action.type) {
    case "run":
      return readRun(pastClickedRow(steps), list, action.keys);
    case "text":
      return readText(steps, action.text);
    case "move":
      return toRow(steps, steps.step + action.by);
    case "go":
      return listAt(steps, action.step) === list ? toRow(steps, action.step) : undefined;
    case "across":
      return across(steps, action.by);
    case "pick":
      return clickRow(steps, action.row);
    case "fill":
      return fill(steps, action.with);
    case "next":
      return enter(steps, list);
    case "skip":
      return passRow(pastClickedRow(steps), "skipped");
    case "delegate":
      return isDelegable(steps) ? passRow(pastClickedRow(steps), "delegated") : undefined;
    default:
      return undefined;
  }
}
