// Pi is busy for 600 ms as an ask is first drawn, and the test types meanwhile.
import { log } from "./probe.ts";

export default function stall(pi) {
  const write = process.stdout.write.bind(process.stdout);
  let armed = false;
  pi.events.on("herdr:blocked", ({ active }) => {
    armed = active;
  });
  process.stdout.write = (data, ...rest) => {
    const written = write(data, ...rest);
    if (!armed || !String(data).includes("Yes")) return written;
    armed = false;
    log("stalled", true);
    // Until the test has typed, however slow its machine.
    const typed = `${process.env.PI_CODING_AGENT_DIR}/typed`;
    for (let waited = 0; waited < 600 || !require("node:fs").existsSync(typed); waited += 50)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    return written;
  };
}
