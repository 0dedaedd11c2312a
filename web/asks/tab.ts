import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { AgentInfo, AgentMessage, ServerMessage } from "../../shared/protocol/messages.ts";
import type { Connection } from "../connection/connection.ts";
import { type Ending, endingOf, type ReportedEnding } from "./endings.ts";
import { createPageAsk, type PageAsk } from "./page-ask.ts";
import { takeStashes } from "./stash.ts";

/** What this tab knows, across all the agents that its link opens. */
export interface Tab {
  readonly connection: Connection;
  /** Of every agent that has asked. */
  readonly agents: ReadonlySignal<Record<string, AgentInfo>>;
  readonly running: ReadonlySignal<string[]>;
  /** Oldest first. One whose agent has gone stays, with what was typed, in case the agent is resumed. */
  readonly asks: ReadonlySignal<PageAsk[]>;
  /** Those whose agent is running. */
  readonly waiting: ReadonlySignal<PageAsk[]>;
  readonly shown: ReadonlySignal<PageAsk | undefined>;
  /** How the ask that was last on screen ended. */
  readonly ending: ReadonlySignal<Ending | undefined>;
  /** The endings of the asks that this tab has held, newest first. */
  readonly endings: ReadonlySignal<Ending[]>;
  /** When the user last typed anything but the keys that answered, by `Date.now()`. */
  typedAt: number;
  /** The user chose the ask on screen, so their next keys are meant for it. */
  readonly chosen: boolean;
  choose(ask: PageAsk): void;
  /** Stops waiting for an ask whose agent has gone. */
  dismiss(ask: PageAsk): void;
}

export interface TabOptions {
  connect(receive: (message: ServerMessage) => void): Connection;
  /** The agent that was on screen before a reload. */
  lastAgent?: string;
  /** The server is of another build than the one that this page came from. */
  outdated(): void;
}

/** How long a tab that has just opened waits to hear every agent, since one may be suspended. */
const OPENING_MS = 1000;
const KEPT_ENDINGS = 50;

export function createTab({ connect, lastAgent, outdated }: TabOptions): Tab {
  const agents = signal<Record<string, AgentInfo>>({});
  const running = signal<string[]>([]);
  const asks = signal<PageAsk[]>([]);
  const waiting = computed(() => asks.value.filter((ask) => running.value.includes(ask.agent)));
  const shown = signal<PageAsk | undefined>(undefined);
  const ending = signal<Ending | undefined>(undefined);
  const endings = signal<Ending[]>([]);
  const over = new Set<string>();
  let first: { build: string; agent: string } | undefined;
  /** The agents that have yet to speak, while the tab opens. It then starts on its link's ask, or else the oldest. */
  let unheard: Set<string> | undefined;
  let chosen: PageAsk | undefined;

  const find = (id: string): PageAsk | undefined => asks.value.find((ask) => ask.snapshot.id === id);

  function showNext(): void {
    const own = unheard && waiting.value.find((ask) => ask.agent === first?.agent);
    if (unheard && unheard.size > 0 && !own) return;
    // What ended before this tab was opened is no news beside an ask, unless it holds text of the user's.
    if (unheard && waiting.value.length > 0 && !ending.value?.onlyHere) ending.value = undefined;
    unheard = undefined;
    shown.value ??= own ?? waiting.value[0];
  }

  function finish(agent: string, reported: ReportedEnding): void {
    if (over.has(reported.id)) return;
    over.add(reported.id);
    const ask = find(reported.id);
    const ended = endingOf(agent, reported, connection.page, ask);
    if (ended.byYou) tab.typedAt = 0;
    if (ask || ended.onlyHere) endings.value = [ended, ...endings.value].slice(0, KEPT_ENDINGS);
    const reopened =
      !ask &&
      (ended.onlyHere ||
        (endings.value.length === 0 && !shown.value && agent === (first?.agent ?? lastAgent ?? agent)));
    if (reopened || (ask && ask === shown.value)) ending.value = ended;
    asks.value = asks.value.filter((other) => other !== ask);
    if (ask && ask === shown.value) [shown.value, chosen] = [undefined, undefined];
  }

  function dismiss({ agent, snapshot: { id, title } }: PageAsk): void {
    finish(agent, { id, title });
    // Its agent may only have lost the server, and bring the ask back.
    over.delete(id);
  }

  function fromAgent(agent: string, message: AgentMessage): void {
    if (message.type === "ended") finish(agent, message.ended);
    else if (message.type === "agent") {
      agents.value = { ...agents.value, [agent]: message.info };
      // The last words of one that has gone come before the welcome, which then corrects this.
      if (!running.value.includes(agent)) running.value = [...running.value, agent];
      const isOver = (id: string, of: string): boolean => of === agent && id !== message.waiting;
      for (const ask of asks.value) if (isOver(ask.snapshot.id, ask.agent)) dismiss(ask);
      for (const { ask: id, title, text } of takeStashes((stash) => isOver(stash.ask, stash.agent)))
        ending.value = { id, title, agent, unsent: text, onlyHere: true, byYou: false, tooLate: false };
      if (message.waiting === null) unheard?.delete(agent);
    } else if (message.type === "ask") {
      const known = find(message.ask.id);
      const ask =
        known ??
        createPageAsk(agent, message.ask, (said) => running.peek().includes(agent) && connection.send(agent, said));
      if (!known) asks.value = [...asks.value, ask].sort((a, b) => a.askedAt - b.askedAt);
      unheard?.delete(agent);
      ask.catchUp(message.ask);
    } else find(message.ask)?.take(message);
  }

  function receive(message: ServerMessage): void {
    if (message.type === "welcome") {
      running.value = message.agents;
      if (first && first.build !== message.build) outdated();
      if (first) return;
      first = { build: message.build, agent: lastAgent ?? message.own };
      unheard = new Set(message.agents);
      setTimeout(() => {
        unheard?.clear();
        showNext();
      }, OPENING_MS);
    } else if (message.type === "gone") {
      running.value = running.value.filter((agent) => agent !== message.agent);
      for (const ask of asks.value) if (ask.agent === message.agent) ask.dropped();
    } else fromAgent(message.agent, message);
    showNext();
  }

  const connection = connect((message) => batch(() => receive(message)));
  effect(() => {
    if (connection.state.value !== "online") queueMicrotask(() => asks.peek().forEach((ask) => void ask.dropped()));
  });

  const tab: Tab = {
    connection,
    agents,
    running,
    asks,
    waiting,
    shown,
    ending,
    endings,
    typedAt: 0,
    get chosen(): boolean {
      return chosen === shown.value;
    },
    dismiss(ask) {
      dismiss(ask);
      showNext();
    },
    choose(ask) {
      if (!asks.value.includes(ask) || ask === shown.value) return;
      chosen = ask;
      ending.value = undefined;
      shown.value = ask;
    },
  };
  return tab;
}
