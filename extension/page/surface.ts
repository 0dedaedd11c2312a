import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask.ts";
import { describeError } from "../../shared/text.ts";
import { warn } from "../pi/differences.ts";
import type { Settings } from "../settings.ts";
import { noImagesOf, placeOf } from "./agent-info.ts";
import { forwardCommand } from "./browser.ts";
import { createOpener } from "./opener.ts";
import { createPageServer } from "./page-server.ts";
import { createPages } from "./pages.ts";

export interface PageSurface {
  warmUp(): Promise<unknown>;
  /** Puts the ask on the page and gives it its link. Rejects if the server cannot start. */
  show(ask: Ask, ctx: ExtensionContext, settings: Settings): Promise<void>;
  isConnected(): boolean;
  close(): Promise<unknown>;
}

export function createPageSurface(): PageSurface {
  const pages = createPages();
  const server = createPageServer({
    joined: pages.joined,
    left: pages.left,
    received(page, message) {
      if (!pages.received(page, message)) throw new Error("unknown message");
    },
  });
  const opener = createOpener(server);

  return {
    warmUp: server.prepare,
    async show(ask, ctx, settings) {
      if (ask.signal.aborted) return;
      pages.show(ask, { place: placeOf(ctx), cwd: ctx.cwd, noImages: noImagesOf(ctx), focus() {} });
      ask.subscribe((event) => {
        if (event.type !== "ended") return;
        server.leave(settings.linger);
        opener.closeTab().catch(() => {});
      });

      const { url, port } = await server.enter(settings.port);
      const failed = (error: unknown): boolean => {
        warn(ctx, `The page could not be opened, so use its link: ${describeError(error)}`);
        return false;
      };
      ask.setLink({ url, forward: forwardCommand(port), open: () => opener.openNow(url, settings).catch(failed) });
      await opener.openIfNeeded(url, settings, ask.signal).catch(failed);
    },
    isConnected: () => server.pages().length > 0,
    close: () => Promise.all([opener.closeTab(), server.close()]),
  };
}
