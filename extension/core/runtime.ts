import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createFileStore } from "../../server/store/files.ts";
import { sweepStore } from "../../server/store/retention.ts";
import { withVerdict } from "../../shared/ask/approval.ts";
import type { Ask, PageLink } from "../../shared/ask/ask.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import type { Outcome } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { openFile } from "./file.ts";
import { type FileVersion, firstVersion } from "./file-version.ts";
import { createHerdrStatus } from "./herdr/status.ts";
import type { Host } from "./host.ts";
import { onDemand } from "./load.ts";
import { agentInfoOf } from "./page/agent-info.ts";
import type { PageSurface } from "./page/surface.ts";
import { createQueue } from "./queue.ts";
import { createSecretFiles } from "./secrets.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { createAgentStore } from "./store/agent-store.ts";
import { type KeptAsk, keepAsk } from "./store/keep.ts";

/** Runs one agent's asks, one at a time, on every surface. */
export interface Runtime {
  /** Rejects if the ask's file cannot be read, another process waits for the ask, or no surface can show it. */
  ask(questionnaire: Questionnaire, host: Host, signal?: AbortSignal): Promise<Outcome>;
  /** The same, with each secret written to a file for the model. */
  askForModel: Runtime["ask"];
  /** The model has begun to write a call, so load the code and start the server now. */
  expect(host: Host): Promise<void>;
  /** Lets go of a server that was started for a call that never came. */
  turnEnded(): void;
  /** The page's link, for a user who asks for it while no ask is shown. Rejects with the reason if there is none. */
  link(host: Host): Promise<PageLink>;
  /** Lists the agent as waiting on another extension's dialog, until `closed`. */
  showDialog(title: string, host: Host, closed: AbortSignal): Promise<void>;
  /** Shows the model's answer to the last ask's Reply instead. */
  showProse(text: string): void;
  /** Deletes expired asks, and the secret files that killed agents left. Never rejects. */
  cleanUp(): Promise<void>;
  shutdown(): Promise<void>;
}

/** The longest that cleaning up in Herdr may delay the agent's exit. A GUI tab that takes longer still closes. */
const SHUTDOWN_MS = 3000;
const SWEEP_MS = 24 * 3600 * 1000;

/** Loaded apart from the rest, so that the host's own question never waits for it. */
const loadPageSurface = onDemand(() => import("./page/surface.ts"));

/** `folder` is Pi's agent folder, which holds the settings and our private files for every host. */
export function createRuntime(folder: string): Runtime {
  const queue = createQueue();
  const herdr = createHerdrStatus();
  const secrets = createSecretFiles(folder);
  const privateFolder = join(folder, "ask-web");
  let cannotSave = (_error: unknown): void => {};
  const store = createAgentStore(createFileStore(privateFolder), (error) => cannotSave(error));
  const warned = new Set<string>();
  let active: Ask | undefined;
  let page: PageSurface | undefined;
  let turns = 0;
  let nextSweep = 0;
  let stopped = false;

  async function cleanUp(): Promise<void> {
    nextSweep = Date.now() + SWEEP_MS;
    await Promise.all([secrets.sweep(), sweepStore(privateFolder)]);
  }

  async function loadPage(): Promise<PageSurface | undefined> {
    const { createPageSurface } = await loadPageSurface();
    if (stopped) return undefined;
    page ??= createPageSurface(privateFolder, store);
    return page;
  }

  function warnOnce(host: Host, message: string, topic = message): void {
    if (!warned.has(topic)) host.warn(message);
    warned.add(topic);
  }

  function begin(given: Questionnaire, host: Host, settings: Settings, version: FileVersion): KeptAsk {
    const review = settings.review === "always" || (settings.review === "batch" && given.questions.length > 1);
    // After a timeout, a secret that the user was about to paste would land in the agent's prompt.
    const timed = settings.timeouts && !given.questions.some((question) => kindOf(question).local);
    const questionnaire = withVerdict({
      ...given,
      fileText: version.file?.text,
      timeout: timed ? given.timeout : undefined,
    });
    const unreadable = (error: unknown): void =>
      warnOnce(host, `Earlier drafts cannot be restored: ${describeError(error)}.`, "read");
    cannotSave = (error) =>
      warnOnce(host, `Your drafts cannot be saved, and would not survive a crash: ${describeError(error)}`, "write");
    const listed = settings.inbox && settings.page;
    const facts = { review, listed, info: agentInfoOf(host), path: version.file?.path };
    return keepAsk(store, { questionnaire, host, unreadable, replaces: version.replaces, ...facts }, version.check);
  }

  async function show(kept: KeptAsk, host: Host, settings: Settings): Promise<Outcome> {
    const { ask } = kept;
    let settled = (_reached: boolean): void => {};
    const reached = new Promise<boolean>((resolve) => {
      settled = resolve;
    });
    const isConnected = (): boolean => page?.isConnected() === true;
    const presented = host.present(ask, settings, { reached, isConnected }).catch((error: unknown) => {
      if (!isConnected()) throw new Error(`The question could not be shown: ${describeError(error)}`);
      host.warn(`The terminal cannot ask (${describeError(error)}). Answer on the page.`);
    });
    void herdr.follow(ask, host).then((herdrAlerts) => {
      if (settings.bell && host.inTerminal && !herdrAlerts && !ask.signal.aborted) process.stdout.write("\x07");
    });
    function noPage(error: unknown): void {
      warnOnce(host, `No page${host.pageOnly ? "" : ", so answer in the terminal"}: ${describeError(error)}.`);
      settled(false);
    }
    if (settings.page)
      loadPage()
        .then((surface) => surface?.show(kept, host, settings, { settled, failed: noPage }))
        .catch(noPage);
    else settled(false);
    // A host can leave a closed dialog's promise pending forever, so the outcome never waits for `present`.
    return Promise.race([ask.outcome, presented.then(() => ask.outcome)]);
  }

  async function hasUser(host: Host, settings: Settings): Promise<boolean> {
    if (!host.canAsk(settings) || (host.pageOnly && !settings.page)) return false;
    return host.pageOnly !== "unattended" || (await (await loadPage())?.hasTab(host, settings)) === true;
  }

  const ask: Runtime["ask"] = async (given, host, signal) => {
    const outcome = await queue.run(async (): Promise<Outcome | undefined> => {
      const { settings, warnings } = await loadSettings(folder);
      if (!(await hasUser(host, settings))) return { status: "unavailable", drafts: [] };
      let version = firstVersion(given.file ? await openFile(given.file, host.session.cwd) : undefined);
      while (!stopped && !signal?.aborted) {
        const kept = begin(given, host, settings, version);
        const current = kept.ask;
        active = current;
        signal?.addEventListener("abort", current.abort);
        try {
          for (const warning of warnings) warnOnce(host, describeError(warning));
          const ended = await show(kept, host, settings);
          if (!ended.superseded) return ended;
          version = version.next(current.id);
        } finally {
          signal?.removeEventListener("abort", current.abort);
          current.abort();
          active = undefined;
          if (Date.now() > nextSweep && !stopped) void cleanUp();
        }
      }
      return undefined;
    }, signal);
    return outcome ?? { status: "aborted", drafts: [] };
  };

  return {
    ask,
    askForModel: async (questionnaire, host, signal) =>
      secrets.store(questionnaire.questions, await ask(questionnaire, host, signal), (error) => {
        host.warn(`Your secret could not be saved for the agent: ${describeError(error)}`);
      }),
    async expect(host) {
      const turn = turns;
      const { settings } = await loadSettings(folder);
      if (!host.canAsk(settings)) return;
      await host.preload?.(settings);
      const surface = settings.page ? await loadPage() : undefined;
      if (turn === turns) surface?.expect(host, settings);
    },
    async link(host) {
      if (active?.link) return active.link;
      const { settings, warnings } = await loadSettings(folder);
      for (const warning of warnings) warnOnce(host, describeError(warning));
      const surface = settings.page ? await loadPage() : undefined;
      if (!surface) throw new Error('The setting "page" is false, so there is no tab.');
      return surface.link(host, settings);
    },
    async showDialog(title, host, closed) {
      const { settings } = await loadSettings(folder);
      if (settings.page && host.canAsk(settings)) (await loadPage())?.showDialog(title, host, settings, closed);
    },
    showProse: (text) => page?.showProse(text),
    cleanUp,
    turnEnded() {
      turns++;
      page?.turnEnded();
    },
    async shutdown() {
      stopped = true;
      active?.abort();
      secrets.removeAll();
      const timer = new AbortController();
      const closed = Promise.allSettled([page?.close(), herdr.flushed()]);
      await Promise.race([closed, delay(SHUTDOWN_MS, undefined, { signal: timer.signal })]);
      timer.abort();
    },
  };
}
