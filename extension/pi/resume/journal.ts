// Saves drafts in Pi's session, where they outlive a crash.
import type { Ask } from "../../../shared/ask/ask.ts";
import type { AskDrafts } from "../../../shared/ask/draft.ts";
import { changesBetween } from "../../../shared/ask/edits.ts";
import type { Change } from "../../../shared/ask/schema.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import type { Outcome } from "../../../shared/result/result.ts";
import { type EntryV2, keysOf, type Splice } from "./entries.ts";

const SAVE_MS = 1000;

function spliceOf(field: Splice[0], of: Splice[1], before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [field, of, start, before.length - start - end, after.slice(start, after.length - end)];
}

function stored(saved: AskDrafts, change: Change): (Change | Splice)[] {
  if (change.field === "images") return [];
  if (change.field === "reply") return [spliceOf("reply", 0, saved.reply, change.value)];
  if (change.field === "choice") return [change];
  if (change.field === "comment") {
    const before = saved.comments[change.of];
    return [before && change.value ? spliceOf("comment", change.of, before.text, change.value.text) : change];
  }
  return [spliceOf(change.field, change.of, saved.drafts[change.of]?.[change.field] ?? "", change.value)];
}

function endedAs({ status, message }: Outcome): EntryV2["ended"] {
  if (status === "cancelled") return message === undefined ? status : "replied";
  return status === "answered" ? status : undefined;
}

/** Saves the ask's edits until it ends. What `append` fails to write goes with the next save. */
export function keepJournal(ask: Ask, append: (entry: EntryV2) => void, failed: (error: unknown) => void): void {
  const start = ask.state;
  let saved: AskDrafts | undefined;
  let savedStep: number | undefined;
  let timer: NodeJS.Timeout | undefined;

  function save(ended?: EntryV2["ended"]): void {
    timer = undefined;
    const { state, step } = ask;
    const inherited = start.restored !== undefined || start.offers.length > 0 || ask.afterReply;
    // An ask that nobody has touched leaves the earlier drafts as they are, and one answered at once needs no entry.
    const needed = ended === "answered" ? inherited : state !== start || (ended && inherited) || ended === "replied";
    if (!saved && !needed) return;
    const from = saved ?? { drafts: state.drafts.map(() => BLANK), reply: "", comments: {} };
    const changes = ended === "answered" ? [] : changesBetween(from, state).flatMap((change) => stored(from, change));
    if (saved && changes.length === 0 && step === savedStep && !ended) return;
    try {
      append({
        version: 2,
        ...(!saved && { ask: keysOf(ask.questionnaire) }),
        ...(changes.length > 0 && { changes }),
        ...(step !== savedStep && { step }),
        ...(ended && { ended }),
      });
      [saved, savedStep] = [state, step];
    } catch (error) {
      failed(error);
    }
  }

  ask.subscribe((event) => {
    if (event.type === "updates" || event.type === "step") timer ??= setTimeout(save, SAVE_MS);
    if (event.type !== "ended") return;
    clearTimeout(timer);
    save(endedAs(event.outcome));
  });
}
