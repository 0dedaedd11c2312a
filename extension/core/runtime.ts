import { setTimeout as delay } from "node:timers/promises";
import { type Ask, createAsk } from "../../shared/ask/ask.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { Outcome } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { withFileText } from "./file.ts";
import { createHerdrStatus } from "./herdr/status.ts";
import type { Host } from "./host.ts";
import { onDemand } from "./load.ts";
import type { PageSurface } from "./page/surface.ts";
import { createQueue } from "./queue.ts";
import { createSecretFiles } from "./secrets.ts";
import { loadSettings, type Settings } from "./settings.ts";

/** Runs one agent's asks, one at a time, on every surface. */
export interface Runtime {
  /** Rejects only if the ask's file cannot be read, or no surface can show the ask. */
  ask(questionnaire: Questionnaire, host: Host, signal?: AbortSignal): Promise<Outcome>;
  /** The same, with each secret written to a file for the model. */
  askForModel: Runtime["ask"];
  /** The model has begun to write a call, so load the code and start the server now. */
  expect(host: Host): Promise<void>;
  /** Lets go of a server that was started for a call that never came. */
  turnEnded(): void;
  shutdown(): Promise<void>;
}

/** The longest that cleaning up in Herdr may delay the agent's exit. A GUI tab that takes longer still closes. */
const SHUTDOWN_MS = 3000;

/** Loaded apart from the rest, so that the host's own question never waits for it. */
const loadPageSurface = onDemand(() => import("./page/surface.ts"));

/** `folder` is Pi's agent folder, which holds the settings and our private files for every host. */
export function createRuntime(folder: string): Runtime {
  const queue = createQueue();
  const herdr = createHerdrStatus();
  const secrets = createSecretFiles(folder);
  const warned = new Set<string>();
  let active: Ask | undefined;
  let page: PageSurface | undefined;
  let turns = 0;
  let stopped = false;

  async function loadPage(): Promise<PageSurface | undefined> {
    const { createPageSurface } = await loadPageSurface();
    if (stopped) return undefined;
    page ??= createPageSurface(folder);
    return page;
  }

  function warnOnce(host: Host, message: string): void {
    if (!warned.has(message)) host.warn(message);
    warned.add(message);
  }

  function begin(questionnaire: Questionnaire, host: Host, settings: Settings): Ask {
    const review = settings.review === "always" || (settings.review === "batch" && questionnaire.questions.length > 1);
    const timeout = settings.timeouts ? questionnaire.timeout : undefined;
    void secrets.sweep();
    return createAsk({ ...questionnaire, timeout }, { review, ...host.history(questionnaire) });
  }

  async function show(ask: Ask, host: Host, settings: Settings): Promise<Outcome> {
    const presented = host.present(ask, settings).catch((error: unknown) => {
      if (!page?.isConnected()) throw new Error(`The question could not be shown: ${describeError(error)}`);
      host.warn(`The terminal cannot ask (${describeError(error)}). Answer on the page.`);
    });
    void herdr.follow(ask, host).then((herdrAlerts) => {
      if (settings.bell && host.inTerminal && !herdrAlerts && !ask.signal.aborted) process.stdout.write("\x07");
    });
    const noPage = (error: unknown): void =>
      warnOnce(host, `No page, so answer in the terminal: ${describeError(error)}.`);
    if (settings.page)
      loadPage()
        .then((surface) => surface?.show(ask, host, settings, noPage))
        .catch(noPage);
    // A host can leave a closed dialog's promise pending forever, so the outcome never waits for `present`.
    return Promise.race([ask.outcome, presented.then(() => ask.outcome)]);
  }

  const ask: Runtime["ask"] = async (given, host, signal) => {
    const outcome = await queue.run(async (): Promise<Outcome | undefined> => {
      const { settings, warnings } = await loadSettings(folder);
      if (!host.canAsk(settings)) return { status: "unavailable", drafts: [] };
      const questionnaire = await withFileText(given, host.session.cwd);
      if (stopped || signal?.aborted) return undefined;
      const current = begin(questionnaire, host, settings);
      active = current;
      signal?.addEventListener("abort", current.abort);
      try {
        for (const warning of warnings) warnOnce(host, describeError(warning));
        return await show(current, host, settings);
      } finally {
        signal?.removeEventListener("abort", current.abort);
        current.abort();
        active = undefined;
      }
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
    turnEnded() {
      turns++;
      page?.turnEnded();
    },
    async shutdown() {
      stopped = true;
      active?.abort();
      secrets.removeAll();
      const timer = new AbortController();
      const cleanUp = Promise.allSettled([page?.close(), herdr.flushed()]);
      await Promise.race([cleanUp, delay(SHUTDOWN_MS, undefined, { signal: timer.signal })]);
      timer.abort();
    },
  };
}
