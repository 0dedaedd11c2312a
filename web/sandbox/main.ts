// Runs in a frame without an origin, whose policy allows only our own scripts and loads nothing from outside.
import { showLabels } from "../../shared/markdown/mermaid.ts";
import { drawDiagram } from "./diagram.ts";
import type { SandboxReport, SandboxRequest } from "./messages.ts";
import { showMockUp } from "./mock-up.ts";

/**
 * The origin of the page that served this frame. The frame's own origin is opaque, but its address still names the
 * page's.
 */
const PAGE = new URL(location.href).origin;

function report(message: SandboxReport): void {
  parent.postMessage(message, PAGE);
}

addEventListener("message", ({ source, origin, data }: MessageEvent<SandboxRequest>) => {
  if (source !== parent || origin !== PAGE) return;
  if (data.type === "mock-up") showMockUp(data.html, report);
  else
    drawDiagram(data).then(
      (drawn) => report({ type: "drawn", ...drawn }),
      (error: unknown) =>
        report({ type: "failed", reason: showLabels(error instanceof Error ? error.message : String(error)) }),
    );
});
report({ type: "ready" });
