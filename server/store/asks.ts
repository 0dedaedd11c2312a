// The asks that one process has. An agent holds each of its asks until the result has been delivered, and no other
// process changes a held ask. Any process may change an ask that nobody holds, as the server does for a dead agent's.
import { askedSteps } from "../../shared/ask/asked.ts";
import { openQuestions } from "../../shared/ask/draft.ts";
import type { AskState } from "../../shared/ask/state.ts";
import type { AgentStore } from "./agent-store.ts";
import { isUnderWay, loaded, type Store, type StoredAsk } from "./format.ts";
import { type AskLife, createLife, type LifeEvent, type LifeOptions } from "./life.ts";
import { summaryOf } from "./restore/summary.ts";
import { isUnwrittenWait } from "./waits.ts";

export interface Asks {
  /** Undefined if there is no such ask, or another process holds it. Throws if its files cannot be read. */
  find(id: string): AskLife | undefined;
  /** Whether the store has this ask, whoever holds it. */
  has(id: string): boolean;
  /** `listener` hears every change that this process makes to any ask. */
  subscribe(listener: (ask: AskLife, event: LifeEvent) => void): void;
}

export interface AgentAsks extends Asks {
  readonly store: AgentStore;
  /** The asks that are open, or whose result is under way, oldest first. */
  held(): AskLife[];
  /** Saves an ask that this process has claimed, and holds it. `resumed`: it opens where the user last was. */
  hold(ask: StoredAsk, resumed: boolean, checkDisk?: LifeOptions["checkDisk"]): AskLife;
  /** The ids of the last few asks whose ending this process has written, oldest first. */
  lastEnded(): string[];
  /** Lets go of an ask that has ended, although its result is still under way. */
  letGo(id: string): void;
  /** Lets go of every ask. They stay in the store as they are. */
  releaseAll(): void;
}

const LAST_ENDED = 20;

type Announce = (ask: AskLife, event: LifeEvent) => void;

function lifeOf(stored: StoredAsk, announce: Announce, options: LifeOptions): AskLife {
  const ask = createLife(stored, { ...options, announce: (event) => announce(ask, event) });
  return ask;
}

function findUnheld(store: Store, id: string, announce: Announce): AskLife | undefined {
  const stored = store.read(id);
  return stored && !store.isOwned(id) ? lifeOf(loaded(stored), announce, { store }) : undefined;
}

/** For a process that holds no ask. */
export function createAsks(store: Store): Asks {
  const listeners: Announce[] = [];
  const announce: Announce = (ask, event) => {
    for (const listener of listeners) listener(ask, event);
  };
  return {
    find: (id) => findUnheld(store, id, announce),
    has: (id) => store.read(id) !== undefined,
    subscribe: (listener) => listeners.push(listener),
  };
}

/** If anything came back from a crash or an earlier ask: the line that says so, and the question to open at. */
function restoredIn({ questions, state, documents }: StoredAsk, resumed: boolean): AskState["restored"] {
  const summary = summaryOf(questions, state);
  if (!summary) return undefined;
  const [firstOpen] = openQuestions(questions, state.drafts);
  const step = resumed ? (state.step ?? firstOpen) : (firstOpen ?? state.step);
  // The document says so too, but that line can scroll away.
  const wasHeld = documents().rounds?.some(({ held }) => held);
  return {
    summary: wasHeld ? `Nothing was sent. ${summary}` : summary,
    step: step ?? askedSteps({ questions, drafts: state.drafts }).at(-1) ?? 0,
  };
}

export function createAgentAsks(store: AgentStore): AgentAsks {
  const listeners: Announce[] = [];
  const held = new Map<string, { ask: AskLife; checkDisk: LifeOptions["checkDisk"] }>();
  let lastEnded: string[] = [];

  function release({ id }: AskLife): void {
    held.delete(id);
    store.release(id);
  }

  function announce(ask: AskLife, event: LifeEvent): void {
    const { id } = ask;
    const holding = held.get(id);
    let subject = ask;
    if (event.type === "ended" || event.type === "changed") {
      if (!isUnwrittenWait(ask.stored))
        lastEnded = [...lastEnded.filter((other) => other !== id), id].slice(-LAST_ENDED);
      if (holding && !isUnderWay(ask.stored.state)) release(ask);
    } else if (holding && event.type === "cleared") release(ask);
    else if (holding && event.type === "reopened") subject = hold(ask.stored, true, holding.checkDisk);
    for (const listener of listeners) listener(subject, event);
  }

  const hold: AgentAsks["hold"] = (given, resumed, checkDisk) => {
    const restored = given.state.ended ? undefined : restoredIn(given, resumed);
    const stored = loaded({ ...given, state: { ...given.state, step: restored?.step } });
    store.write(stored);
    const ask = lifeOf(stored, announce, { store, restored, checkDisk, isHeld: true });
    held.set(ask.id, { ask, checkDisk });
    return ask;
  };

  return {
    store,
    hold,
    held: () => [...held.values()].map(({ ask }) => ask),
    find: (id) => held.get(id)?.ask ?? findUnheld(store, id, announce),
    has: (id) => store.read(id) !== undefined,
    subscribe: (listener) => listeners.push(listener),
    lastEnded: () => lastEnded,
    letGo(id) {
      const ask = held.get(id)?.ask;
      if (!ask?.signal.aborted) return;
      release(ask);
      announce(ask, { type: "changed" });
    },
    releaseAll() {
      for (const { ask } of [...held.values()]) {
        if (ask.signal.aborted) release(ask);
        else ask.interrupt();
      }
      store.close();
    },
  };
}
