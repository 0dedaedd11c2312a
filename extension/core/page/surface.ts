import { randomUUID } from "node:crypto";
import { type Address, createClient, type Hold } from "../../../server/client/client.ts";
import type { Ask } from "../../../shared/ask/ask.ts";
import { HOST } from "../../../shared/protocol/constants.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { herdrPane } from "../herdr/environment.ts";
import { goToPane } from "../herdr/gui.ts";
import { labelsOf } from "../herdr/pane.ts";
import type { Host } from "../host.ts";
import type { Settings } from "../settings.ts";
import type { AgentStore } from "../store/agent-store.ts";
import type { KeptAsk } from "../store/keep.ts";
import { forwardCommand, overSsh } from "./browser.ts";
import { createOpener } from "./opener.ts";
import { createPages } from "./pages.ts";

export interface PageSurface {
  /** Has the server ready while the model writes its call, until `turnEnded`. */
  expect(host: Host, settings: Settings): void;
  turnEnded(): void;
  /** Puts the ask on the page, and gives it its link once there is a server. */
  show(kept: KeptAsk, host: Host, settings: Settings, failed: (error: unknown) => void): void;
  isConnected(): boolean;
  close(): Promise<unknown>;
}

export function createPageSurface(folder: string, store: AgentStore): PageSurface {
  const pages = createPages(store);
  const client = createClient(pages);
  const opener = createOpener(pages);
  const owner = randomUUID();
  let waiting = false;

  function hold(host: Host, { port, linger, inbox }: Settings, listener: Pick<Hold, "reached" | "failed">): void {
    // The session identifies the agent, so that its links still work after a resume.
    const agent = host.session.id;
    pages.identify(agent);
    client.hold({
      folder,
      port,
      linger,
      agent,
      owner: inbox ? undefined : owner,
      ...listener,
    });
  }

  function giveLink(ask: Ask, host: Host, settings: Settings, { port, tokens }: Address): void {
    const [all, pane] = [`http://${HOST}:${port}/#${tokens.all}`, `http://${HOST}:${port}/#${tokens.own}`];
    // Outside a terminal the link goes to another program, which must not see other agents' asks.
    const url = host.inTerminal && settings.inbox ? all : pane;
    if (url === ask.link?.url) return;
    const failed = (error: unknown): boolean => {
      host.warn(`The page could not be opened, so use its link: ${describeError(error)}`);
      return false;
    };
    const urls = { browser: url, pane };
    ask.setLink({
      url,
      forward: forwardCommand(port),
      overSsh: overSsh(),
      open: () => opener.openNow(urls, settings).catch(failed),
    });
    void opener.openIfNeeded(urls, settings, ask.signal).catch(failed);
  }

  return {
    expect(host, settings) {
      // Whatever fails here fails again for the ask, which reports it.
      if (!waiting) hold(host, settings, { reached() {}, failed() {} });
    },
    turnEnded: () => waiting || client.release(),
    show(kept, host, settings, failed) {
      const { ask } = kept;
      if (ask.signal.aborted) return;
      waiting = true;
      const pane = herdrPane();
      const focus = (): void => void (pane && goToPane(pane).catch(() => {}));
      pages.show(kept, { cwd: host.session.cwd, noImages: host.whyNoImages(), focus });
      if (pane) void labelsOf(pane).then((labels) => labels && pages.setPane(labels));
      ask.subscribe((event) => {
        if (event.type !== "ended") return;
        waiting = false;
        client.release();
        opener.closeTab().catch(() => {});
      });
      hold(host, settings, { reached: (address) => giveLink(ask, host, settings, address), failed });
    },
    isConnected: () => pages.connected().length > 0,
    close: () => Promise.all([opener.closeTab(), client.close()]),
  };
}
