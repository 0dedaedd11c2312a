// Plain text that may run from right to left.
import { type ComponentChildren, h } from "preact";
import { type Direction, directionOf, hasRtl, splitLtrWords } from "../../shared/markdown/direction.ts";

/**
 * Wraps the paths, options and dates of a right-to-left text, so that the browser does not reorder their characters.
 */
export function withLtrWords(text: string): ComponentChildren {
  return splitLtrWords(text).map((part, at) =>
    at % 2 ? (
      <span key={at} class="ltr-word" dir="ltr">
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** The `dir` for an element that shows `text`. With `auto`, a path at the start would make Arabic run left to right. */
export function dirOf(text: string): Direction | "auto" {
  return (hasRtl(text) && directionOf(text.replace(/`[^`]*`/g, ""))) || "auto";
}

interface WordsProps {
  /** The element. By default the words are part of a line, and do not affect the order of the rest. */
  as?: "bdi" | "span" | "p" | "q" | "dt" | "dd" | "h2";
  class?: string;
  text: string;
}

/** Literal words of the user or the model, which run the way of their language. */
export function Words({ as = "bdi", text, ...props }: WordsProps): ComponentChildren {
  const dir = dirOf(text);
  return h(as, { ...props, dir }, dir === "rtl" ? withLtrWords(text) : text);
}
