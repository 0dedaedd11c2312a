import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask/ask.ts";
import { isOldPi, isTui } from "./lines.ts";

/** The open asks. They share one set of listeners, since Node prints a warning from the eleventh listener on. */
const asks = new Set<Ask>();
let stopListening = (): void => {};

/** Returns the function that removes the listeners. */
function listenForExit(ctx: ExtensionContext): () => void {
  let exiting = false;
  function interrupt(): void {
    exiting = true;
    for (const ask of [...asks]) ask.interrupt();
  }

  // Only where Pi handles the signal itself. A listener would otherwise keep the signal from ending the process.
  const handled = (["SIGTERM", "SIGHUP"] as const).filter((signal) => process.listenerCount(signal) > 0);
  // Before Pi's own listener, so that the wizard leaves the screen while Pi still draws.
  for (const signal of handled) process.prependOnceListener(signal, interrupt);
  // Without another listener, a library in the old TUI raises SIGTERM again and kills Pi in the middle of its shutdown.
  const listen = (): void => {};
  if (isOldPi(ctx) && isTui(ctx) && handled.includes("SIGTERM")) process.on("SIGTERM", listen);
  // Pi can also exit without a signal or a `session_shutdown`, as it does when its terminal is gone.
  process.on("exit", interrupt);

  return () => {
    for (const event of [...handled, "exit"]) process.off(event, interrupt);
    if (!exiting) process.off("SIGTERM", listen);
  };
}

/** Treats the end of Pi's process as an interruption of the ask, which returns when the session is resumed. */
export function interruptOnExit(ask: Ask, ctx: ExtensionContext): void {
  if (ask.signal.aborted || asks.has(ask)) return;
  if (asks.size === 0) stopListening = listenForExit(ctx);
  asks.add(ask);
  ask.signal.addEventListener("abort", () => {
    asks.delete(ask);
    if (asks.size === 0) stopListening();
  });
}
