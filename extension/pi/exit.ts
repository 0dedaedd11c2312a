import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask/ask.ts";
import { isOldPi, isTui } from "./lines.ts";

/** Aborts the ask if Pi exits without a `session_shutdown`, as it does when its terminal hangs up. */
export function abortOnExit(ask: Ask, ctx: ExtensionContext): void {
  // Without another listener, a library in the old TUI raises SIGTERM again and kills Pi in the middle of its shutdown.
  const listen = (): void => {};
  if (isOldPi(ctx) && isTui(ctx) && process.listenerCount("SIGTERM") > 0) process.on("SIGTERM", listen);
  process.on("exit", ask.abort);
  ask.signal.addEventListener("abort", () => process.off("exit", ask.abort).off("SIGTERM", listen));
}
