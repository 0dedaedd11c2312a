// Where the two Pi lines differ. `terminal/input-area.ts` and `terminal/viewport.ts` hold more.
import type { ExtensionContext, ExtensionUIContext } from "@mariozechner/pi-coding-agent";

/** The old Pi has no `ctx.mode`. */
export function isOldPi(ctx: ExtensionContext): boolean {
  return !("mode" in ctx);
}

export function isTui(ctx: ExtensionContext): boolean {
  return "mode" in ctx ? ctx.mode === "tui" : ctx.hasUI && process.stdout.isTTY === true;
}

/** Options for `ctx.ui.custom` that make the current Pi report a blocked program status. The old Pi ignores them. */
export function blockedOn(message: string): Parameters<ExtensionUIContext["custom"]>[1] {
  const options = { overlay: false, blocked: { kind: "question", message } };
  return options;
}
