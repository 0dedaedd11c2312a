// Where the two Pi lines differ. `terminal/input-area.ts` and `terminal/viewport.ts` hold more.
import type { ExtensionAPI, ExtensionContext, ExtensionUIContext } from "@mariozechner/pi-coding-agent";

/** The old Pi has no `ctx.mode`. */
export function isOldPi(ctx: ExtensionContext): boolean {
  return !("mode" in ctx);
}

export function isTui(ctx: ExtensionContext): boolean {
  return "mode" in ctx ? ctx.mode === "tui" : ctx.hasUI && process.stdout.isTTY === true;
}

/** Listens to an event that the old Pi accepts, but never fires and has no types for. */
export function onCurrentPi(
  pi: Pick<ExtensionAPI, "on">,
  event: "agent_settled" | "session_compact_failed",
  handler: (event: { aborted?: boolean }) => void,
): void {
  (pi.on as (name: string, listener: typeof handler) => void)(event, handler);
}

/** Options for `ctx.ui.custom`. Given a message, the current Pi reports a blocked program status. The old Pi ignores it. */
export function blockedOn(message: string | undefined): Parameters<ExtensionUIContext["custom"]>[1] {
  const options = { overlay: false, blocked: message === undefined ? undefined : { kind: "question", message } };
  return options;
}
