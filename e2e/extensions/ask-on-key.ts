// Asks on Ctrl+Q, so that a test can put an ask in the very middle of its typing.
import { askQuestion } from "pi-ask-web";
import { log } from "./probe.ts";

export default function askOnKey(pi) {
  pi.on("session_start", (_, ctx) => {
    ctx.ui.onTerminalInput((data) => {
      if (data !== "\x11") return undefined;
      askQuestion(JSON.parse(process.env.ASK), ctx).then((result) => log("api", result));
      return { consume: true };
    });
  });
}
