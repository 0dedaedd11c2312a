// The store's disk is full for as long as the file `disk-full` is in the agent folder. Each write stops halfway.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";

export default function fullDisk() {
  const write = fs.writeFileSync;
  const home = process.env.PI_CODING_AGENT_DIR;
  fs.writeFileSync = (path, data, ...rest) => {
    const isFull = String(path).startsWith(join(home, "ask-web", "asks")) && fs.existsSync(join(home, "disk-full"));
    if (!isFull) return write(path, data, ...rest);
    write(path, data.slice(0, data.length / 2));
    fs.appendFileSync(join(home, "probe.jsonl"), '{"kind":"disk full"}\n');
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
  syncBuiltinESMExports();
}
