import { endedState, keepsDrafts } from "../../../server/store/ended.ts";
import { type StoredAsk, withoutDiscarded } from "../../../server/store/format.ts";
import { type Ask, type AskOptions, createAsk } from "../../../shared/ask/ask.ts";
import { askedSteps } from "../../../shared/ask/asked.ts";
import { openQuestions } from "../../../shared/ask/draft.ts";
import type { AgentStore } from "./agent-store.ts";
import { type Opening, openStored } from "./open.ts";
import { summaryOf } from "./summary.ts";

/** A waiting ask that is saved at every change. */
export interface KeptAsk {
  ask: Ask;
  /** The ask as it was last saved. */
  stored(): StoredAsk;
  /** The earlier asks that it took something from, which tabs must show anew. */
  emptied: StoredAsk[];
}

/** Throws if another process still waits for this ask. */
export function keepAsk(store: AgentStore, opening: Opening, checkFile?: AskOptions["checkFile"]): KeptAsk {
  const { questionnaire, review } = opening;
  const { questions } = questionnaire;
  const { ask: first, emptied, resumed } = openStored(store, opening);
  const { id, drafts, reply, comments, viewed, unsent, revisions, received, earlierAnswers, step: last } = first.state;
  const { agentMessage, afterReply, rounds } = first.documents();
  const start = { drafts, reply, comments, viewed, unsent, revisions, received, earlierAnswers };
  const summary = summaryOf(questions, start);
  const [open] = openQuestions(questions, drafts);
  // A resumed ask opens where the user was. A new one opens at the first question that needs the user.
  const step = (resumed ? (last ?? open) : (open ?? last)) ?? askedSteps({ questions, drafts }).at(-1) ?? 0;
  const restored = summary ? { step, summary } : undefined;
  const shown = { ...questionnaire, rounds };
  const ask = createAsk(shown, {
    checkFile,
    id,
    review,
    endsAt: opening.host.endsAt,
    agentMessage,
    afterReply,
    images: first.images(),
    start: { ...start, restored },
  });
  let stored = first;

  function current(): StoredAsk {
    const { questions: _, lists: __, restored: ___, ...state } = ask.state;
    const secrets = [...new Set([...stored.state.secrets, ...[...ask.secrets.values()].flat()])];
    return { ...stored, state: withoutDiscarded({ ...stored.state, ...state, secrets, step: ask.step }) };
  }

  // This is the ask's first listener, so an edit is on the disk before any surface hears that it was merged.
  ask.subscribe((event) => {
    if (event.type === "clock" || event.type === "link") return;
    stored = current();
    if (event.type === "ended" && !event.outcome.interrupted)
      stored = { ...stored, state: endedState(stored, event.outcome, event.source) };
    store.write(stored);
    if (event.type !== "ended") return;
    // An outdated copy may hold erased text. It must stay if it also holds text that the user has not sent, or if the
    // host's own dialog may still win, because the process that then corrects the ending reads it.
    const hasTextLeft = keepsDrafts(stored.state) || Object.keys(stored.state.unsent).length > 0;
    if (!hasTextLeft && !opening.host.ownDialog) store.removeOutdatedCopy(id);
    store.release(id);
  });
  return { ask, stored: () => stored, emptied };
}
