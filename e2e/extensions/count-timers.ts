// Counts the timers that are still set, referenced or not, for the probe to report.
import { createHook } from "node:async_hooks";

export default function countTimers() {
  const live = new Set();
  createHook({
    init(id, type) {
      // Node's own HTTP timers come and go with the scripted model's connections.
      if (type === "Timeout" && /[\\/](extension|server|shared)[\\/]/.test(new Error().stack)) live.add(id);
    },
    destroy: (id) => live.delete(id),
  }).enable();
  globalThis.probeTimers = () => live.size;
}
