import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import { diagramKind, type MermaidArt, type Role, render } from "lovely-mermaid";
import { diagramLimit, upright } from "../../../../../shared/markdown/code.ts";
import { hideLabels, missingLabels, showLabels } from "../../../../../shared/markdown/mermaid.ts";
import { indentOf } from "../../../../../shared/markdown/unfenced.ts";
import { excerpt } from "../../../../../shared/text/excerpt.ts";
import { cleanText } from "../../../../../shared/text/text.ts";
import { clip, codeLine, wrap } from "../wrap.ts";
import { type Block, ifTimeLeft, lastResult, once } from "./block.ts";

const COLORS: Partial<Record<Role, ThemeColor>> = { border: "dim", edge: "accent", edgeLabel: "muted" };

/**
 * The drawing, or the reason why there is none. A drawing that leaves out a statement is refused, since it would
 * mislead.
 */
function draw(source: string): MermaidArt | string {
  const limit = diagramLimit(source);
  if (limit) return limit;
  try {
    const art = ifTimeLeft(() => render(hideLabels(source, " ")));
    if (art === undefined) return "there is too much to draw at once";
    if (!art) return diagramKind(source) ? "it does not parse" : "the terminal cannot draw this kind";
    return art.warnings[0] ? excerpt(showLabels(art.warnings[0]), 200) : art;
  } catch {
    return "it does not parse";
  }
}

/** A `mermaid` block as text where it fits, and otherwise its source with the reason. */
export function diagram(source: string, theme: Theme): Pick<Block, "render" | "naturalWidth"> {
  const asWritten = once(() => draw(source));
  const turnedSource = upright(source);
  const turned = once(() => (turnedSource ? draw(turnedSource) : ""));

  function paint({ text, role }: MermaidArt["styled"][number][number]): string {
    const color = COLORS[role];
    // A label's entities can spell an escape sequence.
    const shown = cleanText(showLabels(text));
    return color ? theme.fg(color, shown) : shown;
  }

  return {
    naturalWidth() {
      const art = asWritten();
      return typeof art === "string" ? 0 : art.width;
    },
    render: lastResult((width) => {
      const first = asWritten();
      const art = typeof first !== "string" && first.width > width ? turned() : first;
      if (typeof art !== "string" && art.width <= width) {
        const missing = missingLabels(source, art.plain.join(""));
        return [
          ...art.styled.map((row) => clip(row.map(paint).join("").replaceAll("\n", " ").trimEnd(), width)),
          ...missing.flatMap((label) => wrap(theme.fg("muted", `In full: ${cleanText(label)}`), width)),
          // The terminal has no switch to the source, which is the only place for a comment.
          ...(source.match(/%%.*/g) ?? []).flatMap((comment) => wrap(theme.fg("muted", comment), width)),
        ];
      }
      const reason = typeof first === "string" ? first : `it needs ${first.width} columns`;
      return [
        ...wrap(theme.fg("dim", `Diagram not drawn: ${reason}.`), width),
        ...source.split("\n").flatMap((line) => codeLine(line, indentOf(line), width)),
      ];
    }),
  };
}
