import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import { type Address, createClient, type Hold } from "../../../server/client/client.ts";
import type { Ask } from "../../../shared/ask/ask.ts";
import { HOST } from "../../../shared/protocol/constants.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { isTui, warn } from "../../pi/differences.ts";
import { herdrPane } from "../herdr/environment.ts";
import { goToPane } from "../herdr/gui.ts";
import { labelsOf } from "../herdr/pane.ts";
import type { Settings } from "../settings.ts";
import { agentInfoOf, noImagesOf } from "./agent-info.ts";
import { forwardCommand, overSsh } from "./browser.ts";
import { createOpener } from "./opener.ts";
import { createPages } from "./pages.ts";

export interface PageSurface {
  /** Has the server ready while the model writes its call, until `turnEnded`. */
  expect(ctx: ExtensionContext, settings: Settings): void;
  turnEnded(): void;
  /** Puts the ask on the page, and gives it its link once there is a server. */
  show(ask: Ask, ctx: ExtensionContext, settings: Settings, failed: (error: unknown) => void): void;
  isConnected(): boolean;
  close(): Promise<unknown>;
}

export function createPageSurface(): PageSurface {
  const pages = createPages();
  const client = createClient(pages);
  const opener = createOpener(pages);
  const owner = randomUUID();
  let waiting = false;

  function hold(
    ctx: ExtensionContext,
    { port, linger, inbox }: Settings,
    listener: Pick<Hold, "reached" | "failed">,
  ): void {
    // By its session, so that a resumed agent has its old links and its place in a tab.
    const agent = ctx.sessionManager.getSessionId();
    client.hold({
      folder: join(getAgentDir(), "ask-web"),
      port,
      linger,
      agent,
      owner: inbox ? undefined : owner,
      ...listener,
    });
  }

  function giveLink(ask: Ask, ctx: ExtensionContext, settings: Settings, { port, tokens }: Address): void {
    const [all, pane] = [`http://${HOST}:${port}/#${tokens.all}`, `http://${HOST}:${port}/#${tokens.own}`];
    // An RPC client may be anything, and is told of no other agent.
    const url = isTui(ctx) ? all : pane;
    if (url === ask.link?.url) return;
    const failed = (error: unknown): boolean => {
      warn(ctx, `The page could not be opened, so use its link: ${describeError(error)}`);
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
    expect(ctx, settings) {
      // Whatever fails here fails again for the ask, which reports it.
      if (!waiting) hold(ctx, settings, { reached() {}, failed() {} });
    },
    turnEnded: () => waiting || client.release(),
    show(ask, ctx, settings, failed) {
      if (ask.signal.aborted) return;
      waiting = true;
      const pane = herdrPane();
      const focus = (): void => void (pane && goToPane(pane).catch(() => {}));
      pages.show(ask, { info: agentInfoOf(ctx), cwd: ctx.cwd, noImages: noImagesOf(ctx), focus });
      if (pane) void labelsOf(pane).then((labels) => labels && pages.setPane(labels));
      ask.subscribe((event) => {
        if (event.type !== "ended") return;
        waiting = false;
        client.release(pages.finalMessages());
        opener.closeTab().catch(() => {});
      });
      hold(ctx, settings, { reached: (address) => giveLink(ask, ctx, settings, address), failed });
    },
    isConnected: () => pages.connected().length > 0,
    close: () => Promise.all([opener.closeTab(), client.close()]),
  };
}
