// Has the sandbox draw diagrams, one at a time. They share one hidden frame, so the library is parsed once.
import type { Drawn, SandboxReport } from "../sandbox/messages.ts";
import { type Frame, openFrame } from "./frame.ts";

export type Drawing = (Omit<Drawn, "svg"> & { url: string }) | { reason: string };

/** Long enough to fetch the library through a slow tunnel. */
const PATIENCE_MS = 30_000;
const drawings = new Map<string, Promise<Drawing>>();
let queue: Promise<unknown> = Promise.resolve();
let frame: Frame | undefined;
let listen: (report: SandboxReport) => void = () => {};

function draw(text: string, dark: boolean, forget: () => void): Promise<Drawing> {
  const style = getComputedStyle(document.documentElement);
  const color = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  const colors = {
    card: color("card"),
    sunken: color("sunken"),
    line: color("line"),
    edge: color("edge"),
    text: color("text"),
    accent: color("accent"),
    tint: color("tint"),
  };
  const send = (): void => frame?.send({ type: "diagram", text, dark, colors });
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      frame?.close();
      frame = undefined;
      forget();
      resolve({ reason: "it took too long" });
    }, PATIENCE_MS);
    listen = (report) => {
      if (report.type === "ready") return send();
      clearTimeout(timer);
      if (report.type === "drawn") resolve({ ...report, url: `data:image/svg+xml,${encodeURIComponent(report.svg)}` });
      if (report.type === "failed") resolve({ reason: report.reason });
    };
    if (frame) return send();
    frame = openFrame(document.body, (report) => listen(report));
    frame.element.className = "drawing-frame";
  });
}

export function drawDiagram(text: string, dark: boolean): Promise<Drawing> {
  const key = `${dark} ${text}`;
  const known = drawings.get(key);
  if (known) return known;
  const drawing = queue.then(() => draw(text, dark, () => drawings.delete(key)));
  queue = drawing;
  drawings.set(key, drawing);
  return drawing;
}
