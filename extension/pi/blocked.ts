// Tells the user that Pi waits for them: through Herdr, or else with the terminal's bell.
import type { EventBus, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask/ask.ts";
import { titleOf } from "../../shared/ask/question.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { herdrPane, inHerdr } from "../core/herdr/environment.ts";
import type { Presenting } from "../core/host.ts";
import { quietly } from "../core/quietly.ts";
import { isOldPi } from "./lines.ts";

function blockedLabel(ask: Ask): string {
  const [first] = ask.questions;
  return `Waiting for your answer: ${excerpt(first ? titleOf(first) : "", 80)}`;
}

/** Pi is blocked only while a call waits on the ask. */
export function blockedOnAsk(ask: Ask): string | undefined {
  return ask.wentOn ? undefined : blockedLabel(ask);
}

/** Up now, and down in the same tick as the call ends: in a shutdown handler, a later emit would throw. */
export function holdBlocked(ask: Ask, events: EventBus, callEnded: AbortSignal): void {
  callEnded.addEventListener("abort", () => quietly(() => events.emit("herdr:blocked", { active: false })));
  quietly(() => events.emit("herdr:blocked", { active: true, label: blockedLabel(ask) }));
}

/** Only for the TUI. Otherwise the pane belongs to another program, and would stay blocked if Pi were killed. */
export async function alertUser(ctx: ExtensionContext, { settings, callEnded, blockPane }: Presenting): Promise<void> {
  // Herdr 2 has no socket for us. It reads the status that the current Pi reports by itself.
  const herdrAlerts = herdrPane() ? await blockPane() : inHerdr() && !isOldPi(ctx);
  if (settings.bell && !herdrAlerts && !callEnded.aborted) process.stdout.write("\x07");
}
