import type { ComponentChildren } from "preact";
import { splitMarks } from "../../shared/text/hidden.ts";

/** Sets the marks of hidden characters apart from the text around them, which `draw` draws. */
export function withMarks(text: string, draw = (part: string): ComponentChildren => part): ComponentChildren {
  const parts = splitMarks(text);
  if (parts.length === 1) return draw(text);
  return parts.map((part, at) =>
    at % 2 ? (
      <span key={at} class="hidden-mark" dir="ltr">
        {part}
      </span>
    ) : (
      draw(part)
    ),
  );
}
