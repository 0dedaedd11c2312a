import type { ComponentChildren } from "preact";
import { parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

const COLOURED = new Set(["keyword", "string", "class", "property", "entity", "comment"]);

/** Each line's tokens as elements, never as an HTML string. Nothing for a language that it does not know. */
export function highlight(source: readonly string[], language: string): ComponentChildren[] | undefined {
  const id = lang(language);
  if (!id || id === "plaintext") return undefined;
  const { lines } = parse(source.join("\n"), languages.find((known) => known.id === id)?.config);
  return source.map((line, at) => {
    const tokens = lines[at]?.tokens ?? [];
    // Colour must never cost a character.
    if (tokens.map(({ value }) => value).join("") !== line) return line;
    return tokens.map(({ type, value }, key) =>
      COLOURED.has(type) ? (
        <span key={key} class={`token-${type}`}>
          {value}
        </span>
      ) : (
        value
      ),
    );
  });
}
