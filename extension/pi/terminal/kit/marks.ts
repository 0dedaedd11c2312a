import type { Theme } from "@mariozechner/pi-coding-agent";
import { splitMarks } from "../../../../shared/text/hidden.ts";

/** Colours the marks of hidden characters. Colours do not nest in a terminal, so `paint` gets each piece between them. */
export function withMarks(text: string, theme: Theme, paint = (part: string): string => part): string {
  return splitMarks(text)
    .map((part, at) => (at % 2 ? theme.fg("warning", part) : part && paint(part)))
    .join("");
}

/** What starts each kind of row in a diff. */
export const SIGNS = { added: "+", removed: "-", context: " ", hunk: "", note: "\\" } as const;
