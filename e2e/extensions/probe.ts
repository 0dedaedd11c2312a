// Records every herdr:blocked, and lets a test look inside Pi.
import { appendFileSync } from "node:fs";
import { join } from "node:path";

export function log(kind, data) {
  appendFileSync(join(process.env.PI_CODING_AGENT_DIR, "probe.jsonl"), `${JSON.stringify({ kind, data })}\n`);
}

export default function probe(pi) {
  // The old Pi keeps a reloaded extension's listeners, so the previous probe is stopped here. At shutdown it would miss
  // the last events.
  globalThis.stopProbe?.();
  globalThis.stopProbe = pi.events.on("herdr:blocked", (event) => log("blocked", event));
  pi.on("session_start", () => log("started", process.pid));
  pi.registerCommand("probe-emit", {
    handler: async (json) => {
      for (const [name, data] of JSON.parse(json)) pi.events.emit(name, data);
    },
  });
  pi.registerCommand("probe-reload", { handler: (_, ctx) => ctx.reload() });
  pi.registerCommand("probe-quit", { handler: async (_, ctx) => ctx.shutdown() });
  pi.registerCommand("probe-resources", {
    handler: async () => {
      globalThis.gc?.();
      log("resources", {
        // Unlike getActiveResourcesInfo, the report also lists what is unreferenced.
        sockets: process.report.getReport().libuv.filter(({ type }) => type === "tcp" || type === "pipe").length,
        timers: globalThis.probeTimers?.(),
        listeners: process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0),
        memory: process.memoryUsage(),
      });
    },
  });
}
