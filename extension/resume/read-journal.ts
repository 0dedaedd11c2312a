import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Static } from "typebox";
import { Value } from "typebox/value";
import { cleanChange } from "../../shared/accept.ts";
import { type AskDrafts, blankDrafts, choiceOf } from "../../shared/draft.ts";
import { withChange } from "../../shared/edits.ts";
import { BLANK } from "../../shared/kinds/kind.ts";
import type { Questionnaire } from "../../shared/question.ts";
import type { Change } from "../../shared/schema.ts";
import { cleanText } from "../../shared/text.ts";
import { type AskKeys, DRAFTS_ENTRY, EntryV1, EntryV2, keysOf, keyV1, type Splice } from "./entries.ts";

/** An earlier ask, as its entries leave it. */
export interface SavedAsk extends AskDrafts {
  keys: AskKeys;
  step?: number;
  ended?: EntryV2["ended"];
  /** The user has written to the model since, so the same words may now be about something else. */
  promptSince: boolean;
  /** Version 1 does not say which ask it was, so it counts as the same only until the model calls again. */
  v1?: true;
}

function spliced(saved: SavedAsk, [field, of, at, removed, inserted]: Splice): Change {
  const text = field === "reply" ? saved.reply : (saved.drafts[of]?.[field] ?? "");
  const value = text.slice(0, at) + inserted + text.slice(at + removed);
  return field === "reply" ? { field, of: 0, value } : { field, of, value };
}

function withEntry(before: SavedAsk, { changes = [], step, ended }: EntryV2): SavedAsk {
  const saved = { ...before, step: step ?? before.step, ended, promptSince: false };
  return changes.reduce((all, change) => withChange(all, Array.isArray(change) ? spliced(all, change) : change), saved);
}

function withEntryV1(before: SavedAsk, { changes = {}, closed }: Static<typeof EntryV1>): SavedAsk {
  const drafts = before.drafts.map((draft, index) => ({ ...draft, ...changes[index] }));
  const reply = changes[drafts.length]?.text ?? before.reply;
  return { ...before, drafts, reply, ended: closed ? "answered" : undefined, promptSince: false };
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

/** The asks that left drafts on this branch, newest first. An entry of the wrong shape is ignored. */
export function readJournal(branch: SessionEntry[], questionnaire: Questionnaire): SavedAsk[] {
  const asks: SavedAsk[] = [];
  let calls = 0;
  let ownKeyV1: string | undefined;
  for (const entry of branch) {
    const last = asks.at(-1);
    if (entry.type === "message") {
      const { message } = entry;
      if (message.role === "assistant" && message.content.some(({ type }) => type === "toolCall")) calls++;
      if (last?.v1 && calls > 0) last.promptSince = true;
      if (message.role === "user") for (const saved of asks) saved.promptSince = true;
    }
    if (entry.type !== "custom" || entry.customType !== DRAFTS_ENTRY) continue;
    const { data } = entry;
    if (Value.Check(EntryV2, data)) {
      const blank = data.ask && { drafts: data.ask.questions.map(() => BLANK), reply: "", comments: {} };
      if (data.ask && blank) asks.push(withEntry({ ...blank, keys: data.ask, promptSince: false }, data));
      else if (last && !last.v1 && !last.ended) asks[asks.length - 1] = withEntry(last, data);
    } else if (Value.Check(EntryV1, data)) {
      ownKeyV1 ??= keyV1(questionnaire.questions);
      if (data.key !== ownKeyV1) continue;
      const fresh = {
        ...blankDrafts(questionnaire.questions),
        keys: keysOf(questionnaire),
        promptSince: false,
        v1: true as const,
      };
      const continued = last?.v1 && !last.ended ? asks.pop() : undefined;
      asks.push(withEntryV1(continued ?? fresh, data));
      calls = 0;
    }
  }
  return asks.reverse().map(cleaned);
}
