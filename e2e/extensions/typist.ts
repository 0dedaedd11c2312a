// Keys that are already on their way when an ask appears. From outside Pi, a busy machine could deliver them too late.
export default function typist(pi) {
  pi.events.on("herdr:blocked", ({ active }) => {
    if (active) setImmediate(() => process.stdin.emit("data", process.env.KEYS_IN_FLIGHT));
  });
}
