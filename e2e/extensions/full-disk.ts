// The disk is full for the first two saves of drafts, and half of the first is written.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

export default function fullDisk() {
  const append = fs.appendFileSync;
  let failures = 0;
  fs.appendFileSync = (path, data, ...rest) => {
    if (!String(data).includes("ask-web-drafts") || failures++ >= 2) return append(path, data, ...rest);
    if (failures === 1) append(path, data.slice(0, 40));
    append(`${process.env.PI_CODING_AGENT_DIR}/probe.jsonl`, '{"kind":"disk full"}\n');
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
  syncBuiltinESMExports();
}
