// The disk is full: a lock file can be created, but nothing can be written to it.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

export default function noSpace() {
  const write = fs.writeFileSync;
  fs.writeFileSync = (path, data, ...rest) => {
    if (!String(path).endsWith(".json.lock")) return write(path, data, ...rest);
    write(path, "", ...rest);
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
  syncBuiltinESMExports();
}
