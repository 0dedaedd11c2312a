import { setTimeout as delay } from "node:timers/promises";
import type { Ask } from "../../../shared/ask/ask.ts";
import { herdrPane } from "./environment.ts";
import { isBlocked } from "./pane.ts";
import { createReporter, type Reporter } from "./reporter.ts";
import { showInSidebar } from "./sidebar.ts";

/** What Herdr shows of a session's asks, whether or not its Pi integration is installed. */
export interface HerdrStatus {
  showInSidebar(ask: Ask, agent: string, callEnded: AbortSignal): void;
  /** Shows the pane as blocked until `callEnded`, and resolves to true if Herdr alerts the user. */
  block(agent: string, callEnded: AbortSignal): Promise<boolean>;
  flushed(): Promise<void>;
}

/** How long to wait for Herdr's own integration to block the pane. Herdr ignores our report where that is installed. */
const INTEGRATION_MS = 300;

async function blockPane({ pane, report }: Reporter, agent: string, callEnded: AbortSignal): Promise<boolean> {
  // This does not use `release_agent`, which leaves the pane's state unknown for seconds.
  callEnded.addEventListener("abort", () => void report("pane.clear_agent_authority", {}));
  await report("pane.report_agent", { agent, state: "blocked" });
  // Herdr also acknowledges a report that it ignores, so the pane's state is read back.
  if (await isBlocked(pane)) return true;
  await delay(INTEGRATION_MS, undefined, { ref: false });
  return isBlocked(pane);
}

export function createHerdrStatus(): HerdrStatus {
  const pane = herdrPane();
  const reporter = pane && createReporter(pane);
  return {
    showInSidebar: (ask, agent, callEnded) => reporter && showInSidebar(ask, reporter, agent, callEnded),
    block: async (agent, callEnded) => reporter !== undefined && blockPane(reporter, agent, callEnded),
    flushed: async () => reporter?.flushed(),
  };
}
