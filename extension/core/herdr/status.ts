import { setTimeout as delay } from "node:timers/promises";
import type { Ask } from "../../../shared/ask/ask.ts";
import type { Host } from "../host.ts";
import { herdrPane, inHerdr } from "./environment.ts";
import { isBlocked } from "./pane.ts";
import { createReporter, type Reporter } from "./reporter.ts";
import { showInSidebar } from "./sidebar.ts";

/** What Herdr shows of a session's asks, whether or not its Pi integration is installed. */
export interface HerdrStatus {
  /** Shows the ask until it ends, and resolves to true if Herdr alerts the user. */
  follow(ask: Ask, host: Host): Promise<boolean>;
  flushed(): Promise<void>;
}

/** How long to wait for Herdr's own integration to block the pane. Herdr ignores our report where that is installed. */
const INTEGRATION_MS = 300;

async function blockPane(ask: Ask, { pane, report }: Reporter, agent: string): Promise<boolean> {
  // Not `release_agent`, which leaves the pane's state unknown for seconds.
  ask.subscribe(
    (event) => event.type === "ended" && !event.outcome.superseded && void report("pane.clear_agent_authority", {}),
  );
  await report("pane.report_agent", { agent, state: "blocked" });
  // Herdr also acknowledges a report that it ignores.
  if (await isBlocked(pane)) return true;
  await delay(INTEGRATION_MS, undefined, { ref: false });
  return isBlocked(pane);
}

export function createHerdrStatus(): HerdrStatus {
  const pane = herdrPane();
  const reporter = pane && createReporter(pane);
  return {
    async follow(ask, host) {
      // Herdr 2 has no socket for us, and reads only the status that the agent itself reports.
      if (!reporter) return inHerdr() && host.reportsBlocked;
      const agent = host.name.toLowerCase();
      // Outside a terminal the pane belongs to another program, and would stay blocked if the agent were killed.
      const blocked = host.inTerminal && blockPane(ask, reporter, agent);
      showInSidebar(ask, reporter, agent);
      return blocked;
    },
    flushed: async () => reporter?.flushed(),
  };
}
