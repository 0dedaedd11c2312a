import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { AgentInfo, AgentMessage, AskSnapshot, ServerMessage } from "../../shared/protocol/messages.ts";
import type { Connection } from "../connection/connection.ts";
import { createEndings, type Ending, type Endings, holdsText, type ReportedEnding } from "./endings.ts";
import { expireOutbox, OUTBOX_PREFIX, removeFromOutbox } from "./outbox.ts";
import { createPageAsk, type PageAsk } from "./page-ask.ts";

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
  /** The running agents that wait on another extension's dialog, each with its title. */
  readonly dialogs: ReadonlySignal<[agent: string, title: string][]>;
  /** The link opens every agent. */
  readonly listsAll: ReadonlySignal<boolean>;
  /** By ask: the model's answer to Reply instead, if it then did not ask again. */
  readonly prose: ReadonlySignal<Record<string, string>>;
  /** The id of an ask that ended unanswered, got such an answer or lost its send, while another was on screen. */
  readonly news: Signal<string | undefined>;
  readonly shown: ReadonlySignal<PageAsk | undefined>;
  /** How the ask that was last on screen ended. */
  readonly ending: ReadonlySignal<Ending | undefined>;
  readonly endings: Endings;
  /** When the user last typed anything but the keys that answered, by `performance.now()`. 0 is never. */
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
  /** The ids that this tab had before it was reloaded. */
  earlierPages?: string[];
  /** The server is of another build than the one that this page came from. */
  outdated(): void;
}

/** How long a tab that has just opened waits to hear every agent, since one may be suspended. */
const OPENING_MS = 1000;
/** How long the screen waits for the ask that replaces one. It never comes if it has ended while the tab was offline. */
const REPLACING_MS = 5000;

export function createTab({ connect, lastAgent, earlierPages = [], outdated }: TabOptions): Tab {
  const agents = signal<Record<string, AgentInfo>>({});
  const running = signal<string[]>([]);
  const asks = signal<PageAsk[]>([]);
  const waiting = computed(() => asks.value.filter((ask) => running.value.includes(ask.agent)));
  const dialogTitles = signal<Record<string, string>>({});
  const dialogs = computed(() => Object.entries(dialogTitles.value).filter(([, title]) => title));
  const listsAll = signal(false);
  const prose = signal<Record<string, string>>({});
  const news = signal<string | undefined>(undefined);
  const shown = signal<PageAsk | undefined>(undefined);
  const endings = createEndings(
    (page) => page === connection.page || earlierPages.includes(page),
    (agent, message) => connection.send(agent, message),
  );
  const endingId = signal<string | undefined>(undefined);
  const ending = computed(() => endings.all.value.find(({ id }) => id === endingId.value));
  let first: { build: string; agent: string } | undefined;
  /** The agents that have yet to speak, while the tab opens. It then starts on its link's ask, or else the oldest. */
  let unheard: Set<string> | undefined;
  let chosen: PageAsk | undefined;
  /** Set when a new ask has taken over the drafts of the ask on screen. That agent's next new ask takes its place. */
  let replacing: { agent: string; known: PageAsk[] } | undefined;

  const find = (id: string): PageAsk | undefined => asks.value.find((ask) => ask.snapshot.id === id);

  function showNext(): void {
    const own = unheard && waiting.value.find((ask) => ask.agent === first?.agent);
    if (unheard && unheard.size > 0 && !own) return;
    if (unheard) {
      // What ended before this tab was opened is no news beside an ask, unless it holds text of the user's.
      const last = endings.all.value.find(({ agent }) => agent === first?.agent);
      const interrupted = asks.value.find(({ agent }) => agent === lastAgent);
      if (last && ((waiting.value.length === 0 && !interrupted) || holdsText(last))) endingId.value = last.id;
      shown.value ??= interrupted;
    }
    unheard = undefined;
    const successor = waiting.value.find((ask) => ask.agent === replacing?.agent && !replacing.known.includes(ask));
    if (replacing && !successor && !shown.value && running.value.includes(replacing.agent)) return;
    replacing = undefined;
    shown.value ??= successor ?? own ?? waiting.value[0];
  }

  function keepPlaceFor(agent: string): void {
    const kept = { agent, known: asks.value };
    replacing = kept;
    setTimeout(() => {
      if (replacing !== kept) return;
      replacing = undefined;
      showNext();
    }, REPLACING_MS);
  }

  function finish(agent: string, reported: ReportedEnding): void {
    const ask = find(reported.id);
    const isOverruled = reported.tooLate && endings.all.value.some(({ id, byYou }) => id === reported.id && byYou);
    const { byYou } = endings.record(agent, reported, ask);
    if (isOverruled && (shown.value || endingId.value !== reported.id)) news.value = reported.id;
    if (!ask) return;
    if (byYou) tab.typedAt = 0;
    const { status, by } = reported;
    if (ask !== shown.value && status !== "answered" && !by && !reported.continued) news.value = reported.id;
    asks.value = asks.value.filter((other) => other !== ask);
    if (ask !== shown.value) return;
    if (reported.held || reported.continued) keepPlaceFor(agent);
    shown.value = undefined;
    chosen = undefined;
    endingId.value = reported.id;
  }

  /** Takes an ask off the list although nobody has said how it ended. */
  function setAside({ agent, snapshot: { id, title } }: PageAsk): void {
    finish(agent, { id, title, info: agents.value[agent] });
  }

  function takeAsk(agent: string, snapshot: AskSnapshot, waits: boolean): void {
    const moved = asks.value.find((ask) => waits && ask.snapshot.id === snapshot.id && ask.agent !== agent);
    // A session that two processes had open can resume under the other's id. The outbox carries the edits over.
    moved?.dispose();
    if (moved) asks.value = asks.value.filter((ask) => ask !== moved);
    const known = find(snapshot.id);
    const ask =
      known ??
      createPageAsk(
        agent,
        snapshot,
        (message) => connection.send(agent, message),
        () => running.peek().includes(agent),
      );
    if (!known) asks.value = [...asks.value, ask].sort((a, b) => a.askedAt - b.askedAt);
    if (moved && moved === shown.value) shown.value = ask;
    endings.forget(snapshot.id);
    ask.catchUp(snapshot, waits);
  }

  function fromAgent(agent: string, message: AgentMessage): void {
    if (message.type === "agent" || message.type === "interrupted")
      agents.value = { ...agents.value, [agent]: message.info };
    if (message.type === "ended") finish(agent, message.ended);
    else if (message.type === "prose") {
      const isOffScreen = shown.value || endingId.value !== message.ask;
      if (isOffScreen && !unheard && !prose.value[message.ask]) news.value = message.ask;
      prose.value = { ...prose.value, [message.ask]: message.text };
    } else if (message.type === "agent") {
      dialogTitles.value = { ...dialogTitles.value, [agent]: message.dialog ?? "" };
      if (!running.value.includes(agent)) running.value = [...running.value, agent];
      for (const ask of asks.value) if (ask.agent === agent && !message.open.includes(ask.snapshot.id)) setAside(ask);
      if (message.open.length === 0) unheard?.delete(agent);
    } else if (message.type === "ask" || message.type === "interrupted") {
      unheard?.delete(agent);
      takeAsk(agent, message.ask, message.type === "ask");
    } else if (message.type === "cleared") {
      const ask = find(message.ask);
      if (ask) setAside(ask);
      endings.forget(message.ask);
      removeFromOutbox(message.ask);
    } else {
      if (message.type === "saved") {
        removeFromOutbox(message.ask, message.revisions);
        endings.saved(message.ask, message.revisions);
      }
      find(message.ask)?.take(message);
    }
  }

  function receive(message: ServerMessage): void {
    if (message.type === "welcome") {
      running.value = message.agents;
      listsAll.value = message.all;
      dialogTitles.value = {};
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
      dialogTitles.value = { ...dialogTitles.value, [message.agent]: "" };
      for (const ask of asks.value.filter(({ agent }) => agent === message.agent)) {
        ask.dropped();
        ask.deliver();
      }
    } else fromAgent(message.agent, message);
    // The asks from the store come before the welcome.
    if (first) showNext();
  }

  const connection = connect((message) => batch(() => receive(message)));
  effect(() => {
    if (connection.state.value !== "online") queueMicrotask(() => asks.peek().forEach((ask) => void ask.dropped()));
  });

  expireOutbox();
  // Another tab has left an edit there, perhaps as it closed.
  globalThis.addEventListener?.("storage", ({ key, newValue }) => {
    if (newValue && key?.startsWith(OUTBOX_PREFIX)) for (const ask of asks.value) ask.deliver();
  });

  const tab: Tab = {
    connection,
    agents,
    running,
    asks,
    waiting,
    dialogs,
    listsAll,
    prose,
    news,
    shown,
    ending,
    endings,
    typedAt: 0,
    get chosen(): boolean {
      return chosen === shown.value;
    },
    dismiss(ask) {
      connection.send(ask.agent, { type: "dismiss", ask: ask.snapshot.id });
      const earlierNews = news.value;
      setAside(ask);
      news.value = earlierNews;
      showNext();
    },
    choose(ask) {
      if (!asks.value.includes(ask) || ask === shown.value) return;
      chosen = ask;
      endingId.value = undefined;
      shown.value = ask;
    },
  };
  return tab;
}
