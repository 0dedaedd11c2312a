import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask/ask.ts";
import { isOldPi, isTui } from "./lines.ts";

/** Treats the end of Pi's process as an interruption of the ask, which returns when the session is resumed. */
export function interruptOnExit(ask: Ask, ctx: ExtensionContext): void {
  // Only where Pi handles the signal itself. A listener would otherwise keep the signal from ending the process.
  const handled = (["SIGTERM", "SIGHUP"] as const).filter((signal) => process.listenerCount(signal) > 0);
  for (const signal of handled) process.prependOnceListener(signal, ask.expectExit);
  // Without another listener, a library in the old TUI raises SIGTERM again and kills Pi in the middle of its shutdown.
  const listen = (): void => {};
  if (isOldPi(ctx) && isTui(ctx) && handled.includes("SIGTERM")) process.on("SIGTERM", listen);

  // Pi can exit without a `session_shutdown`, as it does when its terminal hangs up.
  function exit(): void {
    ask.expectExit();
    ask.abort();
  }
  process.on("exit", exit);
  ask.signal.addEventListener("abort", () => {
    process.off("exit", exit).off("SIGTERM", listen);
    for (const signal of handled) process.off(signal, ask.expectExit);
  });
}
