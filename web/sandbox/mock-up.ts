import DOMPurify from "dompurify";
import { fit, withOwnScreen } from "./fit.ts";
import type { SandboxReport } from "./messages.ts";

/**
 * The content policy blocks scripts and loads, but not a `preconnect`, a nested frame's connection or a refresh. These
 * rules remove those.
 */
const RULES = {
  WHOLE_DOCUMENT: true,
  RETURN_DOM: true as const,
  FORBID_TAGS: ["link", "meta", "base", "iframe", "object", "embed"],
  FORBID_ATTR: ["autofocus", "action", "formaction", "ping"],
};

/** First in the document and without specificity, so that the mock-up's own styles win. */
const DEFAULTS =
  ":where(html) { background: #fff; font: 15px/1.5 system-ui, sans-serif } :where(body) { margin: 16px } html { overflow: hidden !important }";

/** Whether the user would notice that the sanitiser removed this. */
function matters(removed: (typeof DOMPurify.removed)[number]): boolean {
  if ("element" in removed) return removed.element instanceof Element && removed.element.localName !== "meta";
  return /^(?:on|src)/.test(removed.attribute?.name ?? "");
}

/** Replaces this document with the mock-up, and reports its size now and whenever the frame's width changes. */
export function showMockUp(html: string, report: (message: SandboxReport) => void): void {
  const root = DOMPurify.sanitize(html, RULES) as HTMLElement;
  let incomplete = DOMPurify.removed.some(matters);
  // A link keeps its look, and a browser gets no address to connect to in advance.
  for (const link of root.querySelectorAll("a, area")) {
    link.removeAttribute("xlink:href");
    if (link.hasAttribute("href")) link.setAttribute("href", "#");
  }
  for (const sheet of root.querySelectorAll("style")) sheet.textContent = withOwnScreen(sheet.textContent);
  for (const styled of root.querySelectorAll("[style]"))
    styled.setAttribute("style", withOwnScreen(styled.getAttribute("style") ?? ""));
  root.prepend(Object.assign(document.createElement("style"), { textContent: DEFAULTS }));
  root.inert = true;
  document.documentElement.replaceWith(root);

  let measuredAt = 0;
  let size = { width: 0, height: 0 };
  function measure(): void {
    // Only a new width needs a new report. The page sets the frame's height from the report, and that does not affect
    // the layout.
    if (innerWidth === measuredAt) return;
    measuredAt = innerWidth;
    size = fit(root);
    report({ type: "size", ...size, incomplete });
  }
  addEventListener("resize", measure);
  // An image has no size until it is decoded.
  for (const image of root.querySelectorAll("img"))
    image.addEventListener("load", () => {
      measuredAt = 0;
      requestAnimationFrame(measure);
    });
  addEventListener("securitypolicyviolation", () => {
    if (!incomplete) report({ type: "size", ...size, incomplete: true });
    incomplete = true;
  });
  measure();
}
