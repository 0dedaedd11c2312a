import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Page } from "../../server/socket.ts";
import type { Status } from "../../shared/answer.ts";
import type { Place, ServerMessage } from "../../shared/protocol.ts";
import { describeError } from "../../shared/text.ts";
import type { Ask, AskEvent, Source } from "../ask.ts";
import { warn } from "../pi/differences.ts";
import type { Settings } from "../settings.ts";
import { type AgentInfo, agentInfoOf } from "./agent-info.ts";
import { forwardCommand } from "./browser.ts";
import { createOpener } from "./opener.ts";
import { createMessageHandler } from "./page-messages.ts";
import { createPageServer } from "./page-server.ts";

export interface PageSurface {
  warmUp(): Promise<unknown>;
  /** Puts the ask on the page and gives it its link. Rejects if the server cannot start. */
  show(ask: Ask, ctx: ExtensionContext, settings: Settings, callId: string | undefined): Promise<void>;
  isConnected(): boolean;
  close(): Promise<unknown>;
}

interface Shown {
  ask: Ask;
  info: AgentInfo;
  handle: ReturnType<typeof createMessageHandler>;
}

function snapshot({ ask, info }: Shown): ServerMessage {
  const { id, questions, context, drafts, review } = ask;
  return { type: "ask", ask: { id, questions, context, drafts, review, remaining: ask.remaining(), ...info } };
}

export function createPageSurface(): PageSurface {
  let shown: Shown | undefined;
  /** For a page that missed the end: one that was offline, or whose send lost the race. */
  let last: { ask: string; status: Status; source: Source | undefined; place: Place } | undefined;

  function tellEnding(page: Page): void {
    if (last) page.send({ type: "ended", ask: last.ask, status: last.status, byYou: last.source === page.id });
  }

  const server = createPageServer({
    joined(page) {
      tellEnding(page);
      if (shown) page.send(snapshot(shown));
      else if (last) page.send({ type: "idle", place: last.place });
    },
    received(page, message) {
      if (message.ask === shown?.ask.id) shown.handle(page, message);
      else if (message.type === "send" || message.type === "cancel") {
        page.send({ type: "refused", ask: message.ask, reason: "These questions have already ended." });
      }
    },
  });
  const opener = createOpener(server);

  function relay({ ask, info }: Shown, event: AskEvent, linger: number): void {
    if (event.type === "ended") {
      shown = undefined;
      last = { ask: ask.id, status: event.outcome.status, source: event.source, place: info.place };
      server.pages().forEach(tellEnding);
      server.leave(linger);
      opener.closeTab().catch(() => {});
      return;
    }
    for (const page of server.pages()) {
      if (event.type === "clock") page.send({ type: "clock", ask: ask.id, remaining: ask.remaining() ?? 0 });
      if (event.type === "draft" && event.source !== page.id) {
        page.send({ type: "draft", ask: ask.id, index: event.index, draft: event.draft });
      }
    }
  }

  return {
    warmUp: server.prepare,
    async show(ask, ctx, settings, callId) {
      if (ask.signal.aborted) return;
      const current = { ask, info: agentInfoOf(ctx, callId), handle: createMessageHandler(ask, ctx.cwd) };
      shown = current;
      ask.subscribe((event) => relay(current, event, settings.linger));
      for (const page of server.pages()) page.send(snapshot(current));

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
