import { setTimeout as delay } from "node:timers/promises";
import { inHerdr } from "../herdr/environment.ts";
import { findGui, type Opened, openPane, tabCloser } from "../herdr/gui.ts";
import type { Settings } from "../settings.ts";
import { openBrowser } from "./browser.ts";
import type { Links } from "./links.ts";
import type { Pages } from "./pages.ts";

/** Brings the page in front of the user, and takes a GUI tab away again. Its calls run in order, and the ask never waits for them. */
export interface Opener {
  /**
   * Opens the page as the settings say, unless one is connected or the ask has `ended` by then. It does so once for an
   * ask, however often its call is repeated. `tabReturns` gives a tab time. True if a page is connected or was opened.
   */
  openIfNeeded(links: Links, settings: Settings, ended: AbortSignal, tabReturns: boolean): Promise<boolean>;
  /** Because the user asked for it. */
  openNow(links: Links, settings: Settings): Promise<boolean>;
  /** Closes the GUI tab that it opened, if any. */
  closeTab(): Promise<void>;
}

/** How long a browser that was told to open counts as on its way, so that quick asks do not open a tab each. */
const ARRIVAL_MS = 5000;
/** How long a tab of the previous server gets to reconnect. A page retries every 2 s, and a browser can delay it. */
const RETURN_MS = 6000;

export function createOpener(pages: Pages): Opener {
  let steps: Promise<unknown> = Promise.resolve();
  let tab: { url: string; close(): Promise<boolean>; earlier: Set<string> } | undefined;
  let expected: { link: string; until: number; earlier: Set<string> } | undefined;
  /** Pages whose tab was closed. Their sockets can outlast it by a moment. */
  const closing = new Set<string>();
  /** The link that was opened for an ask, by the signal of the ask's end. */
  const openedFor = new WeakMap<AbortSignal, string>();

  function inOrder<T>(step: () => Promise<T>): Promise<T> {
    const result = steps.then(step);
    steps = result.catch(() => {});
    return result;
  }

  const arrivals = (earlier: Set<string>): string[] => pages.visitors().filter((id) => !earlier.has(id));

  function hasPage({ shown }: Links): boolean {
    if (pages.connected().some((page) => !closing.has(page.id))) return true;
    return expected?.link === shown && Date.now() < expected.until && arrivals(expected.earlier).length === 0;
  }

  function setTab(next: typeof tab): void {
    // The agent can exit without a shutdown, or before the queued step that closes the tab has run.
    if (tab) process.off("exit", tab.close);
    tab = next;
    if (tab) process.once("exit", tab.close);
  }

  async function closeTab(): Promise<void> {
    if (!tab) return;
    const { close, earlier } = tab;
    setTab(undefined);
    if (!(await close())) return;
    // The first page to arrive after the tab was opened is that tab.
    const [page] = arrivals(earlier);
    if (page) closing.add(page);
  }

  async function openInGui(gui: string, links: Links, asked: boolean): Promise<Opened> {
    // The GUI brings up the tab that has this address. A new tab could not use the same code again.
    if (tab && pages.connected().some(({ id }) => !tab?.earlier.has(id))) return openPane(gui, tab.url, asked);
    await closeTab();
    const url = links.forPane();
    // Ours from now on, since the tab appears before the command returns.
    setTab({ url, close: tabCloser(gui, url), earlier: new Set(pages.visitors()) });
    const opened = await openPane(gui, url, asked);
    if (opened === "failed" || opened === "elsewhere") setTab(undefined);
    return opened;
  }

  async function open(links: Links, settings: Settings, asked: boolean): Promise<boolean> {
    const earlier = new Set(pages.visitors());
    const gui = inHerdr() ? findGui() : undefined;
    const opened = gui ? await openInGui(gui, links, asked) : "failed";
    if (opened === "tab" || opened === "unknown") return true;
    const orBrowser = asked || settings.open === "browser";
    if (opened === "failed" && !(orBrowser && (await openBrowser(links.forBrowser, settings.openCommand))))
      return false;
    expected = { link: links.shown, until: Date.now() + ARRIVAL_MS, earlier };
    return true;
  }

  return {
    async openIfNeeded(links, settings, ended, tabReturns) {
      if (tabReturns) await delay(RETURN_MS, undefined, { signal: ended, ref: false }).catch(() => {});
      return inOrder(async () => {
        if (ended.aborted) return false;
        if (hasPage(links) || openedFor.get(ended) === links.shown) return true;
        const opened = settings.open !== "never" && (await open(links, settings, false));
        if (opened) openedFor.set(ended, links.shown);
        return opened;
      });
    },
    openNow: (links, settings) => inOrder(() => open(links, settings, true)),
    closeTab: () => inOrder(closeTab),
  };
}
