// Stops the clock of the ask's deadline, and lets a test move it on by writing milliseconds to a file.
import { readFileSync, watchFile } from "node:fs";
import { join } from "node:path";
import { log } from "./probe.ts";

export default function timeWarp() {
  const now = performance.now.bind(performance);
  const setReal = globalThis.setTimeout;
  const long = new Set();
  let offset = 0;
  const inDeadline = () => /deadline\.ts/.test(new Error().stack.split("\n")[3]);
  performance.now = () => (inDeadline() ? offset : now());
  globalThis.setTimeout = Object.assign((call, ms, ...args) => {
    const timer = setReal(call, ms, ...args);
    if (inDeadline()) long.add({ timer, call });
    return timer;
  }, setReal);
  const file = join(process.env.PI_CODING_AGENT_DIR, "warp");
  watchFile(file, { interval: 20, persistent: false }, ({ size }) => {
    if (size === 0) return;
    offset = Number(readFileSync(file, "utf8"));
    // A deadline's timer looks at the clock when it fires, and waits again if it is early.
    for (const entry of [...long]) {
      long.delete(entry);
      if (entry.timer._destroyed) continue;
      clearTimeout(entry.timer);
      entry.call();
    }
    log("warped", offset);
  });
}
