// Lists Pi in the tab from when its agent has stopped until it gets a prompt.
import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { codeBlock } from "../../shared/ask/verbatim.ts";
import type { Host } from "../core/host.ts";
import type { Runtime } from "../core/runtime.ts";
import type { PiSession } from "./session.ts";
import { lastMessageOf } from "./tool/agent-message.ts";

/** Pi may go on by itself after a run: with a retry, a queued prompt or a late answer. */
const SETTLE_MS = 250;

/** What Pi's terminal shows last: the error that stopped the agent, or else its last message. */
function lastWords({ sessionManager }: ExtensionContext): string {
  const branch = sessionManager.getBranch();
  const last = branch.findLast((entry) => entry.type === "message");
  const message = last?.type === "message" && last.message.role === "assistant" ? last.message : undefined;
  return message?.stopReason === "error" && message.errorMessage
    ? codeBlock(message.errorMessage)
    : lastMessageOf(branch);
}

/** Gives the function to call when the agent has stopped while a tab is connected. */
export function createIdleListing(
  runtime: Runtime,
  { pi, mask }: PiSession,
  hostOf: (ctx: ExtensionContext) => Host,
): (ctx: ExtensionContext) => Promise<void> {
  let moves = 0;

  function movedOn(): void {
    moves++;
    runtime.endIdle();
  }
  pi.on("agent_start", movedOn);
  pi.on("session_tree", movedOn);

  return async (ctx) => {
    const before = moves;
    await delay(SETTLE_MS, undefined, { ref: false });
    const message = mask(lastWords(ctx));
    if (moves === before && message) await runtime.showIdle(message, hostOf(ctx), () => moves === before);
  };
}
