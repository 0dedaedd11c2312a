import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import { diagramKind, type MermaidArt, type Role, render } from "lovely-mermaid";
import { diagramLimit } from "../../../../../shared/markdown/code.ts";
import { indentOf } from "../../../../../shared/markdown/unfenced.ts";
import { excerpt } from "../../../../../shared/text/excerpt.ts";
import { cleanText } from "../../../../../shared/text/text.ts";
import { clip, wrap } from "../wrap.ts";
import { type Block, ifTimeLeft, lastResult } from "./block.ts";
import { codeLine } from "./code.ts";

const COLORS: Partial<Record<Role, ThemeColor>> = { border: "dim", edge: "accent", edgeLabel: "muted" };
const SIDEWAYS = /^([ \t]{0,8}(?:flowchart|graph)) (?:LR|RL)\b/m;

/** The drawing, or why there is none. One that leaves a statement out would misstate its source. */
function draw(source: string): MermaidArt | string {
  const limit = diagramLimit(source);
  if (limit) return limit;
  try {
    const art = ifTimeLeft(() => render(source));
    if (art === undefined) return "there is too much to draw at once";
    if (!art) return diagramKind(source) ? "it does not parse" : "the terminal cannot draw this kind";
    return art.warnings[0] ? excerpt(art.warnings[0], 200) : art;
  } catch {
    return "it does not parse";
  }
}

/** A `mermaid` block as text where it fits, and otherwise its source with the reason. */
export function diagram(source: string, theme: Theme): Pick<Block, "render" | "naturalWidth"> {
  const asWritten = lastResult(() => draw(source));
  const upright = lastResult(() => (SIDEWAYS.test(source) ? draw(source.replace(SIDEWAYS, "$1 TD")) : ""));

  function paint({ text, role }: MermaidArt["styled"][number][number]): string {
    const color = COLORS[role];
    // A label's entities can spell an escape sequence.
    return color ? theme.fg(color, cleanText(text)) : cleanText(text);
  }

  return {
    naturalWidth() {
      const art = asWritten(0);
      return typeof art === "string" ? 0 : art.width;
    },
    render(width) {
      const first = asWritten(0);
      const art = typeof first !== "string" && first.width > width ? upright(0) : first;
      if (typeof art !== "string" && art.width <= width)
        return art.styled.map((row) => clip(row.map(paint).join("").replaceAll("\n", " ").trimEnd(), width));
      const reason = typeof first === "string" ? first : `it needs ${first.width} columns`;
      return [
        ...wrap(theme.fg("dim", `Diagram not drawn: ${reason}.`), width),
        ...source.split("\n").flatMap((line) => codeLine(line, indentOf(line), width)),
      ];
    },
  };
}
