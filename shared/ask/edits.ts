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

/** Viewed and resolved only record how far the user has got. They hold no text, and are never sent to the model. */
export function isMark(change: Change): change is Extract<Change, { field: "viewed" | "resolved" }> {
  return change.field === "viewed" || change.field === "resolved";
}

export function hasSecret(questions: Question[]): boolean {
  return questions.some((question) => kindOf(question).local);
}

/** Whether other surfaces and the store may hold this change. Nothing of a secret's question is shared. */
export function isShared(questions: Question[], change: Change): boolean {
  const question = change.field !== "reply" && typeof change.of === "number" && questions[change.of];
  return !(question && kindOf(question).local);
}

/** The author and the count that make up a revision. The count is NaN for a revision that no surface made. */
export function partsOf(revision: string): [author: string, count: number] {
  const [author = "", count] = revision.split("/");
  return [author, Number(count)];
}

/** The same for a run of edits by one author to one field, of which each replaces the one before. */
export function seriesOf({ change, revision, seen }: Edit): string {
  return `${partsOf(revision)[0]} ${keyOf(change)} ${seen}`;
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
}

function changedEntries<T>(before: Record<string, T>, after: Record<string, T>): [id: string, value: T | null][] {
  if (before === after) return [];
  const ids = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return ids.filter((id) => !isSame(before[id], after[id])).map((id) => [id, after[id] ?? null]);
}

function withEntry<T>(entries: Record<string, T>, id: string, value: T | null): Record<string, T> {
  const { [id]: _, ...others } = entries;
  return value ? { ...others, [id]: value } : others;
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
  for (const [of, value] of changedEntries(before.comments, after.comments))
    changes.push({ field: "comment", of, value });
  for (const [of, value] of changedEntries(before.viewed, after.viewed)) changes.push({ field: "viewed", of, value });
  for (const [of, value] of changedEntries(before.resolved, after.resolved))
    changes.push({ field: "resolved", of, value });
  for (const [of, value] of changedEntries(before.unsent, after.unsent)) changes.push({ field: "unsent", of, value });
  return changes;
}

export function withChange<T extends AskDrafts>(all: T, change: Change): T {
  if (change.field === "reply") return { ...all, reply: change.value };
  if (change.field === "comment") return { ...all, comments: withEntry(all.comments, change.of, change.value) };
  if (change.field === "viewed") return { ...all, viewed: withEntry(all.viewed, change.of, change.value) };
  if (change.field === "resolved") return { ...all, resolved: withEntry(all.resolved, change.of, change.value) };
  if (change.field === "unsent") return { ...all, unsent: withEntry(all.unsent, change.of, change.value) };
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
  const [author, count] = partsOf(edit.revision);
  const [currentAuthor, currentCount] = partsOf(current);
  return author === currentAuthor && count > currentCount;
}
