import library from "@mermaid-js/tiny/dist/mermaid.tiny.js?url";
import { hideLabels, missingLabels, showLabels } from "../../shared/markdown/mermaid.ts";
import { keepReadable } from "./contrast.ts";
import type { DiagramRequest, Drawn } from "./messages.ts";
import { FONT, themeCssOf, themeOf } from "./theme.ts";

interface Mermaid {
  initialize(config: object): void;
  render(id: string, text: string): Promise<{ svg: string }>;
}

let loading: Promise<Mermaid> | undefined;

function load(): Promise<Mermaid> {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: library });
    script.onload = () => resolve((window as unknown as { mermaid: Mermaid }).mermaid);
    script.onerror = () => {
      loading = undefined;
      reject(new Error("the drawing library did not load"));
    };
    document.head.append(script);
  });
}

/** The diagram as an SVG file with a size. The page shows it as an image, in which nothing runs or loads. */
export async function drawDiagram(request: DiagramRequest): Promise<Drawn> {
  loading ??= load();
  const mermaid = await loading;
  const fixed = {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    maxEdges: 150,
    htmlLabels: false,
    theme: "base",
    themeVariables: themeOf(request),
    // A label is laid out in this document before it becomes an image.
    dompurifyConfig: { FORBID_TAGS: ["style", "link", "meta", "iframe", "img", "a"] },
  };
  mermaid.initialize({
    ...fixed,
    // What a directive in the diagram cannot change.
    secure: ["secure", "maxTextSize", ...Object.keys(fixed)],
    fontFamily: FONT,
    themeCSS: themeCssOf(request),
    flowchart: { nodeSpacing: 32, rankSpacing: 40, padding: 12 },
    // The figure of an `actor` is higher than a box, and its name stands below it.
    sequence: { mirrorActors: false, height: /^\s*actor /m.test(request.text) ? 70 : 44, width: 120, actorMargin: 32 },
  });
  const { svg } = await mermaid.render("diagram", hideLabels(request.text, "<br>"));
  // What Mermaid gives is HTML, and an image must be well-formed XML.
  const root = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  if (!root) throw new Error("nothing was drawn");
  const { width, height } = root.viewBox.baseVal ?? {};
  root.setAttribute("width", String(width || 600));
  root.setAttribute("height", String(height || 400));
  root.style.maxWidth = "";
  root.style.background = request.colors.card;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = showLabels(texts.currentNode.nodeValue ?? "");
  document.body.append(root);
  try {
    keepReadable(root);
    const labels = [...root.querySelectorAll("text, foreignObject")].filter((label) => label.textContent.trim());
    return {
      svg: new XMLSerializer().serializeToString(root),
      width: width || 600,
      fontSize: Math.min(14, ...labels.map((label) => Number.parseFloat(getComputedStyle(label).fontSize))),
      missing: missingLabels(request.text, labels.map((label) => label.textContent).join("")),
    };
  } finally {
    root.remove();
  }
}
