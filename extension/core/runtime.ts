// What a host calls. It joins the settings, the store, the page and Herdr for one agent.

import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createAgentStore } from "../../server/store/agent-store.ts";
import { type AgentAsks, createAgentAsks } from "../../server/store/asks.ts";
import { createFileStore } from "../../server/store/files.ts";
import type { AskLife } from "../../server/store/life.ts";
import { sweepStore } from "../../server/store/retention.ts";
import { isUnwrittenWait } from "../../server/store/waits.ts";
import type { PageLink } from "../../shared/ask/ask.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { questionnaireFor, type ReviewSubject } from "../../shared/ask/started.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createAsking } from "./asking.ts";
import type { Host, LateAnswer, PageStatus } from "./host.ts";
import { loadInTurns } from "./load.ts";
import { createQueue } from "./queue.ts";
import { quietly } from "./quietly.ts";
import { createSecretFiles } from "./secrets.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { createSurfaces } from "./surfaces.ts";
import { createWaits, type Waits } from "./waits.ts";

export interface Runtime extends Waits {
  /**
   * Makes a call, and waits for its outcome. Calls wait one after another. Rejects if the ask's file cannot be read,
   * another process waits for the ask, or no surface can show it.
   */
  ask(questionnaire: Questionnaire, host: Host, signal?: AbortSignal): Promise<Outcome>;
  /** The same, with each secret written to a file for the model. */
  askForModel: Runtime["ask"];
  /** Opens an ask without waiting, for a host that delivers late answers. Gives an outcome only if there is one now. */
  post(questionnaire: Questionnaire, host: Host): Promise<Outcome | undefined>;
  /**
   * Opens a review that the user has started, for a host that delivers late answers. Its result goes to the host like
   * one, and a cancel sends nothing. Gives the open ask. Rejects with the reason if the subject cannot be shown.
   */
  startReview(subject: ReviewSubject, host: Host, options?: { opensPage: boolean }): Promise<AskLife>;
  /** Takes over those of the session's asks that an earlier process left open or undelivered. */
  adopt(ids: string[], host: Host): Promise<void>;
  /**
   * For a process that exits at once: takes over the answer that waits in one of the session's asks, if one does. It
   * starts no server, and never gives an answer that another process has taken.
   */
  collect(id: string, host: Host): Promise<LateAnswer | undefined>;
  /** The asks that are open or under way, and every change to them. */
  readonly asks: Pick<AgentAsks, "held" | "subscribe">;
  /** Leaves a sent answer in the store, for another process to deliver. */
  letGo(id: string): void;
  readonly page: Omit<PageStatus, "reached">;
  /** The result of this ask is in the conversation. */
  delivered(id: string, host: Host): Promise<void>;
  /** The result that this ask's call returned never reached the conversation, so it goes as a late answer. */
  undelivered(id: string): void;
  /** Changes an ask, even one that an earlier process opened, and tells the open tabs. It starts no server. */
  settle(id: string, host: Host, change: (ask: AskLife) => void): Promise<void>;
  /** The model has begun to write a call, so load the code and start the server now. */
  expect(host: Host): Promise<void>;
  /** Lets go of a server that was started for a call that never came, and notes what the agent has said meanwhile. */
  turnEnded(): void;
  /** Shows what the agent has said so far beside each ask that it has left open. */
  noteWhatWasSaid(): void;
  /** The model has stopped. The tab shows what it has said since Reply instead, or since it went on without an answer. */
  agentStopped(): void;
  /** The page's link, for a user who asks for it. Rejects with the reason if there is none. */
  link(host: Host): Promise<PageLink>;
  /** Deletes expired asks, and the secret files that killed agents left. Never rejects. */
  cleanUp(): Promise<void>;
  /** An ask that can be answered late stays open for its session. Any other is aborted. */
  shutdown(): Promise<void>;
}

/** The longest that cleaning up in Herdr may delay the agent's exit. A GUI tab that takes longer still closes. */
const SHUTDOWN_MS = 3000;
const SWEEP_MS = 24 * 3600 * 1000;

/** An error about a subject is written for a model, and names the tool's arguments. The user needs only its cause. */
function explainToUser(error: unknown): never {
  const cause = error instanceof Error ? error.cause : undefined;
  throw typeof cause === "string" ? new Error(`The review cannot open: ${cause}`) : error;
}

/** `folder` is Pi's agent folder, which holds the settings and our private files for every host. */
export function createRuntime(folder: string): Runtime {
  const inTurn = createQueue();
  const secrets = createSecretFiles(folder);
  const privateFolder = join(folder, "ask-web");
  const asks = createAgentAsks(createAgentStore(createFileStore(privateFolder), cannotSave));
  const stopped = new AbortController();
  const warned = new Set<string>();
  /** The host of the latest call, which shows the warnings that belong to no call. */
  let latestHost: Host | undefined;
  /** The last ask, if it ended with Reply instead and the tab has yet to get the model's answer. */
  let replied: { id: string; host: Host } | undefined;
  let turns = 0;
  let nextSweep = 0;

  function warnOnce(host: Pick<Host, "warn"> | undefined, message: string, topic = message): void {
    if (!warned.has(topic)) host?.warn(message);
    warned.add(topic);
  }

  function cannotSave(error: unknown): void {
    warnOnce(
      latestHost,
      `Your drafts cannot be saved, and would not survive a crash: ${describeError(error)}`,
      "write",
    );
  }

  async function cleanUp(): Promise<void> {
    nextSweep = Date.now() + SWEEP_MS;
    await Promise.all([secrets.sweep(), sweepStore(privateFolder)]);
  }

  const surfaces = createSurfaces({ privateFolder, asks, stopped: stopped.signal, warnOnce, startReview });
  const { loadPage } = surfaces;
  const asking = createAsking(asks, surfaces, secrets.hide);

  asks.subscribe((ask, event) => {
    if (event.type !== "ended" || ask.stored.state.ended?.continued || ask.stored.state.wait) return;
    replied = latestHost && event.outcome.message !== undefined ? { id: ask.id, host: latestHost } : undefined;
  });

  async function hasUser(host: Host, settings: Settings): Promise<boolean> {
    if (!host.canAsk(settings)) return false;
    if (host.asksIn === "terminal" || host.asksIn === "client") return true;
    if (host.asksIn === "page" || settings.notify) return settings.page;
    return (await (await loadPage(settings))?.hasTab(host, settings)) === true;
  }

  /** Runs `use` with the present settings, if there is a user to ask. */
  async function withUser<T>(host: Host, use: (settings: Settings) => Promise<T>): Promise<T | Outcome> {
    const { settings, warnings } = await loadSettings(folder);
    if (!(await hasUser(host, settings))) return { status: "unavailable", drafts: [] };
    latestHost = host;
    replied = undefined;
    for (const warning of warnings) warnOnce(host, describeError(warning));
    try {
      return await use(settings);
    } finally {
      if (Date.now() > nextSweep && !stopped.signal.aborted) void cleanUp();
    }
  }

  /** Loads the code in later turns, while git runs. A failure shows when the ask needs that code. */
  function loadForReview(host: Host, settings: Settings): void {
    loadInTurns([() => host.preload?.(settings, true), () => loadPage(settings)]).catch(() => {});
  }

  const ask: Runtime["ask"] = async (given, host, signal) => {
    const aborted = signal ? AbortSignal.any([signal, stopped.signal]) : stopped.signal;
    const call = (): Promise<Outcome | undefined> =>
      withUser(host, (settings) => {
        if (given.changes) loadForReview(host, settings);
        return asking.call(given, host, settings, aborted);
      });
    return (await inTurn(call, aborted)) ?? { status: "aborted", drafts: [] };
  };

  async function startReview(subject: ReviewSubject, host: Host, { opensPage = true } = {}): Promise<AskLife> {
    const started = await withUser(host, (settings) => {
      loadForReview(host, settings);
      return asking
        .start(questionnaireFor(subject), host, settings, { opensPage, stopped: stopped.signal })
        .catch(explainToUser);
    });
    if ("status" in started) throw new Error("The settings leave no place to show the review.");
    return started;
  }

  /** Undefined if nobody could be told of a wait. Warnings about the settings are left for the next question. */
  async function settingsForWait(host: Host): Promise<Settings | undefined> {
    const { settings } = await loadSettings(folder);
    latestHost ??= host;
    return settings.page && host.canAsk(settings) ? settings : undefined;
  }

  async function settle(id: string, host: Host, change: (ask: AskLife) => void): Promise<void> {
    const found = asks.find(id);
    if (!found) return;
    change(found);
    if (surfaces.status.isConnected()) return;
    const { settings } = await loadSettings(folder);
    // A tab that joins this agent is told of its last endings. Without a server there is no tab.
    await (await loadPage(settings))?.hasTab(host, settings);
  }

  return {
    ask,
    askForModel: async (questionnaire, host, signal) =>
      secrets.store(questionnaire.questions, await ask(questionnaire, host, signal), (error) => {
        host.warn(`Your secret could not be saved for the agent: ${describeError(error)}`);
      }),
    post: (given, host) => withUser(host, (settings) => asking.post(given, host, settings)),
    startReview,
    async adopt(ids, host) {
      const { settings } = await loadSettings(folder);
      latestHost ??= host;
      for (const id of ids) {
        try {
          if (!stopped.signal.aborted) asking.adopt(id, host, settings);
        } catch (error) {
          surfaces.unreadable(host, error);
        }
      }
    },
    async collect(id, host) {
      const { settings } = await loadSettings(folder);
      try {
        return asking.collect(id, host, settings);
      } catch (error) {
        surfaces.unreadable(host, error);
        return undefined;
      }
    },
    asks,
    letGo: asks.letGo,
    page: surfaces.status,
    settle,
    delivered: (id, host) => settle(id, host, (found) => found.advance({ stage: "delivered" })),
    undelivered: asking.undelivered,
    async expect(host) {
      const turn = turns;
      const { settings } = await loadSettings(folder);
      if (!host.canAsk(settings)) return;
      await loadInTurns([() => host.preload?.(settings), () => loadPage(settings)]);
      const surface = await loadPage(settings);
      if (turn === turns) surface?.expect(host, settings);
    },
    noteWhatWasSaid: asking.noteWhatWasSaid,
    turnEnded() {
      turns++;
      asking.noteWhatWasSaid();
      surfaces.loadedPage()?.turnEnded();
    },
    agentStopped() {
      asking.noteWhatWasSaid();
      // The model cannot have answered a reply that has yet to reach it.
      if (asks.held().some(({ id }) => id === replied?.id)) return;
      const text = replied?.host.saidSince?.(replied.id);
      if (!replied || !text) return;
      surfaces.loadedPage()?.showProse(replied.id, text);
      replied = undefined;
    },
    async link(host) {
      const known = asks.held().find(({ link }) => link)?.link;
      if (known) return known;
      const { settings, warnings } = await loadSettings(folder);
      for (const warning of warnings) warnOnce(host, describeError(warning));
      const surface = await loadPage(settings);
      if (!surface) throw new Error('The setting "page" is false, so there is no tab.');
      return surface.link(host, settings);
    },
    ...createWaits({ asks, asking, secrets, stopped: stopped.signal, settingsFor: settingsForWait }),
    cleanUp,
    async shutdown() {
      for (const held of asks.held())
        if (!held.stored.state.lateRoute || isUnwrittenWait(held.stored)) quietly(held.abort);
      asks.releaseAll();
      stopped.abort();
      secrets.removeAll();
      const timer = new AbortController();
      const closed = surfaces.close();
      await Promise.race([closed, delay(SHUTDOWN_MS, undefined, { signal: timer.signal })]);
      timer.abort();
    },
  };
}
