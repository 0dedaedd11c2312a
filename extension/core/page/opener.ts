import { inHerdr } from "../herdr/environment.ts";
import { findGui, openPane, tabCloser } from "../herdr/gui.ts";
import type { Settings } from "../settings.ts";
import { openBrowser } from "./browser.ts";
import type { Pages } from "./pages.ts";

/** A GUI pane belongs to one agent, and gets the link that opens that agent alone. */
export interface Urls {
  browser: string;
  pane: string;
}

/** Brings the page in front of the user, and takes a GUI tab away again. Its calls run in order, and the ask never waits for them. */
export interface Opener {
  /** As the settings say, unless a page is connected or the ask has ended by then. */
  openIfNeeded(urls: Urls, settings: Settings, ended: AbortSignal): Promise<boolean>;
  /** Because the user asked for it. */
  openNow(urls: Urls, settings: Settings): Promise<boolean>;
  /** Closes the GUI tab that it opened, if any. */
  closeTab(): Promise<void>;
}

/** How long a browser that was told to open counts as on its way, so that quick asks do not open a tab each. */
const ARRIVAL_MS = 5000;

export function createOpener(pages: Pages): Opener {
  let steps: Promise<unknown> = Promise.resolve();
  let tab: { close(): Promise<boolean>; earlier: Set<string> } | undefined;
  let expected: { url: string; until: number; earlier: Set<string> } | undefined;
  /** Pages whose tab was closed. Their sockets can outlast it by a moment. */
  const closing = new Set<string>();

  function inOrder<T>(step: () => Promise<T>): Promise<T> {
    const result = steps.then(step);
    steps = result.catch(() => {});
    return result;
  }

  const arrivals = (earlier: Set<string>): string[] => pages.visitors().filter((id) => !earlier.has(id));

  function hasPage(url: string): boolean {
    if (pages.connected().some((page) => !closing.has(page.id))) return true;
    return expected?.url === url && Date.now() < expected.until && arrivals(expected.earlier).length === 0;
  }

  function setTab(next: typeof tab): void {
    // The agent can exit without a shutdown, or before the queued step that closes the tab has run.
    if (tab) process.off("exit", tab.close);
    tab = next;
    if (tab) process.once("exit", tab.close);
  }

  async function open({ browser, pane: url }: Urls, settings: Settings, asked: boolean): Promise<boolean> {
    const [earlier, before] = [new Set(pages.visitors()), tab];
    const gui = inHerdr() ? findGui() : undefined;
    // Ours from now on, since the tab appears before the command returns.
    if (gui && !tab) setTab({ close: tabCloser(gui, url), earlier });
    const opened = gui ? await openPane(gui, url, asked) : "failed";
    if (opened === "tab" || opened === "unknown") return true;
    setTab(before);
    const orBrowser = asked || settings.open === "browser";
    if (opened === "failed" && !(orBrowser && (await openBrowser(() => browser, settings.openCommand)))) return false;
    expected = { url, until: Date.now() + ARRIVAL_MS, earlier };
    return true;
  }

  return {
    openIfNeeded: (urls, settings, ended) =>
      inOrder(async () => {
        if (settings.open === "never" || ended.aborted || hasPage(urls.pane)) return false;
        return open(urls, settings, false);
      }),
    openNow: (urls, settings) => inOrder(() => open(urls, settings, true)),
    closeTab: () =>
      inOrder(async () => {
        if (!tab) return;
        const { close, earlier } = tab;
        setTab(undefined);
        if (!(await close())) return;
        // The first page to arrive after the tab was opened is that tab.
        const [page] = arrivals(earlier);
        if (page) closing.add(page);
      }),
  };
}
