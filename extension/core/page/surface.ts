import { type Address, createClient, type Hold } from "../../../server/client/client.ts";
import type { AgentAsks } from "../../../server/store/asks.ts";
import type { AskLife } from "../../../server/store/life.ts";
import type { PageLink } from "../../../shared/ask/ask.ts";
import { isStartedByUser, type ReviewSubject } from "../../../shared/ask/started.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { herdrPane } from "../herdr/environment.ts";
import { goToPane } from "../herdr/gui.ts";
import { labelsOf } from "../herdr/pane.ts";
import type { Host } from "../host.ts";
import type { Settings } from "../settings.ts";
import { forwardCommand, overSsh } from "./browser.ts";
import { type Links, linksOf, NO_REPLY, REPLY_MS } from "./links.ts";
import { createOneAskLinks } from "./one-ask-links.ts";
import { createOpener } from "./opener.ts";
import { createPages } from "./pages.ts";

interface Showing {
  host: Host;
  settings: Settings;
  /** Whether a pane or a browser may open for the ask, as the settings say. */
  opensPage: boolean;
  /** Called once the ask has its link, with whether a tab is connected or was opened. */
  settled(reached: boolean): void;
  failed(error: unknown): void;
}

export interface PageSurface {
  /** Has the server ready while the model writes its call, until `turnEnded`. */
  expect(host: Host, settings: Settings): void;
  turnEnded(): void;
  /** Puts a held ask on the page, and gives it its link once there is a server. A wait starts none, and has no link. */
  show(ask: AskLife, showing: Showing): void;
  /** Shows the model's answer to an ask's Reply instead. */
  showProse(ask: string, text: string): void;
  /** The link, for a user who asks for it. It starts the server if need be. */
  link(host: Host, settings: Settings): Promise<PageLink>;
  /** A link through `url` that opens only this ask, for a notification. It keeps a server up until the ask ends. */
  linkToOne(ask: AskLife, host: Host, settings: Settings): Promise<string | undefined>;
  /** Whether a tab would show this agent's ask. It starts no server. */
  hasTab(host: Host, settings: Settings): Promise<boolean>;
  isConnected(): boolean;
  expectsTab(): boolean;
  close(): Promise<unknown>;
}

const CLOSED = "the agent is exiting";

/** Why the agent needs the server. Of several reasons, the first in this list is the one that the client holds. */
const REASONS = ["ask", "link", "look", "notified", "call", "wait"] as const;
type Reason = (typeof REASONS)[number];

export function createPageSurface(
  folder: string,
  asks: AgentAsks,
  startReview: (subject: ReviewSubject, host: Host) => Promise<AskLife>,
): PageSurface {
  const pane = herdrPane();
  const waitingForServer = new Set<() => void>();
  let isClosed = false;
  const pages = createPages(asks, {
    focus: () => void (pane && goToPane(pane).catch(() => {})),
    async review(changes) {
      if (!forReview) throw new Error("This agent cannot be sent a review.");
      return startReview({ changes }, forReview());
    },
  });
  const client = createClient(pages, (count) => {
    if (count === others) return;
    others = count;
    for (const ask of showings.keys()) ask.othersChanged();
  });
  const opener = createOpener(pages);
  const oneAskLinks = createOneAskLinks(() => release("notified"));
  const holds = new Map<Reason, Hold>();
  /** The held asks that are on the page. */
  const showings = new Map<AskLife, Showing & { url?: string }>();
  const told = new Set<string>();
  let held: Hold | undefined;
  /** How many other agents need the user. */
  let others = 0;
  let forReview: Host["forReview"];
  /** A user who asks for the link again, while the server starts, waits for the same one. */
  let linking: Promise<PageLink> | undefined;

  /** A link that was asked for still waits for the server when an ask becomes the first reason. */
  const forEveryHold: Pick<Hold, "reached" | "failed"> = {
    reached(address) {
      for (const { reached } of [...holds.values()]) reached(address);
    },
    failed(error) {
      for (const { failed } of [...holds.values()]) failed(error);
    },
  };

  function holdFirst(): void {
    const first = REASONS.map((reason) => holds.get(reason)).find(Boolean);
    if (first === held) return;
    held = first;
    if (first) client.hold({ ...first, ...forEveryHold });
    else client.release();
  }

  function hold(reason: Reason, host: Host, { port, linger, url, inbox }: Settings, more: Partial<Hold> = {}): void {
    // The session identifies the agent, so that its links still work after a resume.
    const session = host.session.id;
    const owner = inbox ? undefined : session;
    pages.identify(session);
    forReview = host.forReview ?? forReview;
    function reached(address: Address): void {
      oneAskLinks.register(address);
      more.reached?.(address);
    }
    // By default a failure is not reported. It happens again for the next ask, which reports it.
    const defaults = { starts: true, killedAsTree: host.killedAsTree, failed() {} };
    holds.set(reason, { folder, port, linger, url, session, owner, ...defaults, ...more, reached });
    holdFirst();
  }

  function release(reason: Reason): void {
    holds.delete(reason);
    holdFirst();
  }

  function namePane(): void {
    if (pane) void labelsOf(pane).then((labels) => labels && pages.setPane(labels));
  }

  function linksFor(address: Address, host: Host, settings: Settings): Links {
    // Outside a terminal the link that is shown goes to another program, which must not see other agents' asks.
    const all = settings.inbox && host.asksIn === "terminal";
    const links = linksOf(address, settings, all, settings.inbox && host.asksIn !== "client");
    for (const notice of links.notices) if (!told.has(notice) && told.add(notice)) host.warn(notice);
    return links;
  }

  function notOpened(host: Host, error: unknown): boolean {
    host.warn(`The page could not be opened, so use its link: ${describeError(error)}`);
    return false;
  }

  function pageLink(links: Links, port: number, host: Host, settings: Settings): PageLink {
    const open = (): Promise<boolean> => opener.openNow(links, settings).catch((error) => notOpened(host, error));
    const othersWaiting = (): number => others;
    return {
      url: links.shown,
      forward: forwardCommand(port),
      overSsh: overSsh() && !links.forwarded,
      open,
      othersWaiting,
    };
  }

  /** Holds the server for as long as `use` takes. The timer also keeps the process alive, which the socket does not. */
  async function withServer<T>(
    reason: Reason,
    host: Host,
    settings: Settings,
    use: (address: Address) => T,
  ): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    let giveUp = (): void => {};
    try {
      const address = await new Promise<Address>((reached, failed) => {
        // A closed client never answers, and the timer would keep the process from exiting.
        if (isClosed) return failed(new Error(CLOSED));
        giveUp = () => failed(new Error(CLOSED));
        waitingForServer.add(giveUp);
        timer = setTimeout(() => failed(new Error(NO_REPLY)), REPLY_MS);
        hold(reason, host, settings, {
          starts: reason !== "look",
          reached,
          failed,
          absent: () => failed(new Error("no server")),
        });
      });
      return use(address);
    } finally {
      clearTimeout(timer);
      waitingForServer.delete(giveUp);
      release(reason);
    }
  }

  /** Runs when the server has been reached, and again if it had to be replaced. */
  function giveLinks(address: Address): void {
    for (const [ask, showing] of showings) {
      const { host, settings, opensPage, settled } = showing;
      const links = linksFor(address, host, settings);
      if (links.shown === showing.url) continue;
      showing.url = links.shown;
      if (links.shown !== ask.link?.url) ask.setLink(pageLink(links, address.port, host, settings));
      if (!opensPage) continue;
      const inBrowser = host.asksIn === "page" && settings.open === "pane";
      void opener
        .openIfNeeded(links, inBrowser ? { ...settings, open: "browser" } : settings, ask.signal, address.tabReturns)
        .catch((error) => notOpened(host, error))
        .then(settled);
    }
  }

  function sayIfUserIsNeeded(): void {
    client.setNeedsUser(asks.held().some((ask) => !ask.signal.aborted && !isStartedByUser(ask.wentOn)));
  }

  asks.subscribe((changed, event) => {
    sayIfUserIsNeeded();
    if (!asks.held().some(({ stored }) => stored.state.wait)) release("wait");
    const held = asks.held().filter(({ stored }) => !stored.state.wait);
    const wasShown = showings.has(changed);
    for (const ask of showings.keys()) if (!held.includes(ask)) showings.delete(ask);
    if (!wasShown) return;
    if (event.type === "ended") holds.delete("call");
    if (held.length === 0) release("ask");
    // After a held send, the next round opens in the same pane.
    const isLast = event.type === "ended" && !event.outcome.superseded && held.every(({ signal }) => signal.aborted);
    if (isLast) opener.closeTab().catch(() => {});
  });

  const isConnected = (): boolean => pages.connected().length > 0;
  const hasTab: PageSurface["hasTab"] = (host, settings) =>
    withServer("look", host, settings, isConnected).catch(() => false);

  return {
    expect: (host, settings) => hold("call", host, settings),
    turnEnded: () => release("call"),
    show(ask, showing) {
      const { host, settings, opensPage } = showing;
      if (!asks.held().includes(ask)) {
        // An answer that an earlier process left can be handed over before this runs. Tabs hear of it once they join.
        if (!opensPage && !host.wait) void hasTab(host, settings);
        return;
      }
      pages.identify(host.session.id);
      if (!ask.signal.aborted) pages.show(ask, host.session.cwd, host.whyNoImages());
      namePane();
      sayIfUserIsNeeded();
      if (ask.stored.state.wait) {
        hold("wait", host, settings, { starts: false });
        showing.settled(false);
        return;
      }
      showings.set(ask, showing);
      hold("ask", host, settings, { ask: ask.id, reached: giveLinks, failed: showing.failed });
    },
    showProse: pages.setProse,
    link(host, settings) {
      linking ??= withServer("link", host, settings, (address) => {
        address.invite();
        return pageLink(linksFor(address, host, settings), address.port, host, settings);
      }).finally(() => {
        linking = undefined;
      });
      return linking;
    },
    linkToOne(ask, host, settings) {
      const link = oneAskLinks.add(ask, settings);
      // This makes the client report again, even if its hold stays the same, and the link is registered then.
      held = undefined;
      hold("notified", host, settings);
      return link;
    },
    hasTab,
    isConnected,
    expectsTab: client.expectsTab,
    close() {
      isClosed = true;
      for (const giveUp of waitingForServer) giveUp();
      return Promise.all([opener.closeTab(), client.close()]);
    },
  };
}
