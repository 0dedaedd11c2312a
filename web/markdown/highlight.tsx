import type { ComponentChildren } from "preact";
import { parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

const COLOURED = new Set(["keyword", "string", "class", "property", "entity", "comment"]);

export interface Token {
  text: string;
  /** Such as `keyword`. Absent for text in the usual colour. */
  colour?: string;
}

/** Each line's tokens. Nothing for a language that it does not know. */
export function tokensOf(source: readonly string[], language: string): Token[][] | undefined {
  const id = lang(language);
  if (!id || id === "plaintext") return undefined;
  const { lines } = parse(source.join("\n"), languages.find((known) => known.id === id)?.config);
  return source.map((line, at) => {
    const tokens = lines[at]?.tokens ?? [];
    // If the highlighter has lost or changed a character, the line is shown without colour.
    if (tokens.map(({ value }) => value).join("") !== line) return [{ text: line }];
    return tokens.map(({ type, value }) => ({ text: value, colour: COLOURED.has(type) ? type : undefined }));
  });
}

/** Each line's tokens as elements, never as an HTML string. */
export function highlight(source: readonly string[], language: string): ComponentChildren[] | undefined {
  return tokensOf(source, language)?.map((tokens) =>
    tokens.map(({ text, colour }, key) =>
      colour ? (
        <span key={key} class={`token-${colour}`}>
          {text}
        </span>
      ) : (
        text
      ),
    ),
  );
}
