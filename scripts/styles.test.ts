// Chromium keeps one list of what to restyle for all `:has()` rules together. If one such rule can match any descendant,
// as `table:has(del) :first-child` does, every change of focus restyles the whole page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const STYLES = join(import.meta.dirname, "..", "web", "styles");

/** `:is()` keeps its first alternative, and any other function loses its arguments. */
function withoutArguments(css: string): string {
  const shorter = css.replace(/(:is)?\(([^(),]*)[^()]*\)/g, (_, is, first) => (is ? first : ""));
  return shorter === css ? css : withoutArguments(shorter);
}

function selectorsIn(sheet: string): string[] {
  const css = readFileSync(join(STYLES, sheet), "utf8").replace(/\/\*.*?\*\//gs, "");
  const lists = withoutArguments(css).match(/[^{};]+(?=\{)/g) ?? [];
  return lists.flatMap((list) => list.split(",").map((selector) => selector.trim()));
}

test("a rule that looks beyond its :has() names a tag, a class or an attribute at its end", () => {
  const withHas = readdirSync(STYLES)
    .flatMap(selectorsIn)
    .filter((selector) => selector.includes(":has"));
  expect(withHas).not.toEqual([]);
  expect(withHas.filter((selector) => /:has.*\s[*:][^\s.#[]*$/.test(selector))).toEqual([]);
});
