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

/** Options for `ctx.ui.custom` that make the current Pi report a blocked program status. The old Pi ignores them. */
export function blockedOn(message: string): Parameters<ExtensionUIContext["custom"]>[1] {
  const options = { overlay: false, blocked: { kind: "question", message } };
  return options;
}
