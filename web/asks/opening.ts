// What a tab shows first. It waits to hear from the agents, and then starts on its link's ask, or else on the oldest.
import { type ReadonlySignal, signal } from "@preact/signals";
import { type Ending, holdsText, isKept } from "./endings.ts";
import type { PageAsk } from "./page-ask.ts";
import { takesScreen } from "./screen.ts";

/** Where a tab comes from. */
export interface Origin {
  /** The agent and the ask that were on screen before a reload. */
  lastAgent?: string;
  lastAsk?: string;
  /** The link is a notification's, so its ask takes the screen whatever kind it is. */
  isOneAsk?: boolean;
}

/** What the tab has heard so far. */
interface Known {
  asks: PageAsk[];
  /** Those that a running agent holds. */
  waiting: PageAsk[];
  endings: Ending[];
}

/** The ask that goes before the others, and the ending to show with it or in its place. */
interface Start {
  ask?: PageAsk;
  ending?: Ending;
}

export interface Opening {
  /** The tab has heard from every agent that ran when it opened, or has stopped waiting for that. */
  readonly hasSettled: ReadonlySignal<boolean>;
  /** Starts to wait for these agents. `own` is the agent of the tab's link. */
  begin(agents: string[], own: string): void;
  heard(agent: string): void;
  /** Ends the opening, unless there is still reason to wait. It gives a start only once. */
  settle(known: Known): Start | undefined;
}

/** How long a tab that has just opened waits to hear every agent, since one may be suspended. */
const OPENING_MS = 1000;
/** The same for a notification's link. It would say that its ask has ended, while that is still on a slow way to a phone. */
const OPENING_ONE_ASK_MS = 20_000;

/** `timeIsUp` is called when the agents are no longer waited for. */
export function createOpening({ lastAgent, lastAsk, isOneAsk }: Origin, timeIsUp: () => void): Opening {
  const hasSettled = signal(false);
  let ownAgent: string | undefined;
  /** The agents that have yet to speak. Unset before and after the opening. */
  let unheard: Set<string> | undefined;

  function stopWaiting(): void {
    unheard?.clear();
    timeIsUp();
  }

  return {
    hasSettled,
    begin(agents, own) {
      ownAgent = lastAgent ?? own;
      unheard = new Set(agents);
      setTimeout(stopWaiting, isOneAsk ? OPENING_ONE_ASK_MS : OPENING_MS);
    },
    heard: (agent) => void unheard?.delete(agent),
    settle({ asks, waiting, endings }) {
      if (!unheard) return undefined;
      const ask =
        asks.find(({ snapshot }) => snapshot.id === lastAsk) ??
        waiting.find((one) => one.agent === ownAgent && takesScreen(one));
      if (unheard.size > 0 && !ask) return undefined;
      unheard = undefined;
      hasSettled.value = true;
      // What ended before this tab was opened is no news beside an ask, unless it holds text of the user's.
      const last = endings.find((one) => one.agent === ownAgent && isKept(one));
      const hasAsk = ask !== undefined || waiting.some(takesScreen);
      return { ask, ending: last && (!hasAsk || holdsText(last)) ? last : undefined };
    },
  };
}
