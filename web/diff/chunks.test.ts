import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { filesIn } from "../../shared/review/diff.ts";
import { matchesFilter } from "../../shared/review/file-state.ts";
import { parseDiff } from "../../shared/review/patch/parse.ts";
import { blocksOf, CHUNK_ROWS, rowsIn } from "./chunks.ts";
import { piecesOf, spansOf } from "./colours.ts";
import { inFolders, treeRows } from "./folders.ts";
import { createSearch, matchesIn, patternFor } from "./search.ts";

const fileOf = (path: string, rows: string[]) =>
  filesIn(parseDiff(`--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${rows.join("\n")}\n`))[0];
const chunksOf = ({ rows, line }) =>
  blocksOf(rows, line).flatMap((block) => ("columns" in block ? block.columns.flat() : block));

/** The coloured parts of each row that has any, such as `token-keyword const`. */
function colours(path: string, rows: string[]) {
  return chunksOf(fileOf(path, rows))
    .flatMap((chunk) => [...spansOf(chunk, path)].filter(([row]) => chunk.runs.flatMap(rowsIn).includes(row)))
    .sort(([a], [b]) => a.line - b.line)
    .map(([{ text }, spans]) => spans.map(([name, from, to]) => `${name} ${text.slice(from, to)}`));
}

test("every row is in one chunk, in order, and no chunk is large", () => {
  const stretch = fc.tuple(
    fc.constantFrom("+a", "-a", " a", "\\ No newline", "@@ @@"),
    fc.integer({ min: 1, max: 200 }),
  );
  const property = fc.property(fc.array(stretch, { minLength: 1, maxLength: 8 }), (stretches) => {
    const file = fileOf(
      "a.ts",
      stretches.flatMap(([row, times]) => Array(row.length === 2 ? times : 1).fill(row)),
    );
    const chunks = chunksOf(file).map(({ runs }) => runs.flatMap(rowsIn));
    expect(chunks.flat().map(({ line }) => line)).toEqual(file.rows.map(({ line }) => line));
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThanOrEqual(4 * CHUNK_ROWS);
  });
  fc.assert(property, { numRuns: scaled(200) });
});

test("each side is coloured as its own text, also from the middle of a comment", () => {
  const [comment, , removed, added] = colours("a.mjs", ["  * if so", "  */", "-/* return a", "+return b"]);
  expect(comment).toEqual(["token-comment  * if so"]);
  expect(removed).toContain("token-comment /* return a");
  expect(added).toContain("token-keyword return");
});

test("changed words are marked to the end of a run that fills many chunks", () => {
  const side = (sign: string, word: string) =>
    Array.from({ length: 150 }, (_, at) => `${sign}row number ${at} ${word}`);
  expect(colours("a.txt", [...side("-", "old"), ...side("+", "new")]).flat()).toEqual([
    ...Array(150).fill("words-removed old"),
    ...Array(150).fill("words-added new"),
  ]);
});

test("an indent is marked only where nothing else in the row has changed", () => {
  expect(colours("a.txt", ["-  keep this line", "+    keep this line"]).flat()).toEqual([
    "words-removed   ",
    "words-added     ",
  ]);
  expect(colours("a.txt", ["-  keep this old line", "+    keep this new line"]).flat()).toEqual([
    "words-removed old",
    "words-added new",
  ]);
});

test("a piece of a row has the names of all the spans that cover it", () => {
  expect(
    piecesOf("abcde", [
      ["x", 0, 3],
      ["y", 2, 4],
    ]),
  ).toEqual([{ text: "ab", name: "x" }, { text: "c", name: "x y" }, { text: "d", name: "y" }, { text: "e" }]);
});

test("the search takes its text literally, in any case, and finds paths, rows and the text between files", () => {
  const parts = parseDiff(
    "Fix A.b(\n\n--- a/a.b(c\n+++ b/a.b(c\n@@ -1,2 +1,2 @@ a.b(\n axb(\n-a.B(1)\n+É a.b(2) A.B(3)\n",
  );
  const linesWith = (text: string) => createSearch(patternFor(text))(parts, ({ rows }) => rows);
  expect(linesWith("a.b(")).toEqual([1, 3, 7, 8]);
  expect(linesWith("é")).toEqual([8]);
  expect(linesWith("[\\-^")).toEqual([]);
  expect(matchesIn("İ a.b(2) A.B(3)", patternFor("a.b(")).map(([, from]) => from)).toEqual([2, 9]);
});

test("the tree joins lone folders, and keeps a file that a series of commits names twice", () => {
  const files = ["src/net/a.ts", "top.md", "src/net/tls/b.ts", "src/net/a.ts"].map((path) => fileOf(path, ["+a"]));
  const names = (entries) => entries.map((entry) => entry.path ?? { [entry.name]: names(entry.entries) });
  expect(names(inFolders(files))).toEqual([
    { "src/net": ["src/net/a.ts", { tls: ["src/net/tls/b.ts"] }, "src/net/a.ts"] },
    "top.md",
  ]);
  expect(treeRows(inFolders(files), new Set(["src/net/tls/"])).map(({ depth }) => depth)).toEqual([0, 1, 1, 1, 0]);
  expect(files.filter((file) => matchesFilter(file, "B.ts net"))).toEqual([files[2]]);
});
