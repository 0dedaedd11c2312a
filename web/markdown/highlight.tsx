import type { ComponentChildren } from "preact";
import { parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

/** Beyond this, the elements would cost more than the colour is worth. */
const MAX_CHARS = 50_000;
const COLOURED = new Set(["keyword", "string", "class", "property", "entity", "comment"]);

/** Tokens as elements, never as an HTML string. Nothing for a language that it does not know. */
export function highlight(code: string, language: string): ComponentChildren {
  const id = lang(language);
  if (!id || id === "plaintext" || code.length > MAX_CHARS) return undefined;
  const { lines } = parse(code, languages.find((known) => known.id === id)?.config);
  return lines.map(({ tokens }, at) => [
    at > 0 && "\n",
    tokens.map(({ type, value }, key) =>
      COLOURED.has(type) ? (
        <span key={key} class={`token-${type}`}>
          {value}
        </span>
      ) : (
        value
      ),
    ),
  ]);
}
