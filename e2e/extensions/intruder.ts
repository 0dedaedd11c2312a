// Another extension, which opens a dialog in the middle of an ask: on Ctrl+Q.
import { log } from "./probe.ts";

export default function intruder(pi) {
  pi.on("session_start", (_, ctx) => {
    ctx.ui.onTerminalInput((data) => {
      if (data !== "\x11") return undefined;
      ctx.ui.select("Update the plugins?", ["Later", "Now"]).then((reply) => log("intruder", reply));
      return { consume: true };
    });
  });
}
