import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../shared/ask/ask.ts";
import { isOldPi, isTui } from "../../pi/differences.ts";
import { herdrPane, inHerdr } from "./environment.ts";
import { isBlocked } from "./pane.ts";
import { createReporter, type Reporter } from "./reporter.ts";
import { showInSidebar } from "./sidebar.ts";

/** What Herdr shows of a session's asks, whether or not its Pi integration is installed. */
export interface HerdrStatus {
  /** Shows the ask until it ends, and resolves with whether Herdr calls the user to it. */
  follow(ask: Ask, ctx: ExtensionContext): Promise<boolean>;
  flushed(): Promise<void>;
}

/** For the integration's own report, which counts instead of ours where it owns the pane. */
const INTEGRATION_MS = 300;

async function blockPane(ask: Ask, { pane, report }: Reporter): Promise<boolean> {
  // Not `release_agent`, which leaves the pane's state unknown for seconds.
  ask.subscribe((event) => event.type === "ended" && void report("pane.clear_agent_authority", {}));
  await report("pane.report_agent", { agent: "pi", state: "blocked" });
  // Herdr also acknowledges a report that it ignores.
  if (await isBlocked(pane)) return true;
  await delay(INTEGRATION_MS, undefined, { ref: false });
  return isBlocked(pane);
}

export function createHerdrStatus(): HerdrStatus {
  const pane = herdrPane();
  const reporter = pane && createReporter(pane);
  return {
    async follow(ask, ctx) {
      // Herdr 2 reads Pi's program status, which the old Pi lacks.
      if (!reporter) return inHerdr() && !isOldPi(ctx);
      // Over RPC the pane is another program's, and a state has no expiry: a killed Pi could leave it blocked.
      const blocked = isTui(ctx) && blockPane(ask, reporter);
      showInSidebar(ask, reporter);
      return blocked;
    },
    flushed: async () => reporter?.flushed(),
  };
}
