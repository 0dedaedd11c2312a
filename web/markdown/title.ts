import { type ComponentChildren, h } from "preact";
import { titleParts } from "../../shared/markdown/title.ts";

export function withEmphasis(line: string): ComponentChildren {
  return titleParts(line).map(({ text, code, bold, italic }) =>
    [code && "code", italic && "em", bold && "strong"].reduce<ComponentChildren>(
      (inner, tag) => (tag ? h(tag, null, inner) : inner),
      text,
    ),
  );
}
