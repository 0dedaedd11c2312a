// Turns the two texts of a changed file into the lines that are shown and compared.
import { markDistinctly } from "../../text/hidden.ts";
import { withoutReturn } from "../../text/line-ends.ts";
import type { Stretch } from "../file.ts";
import type { LoadedText } from "./repository.ts";

export type Text = Extract<LoadedText, { text: string }>;

export interface SideLines {
  /** With a mark in place of each hidden character. */
  lines: string[];
  /** The last line has no newline after it. */
  isCut: boolean;
}

export interface FileLines {
  old: SideLines;
  next: SideLines;
  /** As in `ChangedFile`. */
  lineEnds?: string;
  /** Set unless both sides are plain UTF-8, such as `UTF-16` or `UTF-8 → UTF-8 with a byte order mark`. */
  encoding?: string;
}

/** One word if the sides agree, and otherwise both. Undefined if they agree on what is `usual`. */
function describeSides(old: string | undefined, next: string | undefined, usual: string): string | undefined {
  if (old && next && old !== next) return `${old} → ${next}`;
  const both = old ?? next;
  return both === usual ? undefined : both;
}

function endingOf(text = ""): string | undefined {
  if (!text.includes("\r\n")) return text.includes("\n") ? "LF" : undefined;
  return /(?<!\r)\n/.test(text) ? "mixed" : "CRLF";
}

function sideOf(text: string, hidesReturns: boolean): SideLines {
  const lines = markDistinctly(text).split("\n");
  const last = lines.pop() ?? "";
  const ended = hidesReturns ? lines.map(withoutReturn) : lines;
  return { lines: last ? [...ended, last] : ended, isCut: last !== "" };
}

/** A side is absent if the file does not exist on it. Each CR stays visible, unless every line of both sides has one. */
export function linesOfFile(old: Text | undefined, next: Text | undefined): FileLines {
  const lineEnds = describeSides(endingOf(old?.text), endingOf(next?.text), "LF");
  const encodingOf = (side: Text | undefined): string | undefined => side && (side.encoding ?? "UTF-8");
  return {
    old: sideOf(old?.text ?? "", lineEnds === "CRLF"),
    next: sideOf(next?.text ?? "", lineEnds === "CRLF"),
    lineEnds,
    encoding: describeSides(encodingOf(old), encodingOf(next), "UTF-8"),
  };
}

export function stretchesOf({ lines }: SideLines): Stretch[] {
  return lines.length > 0 ? [{ line: 1, text: lines.join("\n") }] : [];
}
