import { isAlive } from "../record.ts";
import type { TokenStore } from "./tokens.ts";

const CHECK_MS = 1000;

/**
 * The agents that wait for an answer and still run, but are not connected: they have yet to return from the previous
 * server, or have been cut off. Tabs keep listing their asks. The caller adds and removes those that leave and join.
 */
export function trackAwayAgents({ entries }: TokenStore, died: (agent: string) => void): Set<string> {
  function lives(agent: string): boolean {
    const { pid, waiting } = entries.get(agent) ?? {};
    return waiting === true && pid !== undefined && isAlive(pid);
  }
  const away = new Set([...entries.keys()].filter(lives));
  setInterval(() => {
    for (const agent of away) if (!lives(agent) && away.delete(agent)) died(agent);
  }, CHECK_MS).unref();
  return away;
}
