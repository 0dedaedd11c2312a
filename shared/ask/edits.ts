// Drafts as fields that change one by one, and the rule that merges edits to them.

import { kindOf } from "../kinds/index.ts";
import { type AskDrafts, choiceOf } from "./draft.ts";
import type { Question } from "./question.ts";
import type { Change, Edit } from "./schema.ts";

/** A change that the ask has accepted. */
export type Update = Pick<Edit, "change" | "revision">;

export function keyOf({ field, of }: Pick<Change, "field" | "of">): string {
  return `${field} ${of}`;
}

/** Whether other surfaces and the session file may hold this change. */
export function isShared(questions: Question[], change: Change): boolean {
  const question = (change.field === "choice" || change.field === "text") && questions[change.of];
  return !(question && kindOf(question).local);
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
}

export function changesBetween(before: AskDrafts, after: AskDrafts): Change[] {
  const changes: Change[] = [];
  after.drafts.forEach((draft, of) => {
    const old = before.drafts[of];
    if (!old || old === draft) return;
    if (!isSame(choiceOf(old), choiceOf(draft))) changes.push({ field: "choice", of, value: choiceOf(draft) });
    if (old.text !== draft.text) changes.push({ field: "text", of, value: draft.text });
    if (old.note !== draft.note) changes.push({ field: "note", of, value: draft.note });
    if (!isSame(old.images, draft.images)) changes.push({ field: "images", of, value: draft.images });
  });
  if (before.reply !== after.reply) changes.push({ field: "reply", of: 0, value: after.reply });
  for (const of of new Set([...Object.keys(before.comments), ...Object.keys(after.comments)])) {
    const value = after.comments[of] ?? null;
    if (!isSame(before.comments[of] ?? null, value)) changes.push({ field: "comment", of, value });
  }
  return changes;
}

export function withChange<T extends AskDrafts>(all: T, change: Change): T {
  if (change.field === "reply") return { ...all, reply: change.value };
  if (change.field === "comment") {
    const { [change.of]: _, ...others } = all.comments;
    return { ...all, comments: change.value ? { ...others, [change.of]: change.value } : others };
  }
  const draft = all.drafts[change.of];
  if (!draft) return all;
  const fields = change.field === "choice" ? choiceOf(change.value) : { [change.field]: change.value };
  return { ...all, drafts: all.drafts.with(change.of, { ...draft, ...fields }) };
}

/**
 * Whether an edit stands on a field that is now at `current`: its author saw that revision, or made it earlier.
 * The ask merges by this, and a surface foresees by it which of its edits will lose.
 */
export function stands(edit: Edit, current = ""): boolean {
  if (edit.seen === current) return true;
  const [[author, count], [currentAuthor, currentCount]] = [edit.revision.split("/"), current.split("/")];
  return author === currentAuthor && Number(count) > Number(currentCount);
}
