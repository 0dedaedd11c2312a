import { ACTIVITY_MS } from "../../shared/protocol/constants.ts";
import type { Connection } from "../connection/connection.ts";

/** Tells the server that the user is here, so that no notification is sent. An open tab alone does not show that. */
export function reportActivity(connection: Connection): void {
  let reportedAt = Number.NEGATIVE_INFINITY;
  function report(): void {
    if (performance.now() - reportedAt >= ACTIVITY_MS && connection.request({ type: "activity" }))
      reportedAt = performance.now();
  }
  for (const type of ["keydown", "input", "pointerdown", "wheel"])
    addEventListener(type, report, { capture: true, passive: true });
}
