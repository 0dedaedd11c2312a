import { type ExtensionContext, SettingsManager } from "@mariozechner/pi-coding-agent";
import { NO_HISTORY } from "../../server/store/history.ts";
import type { Delivery, Host } from "../core/host.ts";
import { alertUser, holdBlocked } from "./blocked.ts";
import { isTui } from "./lines.ts";
import { historyOf } from "./resume/history.ts";
import type { PiSession } from "./session.ts";
import { loadReader, loadTerminal } from "./terminal/surface.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { saidSince } from "./tool/agent-message.ts";
import { warn } from "./warn.ts";

function whyNoImages(ctx: ExtensionContext): string | undefined {
  if (!ctx.model?.input.includes("image")) return "The current model takes no images.";
  // Read from Pi's settings files, since the old Pi gives an extension no settings.
  const blocked = SettingsManager.create(ctx.cwd).getBlockImages();
  return blocked ? "Pi's setting images.blockImages keeps images from the model." : undefined;
}

function lastPrompt({ sessionManager }: ExtensionContext): string | undefined {
  const entry = sessionManager.getBranch().findLast((one) => one.type === "message" && one.message.role === "user");
  if (entry?.type !== "message" || entry.message.role !== "user") return undefined;
  const { content } = entry.message;
  return typeof content === "string" ? content : content.find((block) => block.type === "text")?.text;
}

/** In print mode nothing else keeps the process running: the socket to the page's server does not. */
function stayAlive(callEnded: AbortSignal): void {
  const timer = setInterval(() => {}, 3_600_000);
  callEnded.addEventListener("abort", () => clearInterval(timer));
}

/**
 * Pi as the host of one call. `callId` names the tool call, if there is one. There is no `session` when the API is
 * used without the extension, and then no events are emitted and no drafts are saved. Without `delivery`, an ask ends
 * with its call, as an API caller's does.
 */
export function piHost(
  terminal: Terminal,
  ctx: ExtensionContext,
  session?: PiSession,
  callId?: string,
  delivery: Delivery = { confirms: false },
): Host {
  const pi = session?.pi;
  const { sessionManager, cwd } = ctx;
  return {
    name: "Pi",
    session: {
      id: sessionManager.getSessionId(),
      cwd,
      task: sessionManager.getSessionName() || lastPrompt(ctx),
      file: pi && sessionManager.getSessionFile(),
    },
    asksIn: isTui(ctx) ? "terminal" : ctx.hasUI ? "client" : "open tab",
    delivery,
    canAsk: (settings) => (ctx.hasUI ? settings.rpc || isTui(ctx) : settings.headless),
    whyNoImages: () => whyNoImages(ctx),
    history: (questionnaire) => (session ? historyOf(session, ctx, callId, questionnaire) : NO_HISTORY),
    saidSince: (ask) => saidSince(sessionManager.getBranch(), ask),
    warn: (message) => warn(ctx, message),
    preload: (settings, hasDocument) => (hasDocument ? loadReader : loadTerminal)(ctx, settings),
    present(ask, presenting) {
      const { settings, callEnded } = presenting;
      if (pi && ctx.hasUI) holdBlocked(ask, pi.events, callEnded);
      if (isTui(ctx)) void alertUser(ctx, presenting);
      if (!ctx.hasUI) stayAlive(callEnded);
      return terminal.present(ask, { ctx, settings });
    },
    list: (ask, settings) => terminal.list(ask, { ctx, settings }),
  };
}
