// Notes each process that our code starts, and each socket that it opens.
import { createHook } from "node:async_hooks";
import { log } from "./probe.ts";

export default function outgoing() {
  Error.stackTraceLimit = 50;
  createHook({
    init(_id, type) {
      if (!/^(PROCESSWRAP|TCPWRAP|TCPSERVERWRAP|PIPEWRAP)$/.test(type)) return;
      if (/[\\/](extension|server|shared)[\\/]/.test(new Error().stack)) log("outgoing", type);
    },
  }).enable();
}
