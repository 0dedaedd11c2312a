// The folders of shared/ and web/ are stacks, so that a reader can learn them from the bottom up.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const STACKS = {
  shared: ["text", "kinds", "markdown", "review", "ask", "result", "protocol", "repair", "steps"],
  web: [
    "connection",
    "asks",
    "controls",
    "sandbox",
    "markdown",
    "input",
    "diff",
    "reader",
    "kinds",
    "question",
    "frame",
  ],
};

const RELATIVE_IMPORT = /(?:from |import\(?\s*)"(\.[^"]+)"/g;
const isSource = (path: string) => /\.tsx?$/.test(path) && !/(\.test|testing)\.ts$/.test(path);

test.each(Object.entries(STACKS))("each folder of %s/ imports only from the folders below it", (name, stack) => {
  const root = join(import.meta.dirname, "..", name);
  const folderOf = (path: string) => relative(root, path).split(sep)[0];
  const sources = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => isSource(path) && path.includes(sep))
    .map((path) => join(root, path));
  expect(new Set(sources.map(folderOf))).toEqual(new Set(stack));

  const upward = sources.flatMap((source) =>
    [...readFileSync(source, "utf8").matchAll(RELATIVE_IMPORT)]
      .map(([, specifier]) => join(dirname(source), specifier))
      .filter((target) => stack.indexOf(folderOf(target)) > stack.indexOf(folderOf(source)))
      .map((target) => `${relative(root, source)} imports ${relative(root, target)}`),
  );
  expect(upward).toEqual([]);
});
