// Times the end of each run, from before the next extension's handler until all that it started without waiting is done.
import { log } from "./probe.ts";

export default function turnEnd(pi) {
  pi.on("agent_end", () => {
    const started = performance.eventLoopUtilization();
    setTimeout(() => log("turn-end", performance.eventLoopUtilization(started).active), 100);
  });
}
