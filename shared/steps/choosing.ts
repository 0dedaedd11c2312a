import { isChosen, withoutChoice, withRow, withText } from "../draft.ts";
import { isLongList, offersOther, otherRow, visibleRows } from "../question.ts";
import { chosenRow, current, type Field, type Steps, withDraft } from "./state.ts";

/** Chooses or toggles a row. Choosing Other opens its text box. */
export function pick(steps: Steps, row: number): Steps {
  const { question, draft } = current(steps);
  let next = withRow(question, draft, row);
  const opensOther = row === otherRow(question) && next.other;
  // A search that found nothing is most likely the answer itself.
  if (opensOther && !next.text && visibleRows(question, steps.filter).length === 1)
    next = { ...next, text: steps.filter };
  return { ...withDraft(steps, next), cursor: row, field: opensOther ? "text" : null };
}

/** An arrow: it chooses in a select or confirm, and only moves in a multiselect. */
export function move(steps: Steps, by: 1 | -1): Steps {
  const { question } = current(steps);
  const rows = visibleRows(question, steps.filter);
  const at = steps.cursor === null ? -1 : rows.indexOf(steps.cursor);
  const row = rows.at(at < 0 ? Math.min(by, 0) : (at + by) % rows.length);
  if (row === undefined) return steps;
  return { ...(question.type === "multiselect" ? steps : pick(steps, row)), cursor: row, field: null };
}

export function fieldText(steps: Steps, field: Field): string {
  return field === "filter" ? steps.filter : current(steps).draft[field];
}

/** Replaces the contents of a text box. */
export function edit(steps: Steps, field: Field, text: string): Steps {
  const { question, draft } = current(steps);
  if (field === "note") return { ...withDraft(steps, { ...draft, note: text }), field };
  if (field === "text") {
    const cursor = question.type === "text" ? null : otherRow(question);
    return { ...withDraft(steps, withText(question, draft, text)), field, cursor };
  }
  // Enter must not send a single choice that the filter has hidden.
  const chosen = chosenRow(question, draft);
  const hidden = chosen !== null && !visibleRows(question, text).includes(chosen);
  const next = hidden ? withDraft(steps, withoutChoice(draft, "open")) : steps;
  return { ...next, field, filter: text, cursor: null };
}

/** Letters and pastes write, and take back the choice of any digits straight before them. */
export function write(steps: Steps, text: string, digits: Steps["digits"]): Steps {
  const { question, draft } = current(steps);
  const undone = digits ? { ...withDraft(steps, digits.before), cursor: chosenRow(question, digits.before) } : steps;
  const onOther = steps.cursor === otherRow(question) && !digits;
  const plain = question.type === "text" || offersOther(question) ? "text" : "note";
  const field = isLongList(question) && !(onOther && (draft.other || !steps.filter)) ? "filter" : plain;
  return edit(undone, field, fieldText(undone, field) + (digits?.typed ?? "") + text);
}

/** One printable key outside a text box. `digits` are those typed straight before it. */
export function type(steps: Steps, key: string, digits: Steps["digits"]): Steps {
  const { question, draft } = current(steps);
  const single = question.type !== "multiselect";
  if (/^[1-9]$/.test(key)) {
    const row = visibleRows(question, steps.filter)[Number(key) - 1];
    const next = row === undefined ? steps : pick(steps, row);
    if (!single) return next;
    return { ...next, digits: { typed: (digits?.typed ?? "") + key, before: digits?.before ?? draft } };
  }
  if (key !== " " || digits) return write(steps, key, digits);
  if (steps.cursor === null) return { ...steps, hint: "Choose with ↑ ↓ or a digit." };
  return single && isChosen(question, draft, steps.cursor) ? steps : pick(steps, steps.cursor);
}

/**
 * An edit made in a text box. The digit of Other opens that box, so in `3 replicas` the space lands here,
 * and brings the digit back.
 */
export function editAfterDigits(steps: Steps, field: Field, text: string, digits: Steps["digits"]): Steps {
  const before = fieldText(steps, field);
  const resumed = digits && field === "text" && text === `${before} `;
  return edit(steps, field, resumed ? `${before}${digits.typed} ` : text);
}
