// What the user does with the Unsent list, and how text gets into it from a surface.
import { askedSteps } from "../ask/asked.ts";
import { blankDrafts, typedText } from "../ask/draft.ts";
import { withChange } from "../ask/edits.ts";
import { titleOf } from "../ask/question.ts";
import type { Unsent } from "../ask/schema.ts";
import { subjectOf, textsIn, unsentChange, unsentComment } from "../ask/unsent.ts";
import { choicesOf, hasSecret, kindOf, otherRow } from "../kinds/index.ts";
import { isWritten } from "../review/comments.ts";
import { describePlace } from "../review/report.ts";
import type { Comment } from "../review/schema.ts";
import { edit } from "./choosing.ts";
import { arrive, current, onRecap, type Steps } from "./state.ts";

/** Gives an id that no surface has used, and the steps that have counted it. */
function newId(steps: Steps, prefix: "u" | "c"): [id: string, steps: Steps] {
  return [`${prefix}${steps.author}-${steps.idsMade}`, { ...steps, idsMade: steps.idsMade + 1 }];
}

export function withUnsent(before: Steps, value: Unsent): Steps {
  const [of, steps] = newId(before, "u");
  return withChange(steps, { field: "unsent", of, value });
}

export function discardUnsent(steps: Steps, of: string): Steps {
  return withChange(steps, { field: "unsent", of, value: null });
}

/**
 * Keeps text that was typed where nothing takes it. It joins this surface's last entry with the same reason.
 * In an ask with a secret the text may be that secret, so it is discarded.
 */
export function withStray(steps: Steps, stray: Unsent): Steps {
  if (!stray.text.trim()) return steps;
  if (hasSecret(steps.questions))
    return { ...steps, hint: "What you typed outside a box was discarded, in case it was the secret." };
  const [of, last] = Object.entries(steps.unsent).at(-1) ?? [];
  if (!of?.startsWith(`u${steps.author}-`) || last?.reason !== stray.reason) return withUnsent(steps, stray);
  return withChange(steps, { field: "unsent", of, value: { ...stray, text: `${last.text}\n${stray.text}` } });
}

/** Keeps a run of keys or a paste that nothing takes, and shows `hint` to say why it did nothing. */
export function strayText(steps: Steps, reason: string, text: string, hint: string): Steps {
  return withStray({ ...steps, stray: true, hint }, { reason, text });
}

/** `comment` is how it read before the user emptied or removed it. */
export function removeComment(steps: Steps, of: string, comment: Comment): Steps {
  const removed = withChange(steps, { field: "comment", of, value: null });
  return isWritten(comment) ? withUnsent(removed, unsentComment("A comment that you removed", of, comment)) : removed;
}

/** Empties what was restored into Unsent. */
export function startOver(steps: Steps): Steps {
  if (!steps.restored) return steps;
  const { questions, drafts, unsent } = steps;
  const texts = textsIn(questions, steps).flatMap((text) => unsentChange(`${subjectOf(text)}, cleared`, text) ?? []);
  const choices = questions.flatMap((question, step) => {
    const labels = drafts[step]?.selected.map((row) => choicesOf(question)[row]?.label).join(", ");
    return labels ? `${titleOf(question)} ${labels}` : [];
  });
  if (choices.length > 0) texts.push({ reason: "Your choices, cleared", text: choices.join("\n") });
  return arrive(texts.reduce(withUnsent, { ...steps, ...blankDrafts(questions), resolved: steps.resolved, unsent }), 0);
}

/** The text goes after what the box holds, unless it is a longer version of that. */
function joined(held: string, text: string): string {
  return text.startsWith(held) ? text : `${held}\n${text}`;
}

/** Moves an entry back to where it was typed, or else into the question on screen. */
export function useUnsent(before: Steps, id: string): Steps {
  const entry = before.unsent[id];
  if (!entry) return before;
  const { into, text } = entry;
  const steps = discardUnsent(before, id);
  if (into?.field === "reply") return { ...steps, reply: joined(steps.reply, text), prompt: { type: "reply" } };
  if (into?.field === "comment") {
    // Its own id puts an answer back into its thread, unless the user has written another there since.
    const [of, counted] = into.id && !steps.comments[into.id] ? [into.id, steps] : newId(steps, "c");
    const value = { ...into.passage, text, ...into.suggestion };
    const hint = `The comment is back at ${describePlace(into.passage)}.`;
    return { ...withChange(counted, { field: "comment", of, value }), hint };
  }
  const target = into && askedSteps(steps).includes(into.step) ? into : undefined;
  const there =
    target && target.step !== steps.step ? { ...arrive(steps, target.step), fromRecap: onRecap(steps) } : steps;
  if (onRecap(there) || kindOf(current(there).question).local)
    return { ...before, hint: "Open the question that it belongs to, then use it." };
  const { question, draft } = current(there);
  const takesText = kindOf(question).input === "typed" || otherRow(question) !== undefined;
  const asAnswer = target ? target.field === "text" : draft.selected.length === 0;
  return takesText && asAnswer
    ? edit(there, "text", joined(typedText(question, draft), text))
    : edit(there, "note", joined(draft.note, text));
}
