// Stands in for Herdr's Pi integration: it owns the pane, and drops events sent before its own session_start.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as delay } from "node:timers/promises";

export default function integration(pi) {
  const { HERDR_PANE_ID, HERDR_SOCKET_PATH: path } = process.env;
  let started = false;
  let count = 0;
  let seq = Date.now() * 1000;

  function report() {
    const state = count > 0 ? "blocked" : "idle";
    const params = { pane_id: HERDR_PANE_ID, source: "herdr:pi", agent: "pi", state, seq: ++seq };
    const socket = connect(process.platform === "win32" ? `\\\\.\\pipe\\${path}` : path).resume();
    socket.write(`${JSON.stringify({ id: "integration", method: "pane.report_agent", params })}\n`);
    return once(socket, "close").catch(() => {});
  }

  pi.on("session_start", async () => {
    await report();
    // As if a slow extension were loaded before it.
    await delay(500);
    started = true;
  });
  pi.events.on("herdr:blocked", ({ active }) => {
    if (!started || process.env.DEAF_INTEGRATION) return;
    count = Math.max(0, count + (active ? 1 : -1));
    void report();
  });
}
