// Notes the CommonJS modules that Pi has loaded by the end of a turn.
import Module from "node:module";
import { log } from "./probe.ts";

export default function modules(pi) {
  pi.on("agent_end", () => log("modules", Object.keys(Module._cache)));
}
