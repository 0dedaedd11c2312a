// Where the two Pi lines differ, and where Pi can throw at an extension.
import { type ExtensionContext, type ExtensionUIContext, SettingsManager } from "@mariozechner/pi-coding-agent";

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

/** From Pi's settings files, since the old Pi hands an extension no settings. */
export function blocksImages(ctx: ExtensionContext): boolean {
  return SettingsManager.create(ctx.cwd).getBlockImages();
}

/** For calls that only inform. Pi's objects throw once their session is replaced, and that must not stop a clean-up. */
export function quietly(call: () => void): void {
  try {
    call();
  } catch {
    // There is nobody left to tell.
  }
}

export function warn(ctx: ExtensionContext, message: string): void {
  quietly(() => ctx.ui.notify(`pi-ask-web: ${message}`, "warning"));
}

/**
 * Calls `abort` if Pi dies without a `session_shutdown`, as it does when its terminal hangs up, until `signal` fires.
 * The old TUI would also die in the middle of handling SIGTERM: a library of its own raises the signal again
 * unless somebody else is listening.
 */
export function abortOnExit(ctx: ExtensionContext, signal: AbortSignal, abort: () => void): void {
  const listen = (): void => {};
  if (isOldPi(ctx) && isTui(ctx) && process.listenerCount("SIGTERM") > 0) process.on("SIGTERM", listen);
  process.on("exit", abort);
  signal.addEventListener("abort", () => process.off("exit", abort).off("SIGTERM", listen));
}
