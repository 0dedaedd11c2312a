// The page's side of the sandbox.
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { SandboxReport, SandboxRequest } from "../sandbox/messages.ts";

export interface Frame {
  element: HTMLIFrameElement;
  send(request: SandboxRequest): void;
  close(): void;
}

/** A frame that has no origin, and that neither the keyboard nor the pointer can enter. */
export function openFrame(parent: Element, listen: (report: SandboxReport) => void): Frame {
  const element = Object.assign(document.createElement("iframe"), { title: "Sandbox", inert: true, tabIndex: -1 });
  element.setAttribute("sandbox", "allow-scripts");
  element.src = "sandbox/";
  function hear({ source, data }: MessageEvent<SandboxReport>): void {
    if (source === element.contentWindow) listen(data);
  }
  addEventListener("message", hear);
  parent.append(element);
  return {
    element,
    // The frame has no origin, so the message cannot name a target origin.
    send: (request) => element.contentWindow?.postMessage(request, "*"),
    close() {
      removeEventListener("message", hear);
      element.remove();
    },
  };
}

/** True once the element has come near the screen. A text can hold hundreds of diagrams or mock-ups. */
export function useSeen(element: RefObject<Element | null>): boolean {
  const [seen, setSeen] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
      {
        rootMargin: "1000px",
      },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return seen;
}
