// Notes when Pi hands each call to its tool and has the result, to split a wait into Pi's part and the tool's.
import { log } from "./probe.ts";

export default function timeline(pi) {
  const times = { called: [], returned: [] };
  const note = (list) => void list.push(performance.timeOrigin + performance.now());
  pi.on("tool_call", () => note(times.called));
  pi.on("tool_execution_end", () => note(times.returned));
  pi.on("agent_end", () => log("timeline", times));
}
