// Shows one agent's asks wherever the user may be: in the host's terminal, on the page, in Herdr and in a notification.
import type { AgentAsks } from "../../server/store/asks.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { ReviewSubject } from "../../shared/ask/started.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import type { Surfaces } from "./asking.ts";
import { createHerdrStatus } from "./herdr/status.ts";
import type { Host, PageStatus } from "./host.ts";
import { onDemand } from "./load.ts";
import type { PageSurface } from "./page/surface.ts";
import type { Settings } from "./settings.ts";

interface Agent {
  privateFolder: string;
  asks: AgentAsks;
  /** Fires when the agent shuts down. */
  stopped: AbortSignal;
  /** Gives at most one warning about each topic, which is the message itself unless one is named. */
  warnOnce(host: Pick<Host, "warn">, message: string, topic?: string): void;
  /** Opens a review that the user has started in the tab. */
  startReview(subject: ReviewSubject, host: Host): Promise<AskLife>;
}

export interface AgentSurfaces extends Surfaces {
  readonly status: Omit<PageStatus, "reached">;
  /** Undefined if the settings turn the page off, or the agent has shut down. */
  loadPage(settings: Settings): Promise<PageSurface | undefined>;
  /** Undefined until something has needed the page. */
  loadedPage(): PageSurface | undefined;
  /** Leaves the server, and clears what Herdr shows. Never rejects. */
  close(): Promise<unknown>;
}

/** Loaded apart from the rest, so that the host's own question never waits for it. */
const loadPageSurface = onDemand(() => import("./page/surface.ts"));
const loadNotifier = onDemand(() => import("./notify/notifier.ts"));

export function createSurfaces({ privateFolder, asks, stopped, warnOnce, startReview }: Agent): AgentSurfaces {
  const herdr = createHerdrStatus();
  /** The asks that will be notified if the user stays away. A repeated call does not start their time again. */
  const watched = new WeakSet<AskLife>();
  let page: PageSurface | undefined;
  const pageStatus = { isConnected: () => page?.isConnected() === true, expectsTab: () => page?.expectsTab() === true };

  async function loadPage(settings: Settings): Promise<PageSurface | undefined> {
    if (!settings.page) return undefined;
    const { createPageSurface } = await loadPageSurface();
    if (stopped.aborted) return undefined;
    page ??= createPageSurface(privateFolder, asks, startReview);
    return page;
  }

  function showOnPage(ask: AskLife, host: Host, settings: Settings, opensPage: boolean): PageStatus {
    const reached = new Promise<boolean>((settled) => {
      function failed(error: unknown): void {
        const hasTerminal = host.asksIn === "terminal" || host.asksIn === "client";
        if (!host.wait)
          warnOnce(host, `No page${hasTerminal ? ", so answer in the terminal" : ""}: ${describeError(error)}.`);
        settled(false);
      }
      loadPage(settings)
        .then((surface) =>
          surface ? surface.show(ask, { host, settings, opensPage, settled, failed }) : settled(false),
        )
        .catch(failed);
    });
    return { reached, ...pageStatus };
  }

  function notifyIfAway(ask: AskLife, host: Host, settings: Settings): void {
    const { notify: target, notifyAfter, url } = settings;
    if (!target || isIdle(ask.stored.state) || ask.stored.state.notified || watched.has(ask)) return;
    watched.add(ask);
    async function link(): Promise<string | undefined> {
      const surface = url ? await loadPage(settings) : undefined;
      return ask.signal.aborted ? undefined : surface?.linkToOne(ask, host, settings);
    }
    const notifying = { target, afterMs: notifyAfter * 1000, privateFolder, link, stopped };
    loadNotifier()
      .then(({ notifyWhenAway }) => notifyWhenAway(ask, notifying))
      .catch((error: unknown) => warnOnce({ warn: host.warnOnReturn ?? host.warn }, describeError(error), "notify"));
  }

  return {
    showOnPage(ask, host, settings, opensPage) {
      showOnPage(ask, host, settings, opensPage);
      if (!ask.stored.state.wait) host.list?.(ask, settings);
      // Only an ask that never had a call needs this. The others were watched during their call, or are the user's own.
      if (ask.wentOn?.why === "pending" && opensPage) notifyIfAway(ask, host, settings);
    },
    showWaiting(ask, host, settings, { ended: callEnded }) {
      const status = showOnPage(ask, host, settings, true);
      notifyIfAway(ask, host, settings);
      const agent = host.name.toLowerCase();
      const blockPane = (): Promise<boolean> => herdr.block(agent, callEnded);
      const presented = host.present(ask, { settings, page: status, callEnded, blockPane });
      if (!host.wait) herdr.showInSidebar(ask, agent, callEnded);
      return presented.catch((error: unknown) => {
        if (!status.isConnected()) throw new Error(`The question could not be shown: ${describeError(error)}`);
        host.warn(`The terminal cannot ask (${describeError(error)}). Answer on the page.`);
      });
    },
    unreadable: (host, error) => warnOnce(host, `Earlier drafts cannot be restored: ${describeError(error)}.`, "read"),
    status: pageStatus,
    loadPage,
    loadedPage: () => page,
    close: () => Promise.allSettled([page?.close(), herdr.flushed()]),
  };
}
