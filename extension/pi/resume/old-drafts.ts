// Reads the drafts that 0.1 and 0.2 saved in a session file.

import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Static } from "typebox";
import { Value } from "typebox/value";
import { endedState } from "../../../server/store/endings.ts";
import type { SavedState } from "../../../server/store/format.ts";
import type { EarlierAsk } from "../../../server/store/restore/carry-over.ts";
import { cleanChange } from "../../../shared/ask/accept.ts";
import { type AskDrafts, blankDrafts, choiceOf } from "../../../shared/ask/draft.ts";
import { withChange } from "../../../shared/ask/edits.ts";
import type { Question, Questionnaire } from "../../../shared/ask/question.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import { cleanText } from "../../../shared/text/text.ts";
import { type AskKeys, DRAFTS_ENTRY, EntryV1, EntryV2, hashOf, keysOf, keyV1, type Splice } from "./old-entries.ts";

/** An earlier ask, as its entries leave it. */
interface SavedAsk extends AskDrafts {
  keys: AskKeys;
  step?: number;
  ended?: EntryV2["ended"];
  /** The user has written to the model since, so the same words may now be about something else. */
  outdated: boolean;
  /** Its key, if it was stored in version 1. */
  v1?: string;
  /** Version 1 read the call's options differently, so only its text is sure to fit. */
  foreign?: boolean;
}

function withSplice(saved: SavedAsk, [field, of, at, removed, inserted]: Splice): SavedAsk {
  const splice = (text = ""): string => text.slice(0, at) + inserted + text.slice(at + removed);
  if (field === "reply") return { ...saved, reply: splice(saved.reply) };
  if (field !== "comment")
    return withChange(saved, { field, of: Number(of), value: splice(saved.drafts[Number(of)]?.[field]) });
  const comment = Object.hasOwn(saved.comments, of) && saved.comments[of];
  return comment
    ? withChange(saved, { field, of: String(of), value: { ...comment, text: splice(comment.text) } })
    : saved;
}

function withEntry(before: SavedAsk, { changes = [], step, ended }: EntryV2): SavedAsk {
  const saved = { ...before, step: step ?? before.step, ended, outdated: false };
  return changes.reduce<SavedAsk>(
    (all, change) => (Array.isArray(change) ? withSplice(all, change) : withChange(all, change)),
    saved,
  );
}

function withEntryV1(before: SavedAsk, { changes = {}, closed }: Static<typeof EntryV1>): SavedAsk {
  const drafts = before.drafts.map((draft, index) => ({ ...draft, ...changes[index] }));
  const reply = changes[drafts.length]?.text ?? before.reply;
  return { ...before, drafts, reply, ended: closed ? "answered" : undefined, outdated: false };
}

/** A session file can be edited by hand. */
function cleaned(saved: SavedAsk): SavedAsk {
  const drafts = saved.drafts.map(({ text, note, ...choice }) => ({
    ...BLANK,
    ...choiceOf(choice),
    text: cleanText(text),
    note: cleanText(note),
  }));
  const comments = Object.entries(saved.comments).map(([of, value]) => cleanChange({ field: "comment", of, value }));
  return comments.reduce(withChange, { ...saved, drafts, reply: cleanText(saved.reply) });
}

function isCall(entry: SessionEntry): boolean {
  return (
    entry.type === "message" &&
    entry.message.role === "assistant" &&
    entry.message.content.some(({ type }) => type === "toolCall")
  );
}

/** The asks that left drafts on this branch, newest first. An entry of the wrong shape is ignored. */
function readJournal(branch: SessionEntry[], questionnaire: Questionnaire): SavedAsk[] {
  const asks: SavedAsk[] = [];
  const lastCall = branch.findLastIndex(isCall);
  let ownKey: string | undefined;
  for (const [at, entry] of branch.entries()) {
    if (entry.type === "message" && entry.message.role === "user") for (const saved of asks) saved.outdated = true;
    if (entry.type !== "custom" || entry.customType !== DRAFTS_ENTRY) continue;
    const { data } = entry;
    const last = asks.at(-1);
    if (Value.Check(EntryV2, data)) {
      const blank = {
        drafts: data.ask?.questions.map(() => BLANK) ?? [],
        reply: "",
        comments: {},
        viewed: {},
        resolved: {},
        unsent: {},
        outdated: false,
      };
      if (data.ask) asks.push(withEntry({ ...blank, keys: data.ask }, data));
      else if (last && !last.v1 && !last.ended) asks[asks.length - 1] = withEntry(last, data);
    } else if (Value.Check(EntryV1, data)) {
      // Version 1 does not say which ask it was. After the last call, it is the ask that is being resumed.
      const resumed = at > lastCall;
      ownKey ??= keyV1(questionnaire.questions);
      if (data.key !== ownKey && !resumed) continue;
      const fresh = {
        ...blankDrafts(questionnaire.questions),
        keys: keysOf(questionnaire),
        outdated: false,
        v1: data.key,
      };
      const saved = withEntryV1((last?.v1 === data.key && !last.ended ? asks.pop() : undefined) ?? fresh, data);
      asks.push({ ...saved, outdated: !resumed, foreign: data.key !== ownKey });
    }
  }
  return asks.reverse().flatMap((saved) => (saved.foreign && saved.ended ? [] : cleaned(saved)));
}

/** The entries name their questions only by hash. One that the new ask lacks is known by its number and its text. */
function questionsOf(saved: SavedAsk, { questions }: Questionnaire, keys: AskKeys): Question[] {
  return saved.keys.questions.map(({ key, prefill }, index) => {
    const step = saved.foreign ? -1 : keys.questions.findIndex((own) => own.key === key);
    const known = questions[step];
    if (known && keys.questions[step]?.prefill === prefill) return known;
    const text = saved.drafts[index]?.text ?? "";
    const question = known ?? { question: `Question ${index + 1}`, type: "text", options: [] };
    return { ...question, default: hashOf(text) === prefill ? text : undefined };
  });
}

/** The newest ask in the session's own entries that shares a question with this one, unless it was answered. */
export function oldDrafts(branch: SessionEntry[], questionnaire: Questionnaire): EarlierAsk | undefined {
  const all = readJournal(branch, questionnaire);
  const keys = all.length > 0 && keysOf(questionnaire);
  if (!keys) return undefined;
  const shares = (saved: SavedAsk): boolean =>
    saved.keys.questions.some(({ key }) => keys.questions.some((own) => own.key === key));
  const saved = all.find((ask, age) => shares(ask) || (age === 0 && !ask.outdated));
  if (!saved || saved.ended === "answered") return undefined;

  const questions = questionsOf(saved, questionnaire, keys);
  const { drafts, reply, comments, step } = saved;
  const info = { host: "", project: "", branch: "", session: "" };
  const unknown = { id: "old", agent: "", info, listed: false, key: "", askedAt: 0, hasRecap: false, secrets: [] };
  const none = { viewed: {}, resolved: {}, unsent: {}, displaced: {}, revisions: {}, received: {}, earlierAnswers: {} };
  const state: SavedState = { ...unknown, ...none, drafts, reply, comments, step };
  const { context, file, fileText }: Partial<Questionnaire> =
    saved.keys.document === keys.document ? questionnaire : {};
  const documents = { context, file, fileText, agentMessage: "", afterReply: false };
  const ask = { state, questions, documents: () => documents, images: () => new Map() };
  const outcome = { status: "cancelled" as const, drafts, message: saved.ended === "replied" ? reply : undefined };
  return {
    ask: saved.ended ? { ...ask, state: endedState(ask, outcome) } : ask,
    promptSince: saved.outdated || saved.keys.key !== keys.key,
    revised: !saved.outdated,
    resumed: !saved.outdated && !saved.ended,
  };
}
