// What comes back when the model asks again. Nothing that a single Enter would approve ever does.
import type { Restored } from "../../../shared/ask/ask.ts";
import {
  blankDraft,
  blankDrafts,
  hasAnswer,
  hasDrafts,
  isPossible,
  type Offer,
  withoutChoice,
} from "../../../shared/ask/draft.ts";
import type { Question, Questionnaire } from "../../../shared/ask/question.ts";
import type { Draft } from "../../../shared/ask/schema.ts";
import { kindOf } from "../../../shared/kinds/index.ts";
import { hashOf, keysOf } from "./entries.ts";
import type { SavedAsk } from "./read-journal.ts";

function offer(reason: string, text: string, into?: Offer["into"]): Offer[] {
  return text.trim() ? [{ reason, text, into, earlier: true }] : [];
}

function restorable(question: Question, draft: Draft, isOnlyQuestion: boolean, keepsState: boolean): Draft {
  const { consent, local } = kindOf(question);
  if (local) return { ...blankDraft(question), note: draft.note };
  if (consent || isOnlyQuestion || !isPossible(question, draft)) return withoutChoice(draft, "open");
  const holds = draft.state !== "answered" || hasAnswer(question, draft);
  return keepsState && holds ? draft : { ...draft, state: "open" };
}

/** `earlier` is newest first. */
export function restore(questionnaire: Questionnaire, earlier: SavedAsk[]): Restored {
  const { questions } = questionnaire;
  const [latest] = earlier;
  if (!latest) return { offers: [] };
  const keys = keysOf(questionnaire);
  const isOpen = (saved: SavedAsk): boolean => saved.ended === undefined || saved.ended === "replied";
  const isSame = (saved: SavedAsk): boolean => saved.keys.key === keys.key && !saved.outdated && isOpen(saved);
  const offers: Offer[] = [];
  const sources = new Set<SavedAsk>();

  const drafts = questions.map((question, step): Draft => {
    const { key, prefill } = keys.questions[step] ?? {};
    const saved = earlier.find((ask) => ask.keys.questions.some((own) => own.key === key));
    const index = saved?.keys.questions.findIndex((own) => own.key === key) ?? -1;
    const draft = saved?.drafts[index];
    if (!saved || !draft || saved.ended === "answered") return blankDraft(question);
    sources.add(saved);
    const oldPrefill = saved.keys.questions[index]?.prefill;
    const typed = hashOf(draft.text) === oldPrefill || kindOf(question).local ? "" : draft.text;
    if (saved.ended === "cancelled" || saved.foreign) {
      offers.push(...offer(`Your earlier answer to question ${step + 1}`, typed, { step, field: "text" }));
      offers.push(...offer(`Your earlier note on question ${step + 1}`, draft.note, { step, field: "note" }));
      return blankDraft(question);
    }
    const back = restorable(question, draft, questions.length === 1, isSame(saved));
    if (prefill === oldPrefill || kindOf(question).input !== "typed") return back;
    offers.push(
      ...offer(`Your answer to question ${step + 1} before its prefill changed`, typed, { step, field: "text" }),
    );
    return { ...back, text: blankDraft(question).text };
  });

  // Comments that went with a reply were sent, and so was its message.
  const source = earlier.find((saved) => sources.has(saved));
  const unsent = source && source.ended !== "replied" ? source : blankDrafts([]);
  const fits = source?.ended === undefined && source?.keys.document === keys.document;
  const remarks = Object.values(unsent.comments).map(({ quote, text }) => `> ${quote}\n${text}`);
  if (!fits) offers.push(...offer("Your comments that were not sent", remarks.join("\n\n")));
  if (source?.ended === "cancelled") offers.push(...offer("Your reply that was not sent", source.reply));
  const all = { drafts, reply: source?.ended ? "" : unsent.reply, comments: fits ? unsent.comments : {} };
  return {
    ...(hasDrafts(questions, all) && { drafts: all }),
    step: source && isSame(source) ? source.step : undefined,
    offers,
    afterReply: latest.ended === "replied",
  };
}
