import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { isWrittenIn } from "../../shared/ask/wait.ts";
import type { AgentInfo, AgentMessage, AskSnapshot, ServerMessage } from "../../shared/protocol/messages.ts";
import type { Connection } from "../connection/connection.ts";
import { createEarlier, type Earlier } from "./earlier.ts";
import { createEndings, type Ending, type Endings, isKept } from "./endings.ts";
import { isAskedOfUser } from "./groups.ts";
import { createOpened, type OpenedAsk } from "./opened.ts";
import { createOpening, type Origin } from "./opening.ts";
import { expireOutbox, OUTBOX_PREFIX, removeFromOutbox } from "./outbox.ts";
import { createPageAsk, type Holder, type PageAsk, type ReportedEnding } from "./page-ask.ts";
import { createReviewRequests, type ReviewRequests } from "./review-requests.ts";
import { createScreen, type Screen } from "./screen.ts";

/** What this tab knows, across all the agents that its link opens. */
export interface Tab {
  readonly connection: Connection;
  /** Of every agent that has asked. */
  readonly agents: ReadonlySignal<Record<string, AgentInfo>>;
  readonly running: ReadonlySignal<string[]>;
  /** The open asks, oldest first. An ask stays open when its agent goes, with what was typed. */
  readonly asks: ReadonlySignal<PageAsk[]>;
  /** Those that a running agent holds. */
  readonly waiting: ReadonlySignal<PageAsk[]>;
  /** Those of them that count as waiting for the user. An idle agent does not. */
  readonly needed: ReadonlySignal<PageAsk[]>;
  /** By agent: why it cannot save its asks, if it cannot. */
  readonly saveProblems: ReadonlySignal<Record<string, string | undefined>>;
  /** The tab has heard from every agent that ran when it opened, or has stopped waiting for that. */
  readonly hasSettled: ReadonlySignal<boolean>;
  /** The link opens every agent. */
  readonly listsAll: ReadonlySignal<boolean>;
  /** By ask: the model's answer to Reply instead, if it then did not ask again. */
  readonly prose: ReadonlySignal<Record<string, string>>;
  /** The id of an ask that ended unanswered, got such an answer or lost its send, while another was on screen. */
  readonly news: Signal<string | undefined>;
  readonly shown: ReadonlySignal<PageAsk | undefined>;
  readonly screen: Pick<Screen, "typedAt" | "chosen">;
  /** How the ask that was last on screen ended. */
  readonly ending: ReadonlySignal<Ending | undefined>;
  readonly endings: Endings;
  readonly reviewRequests: ReviewRequests;
  readonly earlier: Earlier;
  /** The earlier ask that has the main pane. No open ask is shown meanwhile. */
  readonly opened: ReadonlySignal<OpenedAsk | undefined>;
  openEarlier(ending: Pick<Ending, "agent" | "id">): void;
  closeEarlier(): void;
  choose(ask: PageAsk): void;
  /** Ends an ask on which no call waits. It stays listed until the store or its agent says that it has ended. */
  dismiss(ask: PageAsk): void;
  /** Deletes an ended ask from the store and from this browser. */
  clear(ending: Ending): void;
  /** Opens an ask again whose answer has not been delivered, and shows it. */
  takeBack(ending: Ending): void;
}

export interface TabOptions extends Origin {
  connect(receive: (message: ServerMessage) => void): Connection;
  /** The ids that this tab had before it was reloaded. */
  earlierPages?: string[];
  /** The server is of another build than the one that this page came from. */
  outdated(): void;
}

/** How long after the user has started a review it still takes the screen. */
const STARTED_MS = 10_000;

/** The next round after a held send is not started by the user, and takes its own ask's place. */
function isJustStarted({ wentOn, age, wait }: AskSnapshot): boolean {
  return !wait && isStartedByUser(wentOn) && !wentOn?.returned && age < STARTED_MS;
}

export function createTab(options: TabOptions): Tab {
  const { connect, earlierPages = [], isOneAsk, outdated } = options;
  const agents = signal<Record<string, AgentInfo>>({});
  const running = signal<string[]>([]);
  const asks = signal<PageAsk[]>([]);
  const isRunning = (agent: string): boolean => running.value.includes(agent);
  const waiting = computed(() => asks.value.filter((ask) => ask.isHeld.value && isRunning(ask.agent)));
  const needed = computed(() => waiting.value.filter(isAskedOfUser));
  const saveProblems = signal<Record<string, string | undefined>>({});
  const opening = createOpening(options, showNext);
  const { hasSettled } = opening;
  const listsAll = signal(false);
  const prose = signal<Record<string, string>>({});
  const news = signal<string | undefined>(undefined);
  const isThisTab = (page?: string): boolean => page === connection.page || earlierPages.includes(page ?? "");
  const endings = createEndings(isThisTab, (agent, message) => connection.send(agent, message));
  const reviewRequests = createReviewRequests((agent, message) => connection.send(agent, message));
  const earlier = createEarlier(endings.all, (message) => connection.request(message));
  const opened = createOpened((agent, message) => connection.send(agent, message));
  const endingId = signal<string | undefined>(undefined);
  const ending = computed(() => endings.all.value.find(({ id }) => id === endingId.value));
  const screen = createScreen({
    asks: () => asks.value,
    waiting: () => waiting.value,
    ending: () => ending.value,
    isRunning,
    isCovered: () => opened.current.value !== undefined,
  });
  const { shown } = screen;
  let firstWelcome: { build: string } | undefined;
  let takingBack: string | undefined;

  const find = (id: string | undefined): PageAsk | undefined => asks.value.find((ask) => ask.snapshot.id === id);

  function showNext(): void {
    const requested = find(reviewRequests.last.value?.ask);
    if (requested) {
      reviewRequests.forget();
      screen.unlessTyping(() => choose(requested));
    }
    const start = opening.settle({ asks: asks.value, waiting: waiting.value, endings: endings.all.value });
    if (start?.ending) endingId.value = start.ending.id;
    if (hasSettled.value) screen.fill(isOneAsk ? asks.value[0] : start?.ask);
  }

  function finish(agent: string, reported: ReportedEnding): void {
    const ask = find(reported.id);
    const isOverruled = reported.tooLate && endings.all.value.some(({ id, byYou }) => id === reported.id && byYou);
    const recorded = endings.record(agent, reported, ask);
    if (isOverruled && (shown.value || endingId.value !== reported.id)) news.value = reported.id;
    if (!ask) return;
    const { status, by, held, continued } = reported;
    asks.value = asks.value.filter((other) => other !== ask);
    if (ask === shown.value) {
      const successor = screen.clear(held === true || continued === true);
      if (successor) ask.passOn(successor);
      endingId.value = reported.id;
    } else if (status !== "answered" && !by && !continued && isKept(recorded)) news.value = reported.id;
  }

  /** An ask that ends under the user's fingers stays until they pause. Its edits meanwhile go to its Unsent. */
  function hearEnding(agent: string, reported: ReportedEnding): void {
    const ask = find(reported.id);
    if (ask && isThisTab(reported.by)) screen.typedAt = 0;
    if (ask && ask === shown.value && ask.sending.value === "idle") {
      ask.ended(reported);
      screen.whenQuiet(() => finish(agent, reported));
    } else finish(agent, reported);
  }

  /** Nobody has said how this ask ended. */
  const unknownEnding = ({ agent, askedAt, snapshot: { id, title, wait } }: PageAsk): ReportedEnding => ({
    id,
    title,
    askedAt,
    wait,
    isStored: wait ? false : undefined,
    info: agents.value[agent],
  });

  /** A wait goes with its agent, unless it can be answered late. For that it must be stored, and so be written in. */
  function dropWaitsOfGoneAgents(): void {
    const lasts = ({ snapshot, steps }: PageAsk): boolean =>
      snapshot.lateRoute !== undefined && isWrittenIn(steps.questions, steps);
    const isOver = (ask: PageAsk): boolean => ask.snapshot.wait !== undefined && !lasts(ask) && !isRunning(ask.agent);
    for (const ask of asks.value.filter(isOver)) hearEnding(ask.agent, unknownEnding(ask));
  }

  function closeEarlier(): void {
    opened.close();
    showNext();
  }

  function choose(ask: PageAsk): void {
    if (!asks.value.includes(ask) || ask === shown.value) return;
    opened.close();
    screen.choose(ask);
    endingId.value = undefined;
  }

  function takeAsk(agent: string, snapshot: AskSnapshot, holder: Holder): void {
    const moved = asks.value.find(
      (ask) => holder === "agent" && ask.snapshot.id === snapshot.id && ask.agent !== agent,
    );
    // A session that two processes had open can resume under the other's id. The outbox carries the edits over.
    moved?.dispose();
    if (moved) asks.value = asks.value.filter((ask) => ask !== moved);
    const known = find(snapshot.id);
    const ask = known ?? createPageAsk(agent, snapshot, (message) => connection.send(agent, message));
    if (!known) asks.value = [...asks.value, ask].sort((a, b) => a.askedAt - b.askedAt);
    if (moved && moved === shown.value) shown.value = ask;
    if (ask === shown.value) screen.stay();
    // An ask that opens again takes the place of its own ending.
    const returns = takingBack === snapshot.id || (!shown.value && endingId.value === snapshot.id);
    endings.forget(snapshot.id);
    ask.catchUp(snapshot, holder);
    if (takingBack === snapshot.id || opened.current.value?.id === snapshot.id) choose(ask);
    else if (returns) screen.fill(ask);
    if (returns) takingBack = undefined;
    if (!known && isJustStarted(snapshot)) screen.unlessTyping(() => choose(ask));
  }

  function fromAgent(agent: string, message: AgentMessage): void {
    if (message.type === "agent" || message.type === "stored")
      agents.value = { ...agents.value, [agent]: message.info };
    switch (message.type) {
      case "agent":
        if (!isRunning(agent)) running.value = [...running.value, agent];
        for (const ask of waiting.value)
          if (ask.agent === agent && !message.open.includes(ask.snapshot.id)) hearEnding(agent, unknownEnding(ask));
        if (message.open.length === 0) opening.heard(agent);
        break;
      case "ask":
        opening.heard(agent);
        takeAsk(agent, message.ask, "agent");
        break;
      case "stored":
        takeAsk(agent, message.ask, message.suspended ? "suspended agent" : "nobody");
        break;
      case "ended":
        hearEnding(agent, message.ended);
        break;
      case "cleared": {
        const ask = find(message.ask);
        if (ask) finish(agent, unknownEnding(ask));
        endings.forget(message.ask);
        removeFromOutbox(message.ask);
        if (opened.current.value?.id === message.ask) opened.close();
        break;
      }
      case "read":
        endings.record(agent, message.ended, undefined);
        opened.arrived(message.snapshot);
        break;
      case "missing": {
        const dismissed = find(message.ask);
        if (dismissed) finish(agent, { ...unknownEnding(dismissed), by: connection.page });
        opened.missing(message.ask);
        break;
      }
      case "prose": {
        const isOffScreen = shown.value || endingId.value !== message.ask;
        if (isOffScreen && hasSettled.value && !prose.value[message.ask]) news.value = message.ask;
        prose.value = { ...prose.value, [message.ask]: message.text };
        break;
      }
      case "review":
        reviewRequests.receive(message);
        break;
      case "saving":
        saveProblems.value = { ...saveProblems.value, [agent]: message.problem };
        break;
      default:
        if (message.type === "saved") {
          removeFromOutbox(message.ask, message.revisions);
          endings.saved(message.ask, message.revisions);
        }
        find(message.ask)?.take(message);
        if (message.type === "texts" && opened.current.value?.id === message.ask)
          opened.current.value.ask?.take(message);
    }
  }

  function receive(message: ServerMessage): void {
    if (message.type === "welcome") {
      running.value = message.agents;
      reviewRequests.lost();
      listsAll.value = message.all;
      earlier.reconnected();
      opened.askAgain();
      dropWaitsOfGoneAgents();
      saveProblems.value = {};
      if (firstWelcome && firstWelcome.build !== message.build) outdated();
      if (firstWelcome) return;
      firstWelcome = message;
      opening.begin(message.agents, message.own);
    } else if (message.type === "gone") {
      reviewRequests.lost(message.agent);
      running.value = running.value.filter((agent) => agent !== message.agent);
      opened.askAgain();
      for (const ask of asks.value) if (ask.agent === message.agent) ask.agentGone();
      dropWaitsOfGoneAgents();
    } else if (message.type === "earlier") earlier.fetched(message.request, message.before);
    else fromAgent(message.agent, message);
    // The asks from the store come before the welcome.
    if (firstWelcome) showNext();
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

  return {
    connection,
    agents,
    running,
    asks,
    waiting,
    needed,
    saveProblems,
    hasSettled,
    listsAll,
    prose,
    news,
    shown,
    screen,
    ending,
    endings,
    reviewRequests,
    earlier,
    opened: opened.current,
    openEarlier: ({ agent, id }) =>
      batch(() => {
        screen.setAside();
        opened.open(agent, id);
        if (news.value === id) news.value = undefined;
      }),
    closeEarlier: () => batch(closeEarlier),
    choose,
    dismiss: (ask) => connection.send(ask.agent, { type: "dismiss", ask: ask.snapshot.id }),
    clear(cleared) {
      endings.clear(cleared);
      // The store says when one of its asks is gone. Nobody does for an ending that only this tab had.
      if (!cleared.key && opened.current.value?.id === cleared.id) batch(closeEarlier);
    },
    takeBack({ agent, id }) {
      if (connection.send(agent, { type: "takeBack", ask: id })) takingBack = id;
    },
  };
}
