// Answers pages about the asks that no process waits for. The ask's agent does this while it is connected, and
// otherwise the server does, so an ask has one writer at a time.
import { changesBetween, keyOf, type Update, withChange } from "../../shared/ask/edits.ts";
import { findLists } from "../../shared/ask/lists.ts";
import { mergeEdits } from "../../shared/ask/merge.ts";
import type { Change } from "../../shared/ask/schema.ts";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { describeDrafts } from "../../shared/result/to-answer.ts";
import { endedState, keepsDrafts, shortTitle, withLateEdits } from "./ended.ts";
import { type SavedState, type Store, type StoredAsk, withoutDiscarded } from "./format.ts";

/** What a page is told about a stored ask. */
export function describeStored({ state, questions, documents }: StoredAsk): AgentMessage {
  const { id, info, about, key, unsent, ended } = state;
  const title = questions[0] ? shortTitle(questions[0]) : "";
  if (ended) {
    const { status, at, by, got, replied, held, tooLate } = ended;
    const how = { status, at, by, got, replied, held, tooLate };
    const drafts = keepsDrafts(state) ? describeDrafts(questions, state) : "";
    return { type: "ended", ended: { id, title, about, info, key, ...how, drafts, unsent } };
  }
  const { drafts, reply, comments, viewed, revisions, received, earlierAnswers, review } = state;
  const shared = { questions, lists: findLists(questions), review, drafts, reply, comments, unsent, earlierAnswers };
  const times = { remaining: null, age: Date.now() - state.askedAt };
  return {
    type: "interrupted",
    info,
    ask: { ...documents(), ...shared, ...times, viewed, id, title, key, revisions, received },
  };
}

/** What the field of this change holds now. */
function currentOf(state: SavedState, change: Change): Update {
  const [current = change] = changesBetween(withChange(state, change), state);
  return { change: current, revision: state.revisions[keyOf(change)] ?? "" };
}

export interface Replies {
  /** To the page that sent the message. */
  reply(message: AgentMessage): void;
  /** To every page that may see the ask. */
  broadcast(message: AgentMessage): void;
}

/** Throws if the store cannot be written. An edit is then not acknowledged, and stays in the page's outbox. */
export function serveStored(store: Store, ask: StoredAsk, message: PageMessage, { reply, broadcast }: Replies): void {
  const { id, ended, drafts } = ask.state;
  if (store.isOwned(id)) return;

  function save(state: SavedState): StoredAsk {
    const changed = { ...ask, state: withoutDiscarded(state) };
    store.write(changed);
    return changed;
  }
  const announce = (state: SavedState): void => broadcast(describeStored(save(state)));

  if (message.type === "edit") {
    const saved = { type: "saved" as const, ask: id, revisions: message.edits.map(({ revision }) => revision) };
    if (ended) {
      // The ending goes first. A page that still showed the ask would otherwise drop the edits from its boxes.
      announce(withLateEdits(ask, message.edits));
      reply(saved);
    } else {
      const { state, updates } = mergeEdits(ask.questions, ask.state, message.edits, new Map());
      save(state);
      broadcast({ type: "updates", ask: id, updates });
      // The agent may have merged some of these edits before it died, without the page hearing of it.
      reply({ type: "updates", ask: id, updates: message.edits.map(({ change }) => currentOf(state, change)) });
      reply(saved);
    }
  } else if (message.type === "dismiss" && !ended) announce(endedState(ask, { status: "aborted", drafts }));
  else if (message.type === "discard" && ended) {
    const { [message.id]: _, ...unsent } = ask.state.unsent;
    announce({ ...ask.state, unsent });
  } else if (message.type === "clear") {
    store.remove(id);
    broadcast({ type: "cleared", ask: id });
  }
}
