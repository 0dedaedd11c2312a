import { type Address, createClient, type Hold } from "../../../server/client/client.ts";
import type { PageLink } from "../../../shared/ask/ask.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { herdrPane } from "../herdr/environment.ts";
import { goToPane } from "../herdr/gui.ts";
import { labelsOf } from "../herdr/pane.ts";
import type { Host } from "../host.ts";
import type { Settings } from "../settings.ts";
import type { AgentStore } from "../store/agent-store.ts";
import type { KeptAsk } from "../store/keep.ts";
import { agentInfoOf } from "./agent-info.ts";
import { forwardCommand, overSsh } from "./browser.ts";
import { type Links, linksOf, NO_REPLY, REPLY_MS } from "./links.ts";
import { createOpener } from "./opener.ts";
import { createPages } from "./pages.ts";

interface Showing {
  /** Called once the ask has its link, with whether a tab is connected or was opened. */
  settled(reached: boolean): void;
  failed(error: unknown): void;
}

export interface PageSurface {
  /** Has the server ready while the model writes its call, until `turnEnded`. */
  expect(host: Host, settings: Settings): void;
  turnEnded(): void;
  /** Puts the ask on the page, and gives it its link once there is a server. */
  show(kept: KeptAsk, host: Host, settings: Settings, showing: Showing): void;
  /** Lists the agent as waiting in its terminal until `closed`, whenever a server runs. It starts none. */
  showDialog(title: string, host: Host, settings: Settings, closed: AbortSignal): void;
  /** Shows the model's answer to the last ask's Reply instead. */
  showProse(text: string): void;
  /** The link, for a user who asks for it. It starts the server if need be. */
  link(host: Host, settings: Settings): Promise<PageLink>;
  /** Whether a tab would show this agent's ask. It starts no server. */
  hasTab(host: Host, settings: Settings): Promise<boolean>;
  /** Tells the open tabs that a stored ask's ending has changed. For a surface that has yet to reach the server. */
  correctEnding(id: string, host: Host, settings: Settings): Promise<void>;
  isConnected(): boolean;
  close(): Promise<unknown>;
}

/** Why the agent needs the server. Of several reasons, the first in this list is the one that the client holds. */
const REASONS = ["ask", "link", "look", "call", "dialog"] as const;
type Reason = (typeof REASONS)[number];

export function createPageSurface(folder: string, store: AgentStore): PageSurface {
  const pages = createPages(store);
  const client = createClient(pages);
  const opener = createOpener(pages);
  const holds = new Map<Reason, Hold>();
  const told = new Set<string>();
  let held: Hold | undefined;
  /** A user who asks for the link again, while the server starts, waits for the same one. */
  let linking: Promise<PageLink> | undefined;

  function holdFirst(): void {
    const first = REASONS.map((reason) => holds.get(reason)).find(Boolean);
    if (first === held) return;
    held = first;
    if (first) client.hold(first);
    else client.release();
  }

  function hold(reason: Reason, host: Host, { port, linger, url, inbox }: Settings, more: Partial<Hold> = {}): void {
    // The session identifies the agent, so that its links still work after a resume.
    const session = host.session.id;
    const owner = inbox ? undefined : session;
    pages.identify(session);
    // By default a failure is not reported. It happens again for the next ask, which reports it.
    holds.set(reason, { folder, port, linger, url, session, owner, starts: true, reached() {}, failed() {}, ...more });
    holdFirst();
  }

  function release(reason: Reason): void {
    holds.delete(reason);
    holdFirst();
  }

  /** Names the agent's pane in Herdr, and gives the function that brings it to the front. */
  function findPane(): () => void {
    const pane = herdrPane();
    if (pane) void labelsOf(pane).then((labels) => labels && pages.setPane(labels));
    return () => void (pane && goToPane(pane).catch(() => {}));
  }

  function linksFor(address: Address, host: Host, settings: Settings): Links {
    // Outside a terminal the link goes to another program, which must not see other agents' asks.
    const all = host.inTerminal && settings.inbox;
    const links = linksOf(address, settings, all, host.pageOnly || host.ownDialog ? settings.inbox : all);
    for (const notice of links.notices) if (!told.has(notice) && told.add(notice)) host.warn(notice);
    return links;
  }

  function notOpened(host: Host, error: unknown): boolean {
    host.warn(`The page could not be opened, so use its link: ${describeError(error)}`);
    return false;
  }

  function pageLink(links: Links, port: number, host: Host, settings: Settings): PageLink {
    const open = (): Promise<boolean> => opener.openNow(links, settings).catch((error) => notOpened(host, error));
    return { url: links.shown, forward: forwardCommand(port), overSsh: overSsh() && !links.forwarded, open };
  }

  /** Holds the server for as long as `use` takes. The timer also keeps the process alive, which the socket does not. */
  async function withServer<T>(
    reason: Reason,
    host: Host,
    settings: Settings,
    use: (address: Address) => T,
  ): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    try {
      const address = await new Promise<Address>((reached, failed) => {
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
      release(reason);
    }
  }

  const isConnected = (): boolean => pages.connected().length > 0;

  return {
    expect: (host, settings) => hold("call", host, settings),
    turnEnded: () => release("call"),
    show(kept, host, settings, { settled, failed }) {
      const { ask } = kept;
      if (ask.signal.aborted) return;
      pages.show(kept, { cwd: host.session.cwd, noImages: host.whyNoImages(), focus: findPane() });
      ask.subscribe((event) => {
        if (event.type !== "ended") return;
        holds.delete("call");
        release("ask");
        if (!event.outcome.superseded) opener.closeTab().catch(() => {});
      });
      function reached(address: Address): void {
        const links = linksFor(address, host, settings);
        if (links.shown === ask.link?.url) return;
        ask.setLink(pageLink(links, address.port, host, settings));
        const inBrowser = host.pageOnly === "attended" && settings.open === "pane";
        void opener
          .openIfNeeded(links, inBrowser ? { ...settings, open: "browser" } : settings, ask.signal, address.tabReturns)
          .catch((error) => notOpened(host, error))
          .then(settled);
      }
      hold("ask", host, settings, { ask: ask.id, reached, failed });
    },
    showDialog(title, host, settings, closed) {
      if (closed.aborted) return;
      pages.setDialog({ title, info: agentInfoOf(host), focus: findPane() });
      hold("dialog", host, settings, { starts: false });
      closed.addEventListener("abort", () => {
        pages.setDialog(undefined);
        release("dialog");
      });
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
    hasTab: (host, settings) => withServer("look", host, settings, isConnected).catch(() => false),
    async correctEnding(id, host, settings) {
      pages.addEnded(id);
      // Without a server there is no tab, and the next one reads the store.
      await withServer("look", host, settings, isConnected).catch(() => {});
    },
    isConnected,
    close: () => Promise.all([opener.closeTab(), client.close()]),
  };
}
