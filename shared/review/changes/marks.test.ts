import fc from "fast-check";
import { visit } from "unist-util-visit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { diffOf, reviewOf } from "../testing.ts";
import { prepareClean, prepareDocument, prepareRound } from "./prepare.ts";

// With the clocks stopped, a busy machine cannot make a comparison run out of time.
beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance"] }));
afterEach(() => vi.useRealTimers());

const inNextRound = (earlier, text, file = "plan.md") => reviewOf(file, text, earlier);
const round = (...versions) => prepareDocument(inNextRound(...versions));

const piece = ({ text, mark }) => (mark === "added" ? `{+${text}+}` : mark ? `[-${text}-]` : text);

function inline(node) {
  if (node.type === "removedWords") return `[-${node.value}-]`;
  const text = node.value ?? node.children?.map(inline).join(node.type === "tableRow" ? " | " : "") ?? "";
  return node.type === "addedWords" ? `{+${text}+}` : text;
}

/** Each block as `[change, text]`, with its words marked as `git diff --word-diff` does. */
function blocksIn({ parts }) {
  const blocks = [];
  for (const root of parts.filter(({ type }) => type === "root"))
    visit(root, (node) => {
      if (/^(paragraph|heading|tableRow)$/.test(node.type))
        blocks.push([node.data.change, inline(node), node.data.moved]);
      if (node.type !== "code") return;
      node.value.split("\n").forEach((text, at) => {
        const {
          change = node.data.change,
          moved,
          pieces,
          above = [],
          below = [],
        } = node.data.lineChanges?.get(at) ?? {};
        const removed = (lines) => lines.map((line) => ["removed", line]);
        blocks.push(...removed(above), [change, pieces?.map(piece).join("") ?? text, moved], ...removed(below));
      });
    });
  return blocks;
}

const marked = (...versions) =>
  blocksIn(round(...versions))
    .filter(([change, , moved]) => change || moved)
    .map(([change, text, moved]) => `${[moved && `moved ${moved}`, change].filter(Boolean).join(", ")}: ${text}`);

test.each([
  [
    "a number",
    "Keep logs\nfor 30 days.\n\nOther.",
    "Keep logs\nfor 7 days.\n\nOther.",
    ["changed: Keep logs for [-30-]{+7+} days."],
  ],
  [
    "a paragraph's last line",
    "Copy the rows over.\nThen check.",
    "Copy the rows over.",
    ["changed: Copy the rows over.[- Then check.-]"],
  ],
  [
    "a new first line",
    "Copy the rows over.",
    "Wait.\nCopy the rows over.",
    ["changed: {+Wait.+}{+ +}Copy the rows over."],
  ],
  [
    "a phrase",
    "Restore from last good backup.",
    "Restore from a backup.",
    ["changed: Restore from [-last good -]{+a +}backup."],
  ],
  ["an item", "- one\n- two\n- three", "- one\n- three", ["removed: [-two-]"]],
  ["a row", "a | b\n-|-\nx | 1\ny | 2", "a | b\n-|-\nx | 1", ["removed: y | 2"]],
  ["an emptied cell", "a | b\n-|-\n| long name | 1 |", "a | b\n-|-\n| long name | |", ["changed: long name | [-1-]"]],
  [
    "code",
    "```\nretry(3);\nend();\n```",
    "```\nretry(5);\n```",
    ["removed: retry(3);", "removed: end();", "changed: retry({+5+});"],
  ],
  [
    "a link's target",
    "See [the docs](https://a.example) now please.",
    "See [the docs](https://b.example) now please.",
    ["changed: See the docs[- (https://a.example)-] now please."],
  ],
  [
    "a definition under a changed block",
    "See [a].\n\nKeep it 30 days.\n\n[a]: https://a.example",
    "See [a].\n\nKeep it 7 days.\n\n[a]: https://b.example",
    ["changed: Keep it [-30-]{+7+} days.", "changed: [a]: https://[-a-]{+b+}.example"],
  ],
  ["a fence's language", "```sh\nls\n```", "```js\nls\n```", ["changed: [-```sh-]{+```js+}"]],
  ["emphasis", "Do not drop it.", "Do **not** drop it.", ["changed: Do {+not+} drop it."]],
  ["a link's title", 'See [it](/a "old").', 'See [it](/a "new").', ["changed: See it[- (/a, old)-]."]],
  [
    "a link that is gone",
    "See [the docs](/a) now.",
    "See the docs now.",
    ["changed: See {+the+} {+docs+}[- (/a)-] now."],
  ],
  ["a heading's level", "## Rollout", "### Rollout", ["changed: Rollout"]],
  ["a year in a heading", "## 2024 roadmap", "## 2025 roadmap", ["changed: [-2024-]{+2025+} roadmap"]],
  ["the step that a sentence names", "Step 3 is slow.", "Step 4 is slow.", ["changed: Step [-3-]{+4+} is slow."]],
  ["a number in a first column", "a | b\n-|-\n30 | days", "a | b\n-|-\n7 | days", ["changed: [-30-]{+7+} | days"]],
  ["a column's alignment", "a | b\n-|-\nx | 1", "a  | b\n-|-:\nx | 1", ["changed: a | b"]],
  ["indentation in code", "```\nif a:\n  b()\n```", "```\nif a:\nb()\n```", ["removed:   b()", "changed: b()"]],
  [
    "a fence's language beside a new line",
    "```sh\nls\n```",
    "```js\nls \n```",
    ["changed: [-```sh-]{+```js+}", "removed: ls", "changed: ls{+ +}"],
  ],
  ["a ticked box", "- [ ] Ship it", "- [x] Ship it", ["changed: Ship it"]],
  ["Japanese", "ログは三十日間保存する。", "ログは七日間保存する。", ["changed: ログは[-三十-]{+七+}日間保存する。"]],
])("a change of %s is marked", (_, old, next, expected) => expect(marked(old, next)).toEqual(expected));

test.each([
  ["a list", (steps) => steps.map((step, at) => `${at + 1}. ${step}`).join("\n")],
  ["numbered headings", (steps) => steps.map((step, at) => `## ${at + 1}. ${step}`).join("\n\n")],
  ["named steps", (steps) => steps.map((step, at) => `### Step ${at + 1}: ${step}`).join("\n\n")],
  ["bold steps", (steps) => steps.map((step, at) => `**Phase ${at + 1}:** ${step}`).join("\n\n")],
  ["subsections", (steps) => steps.map((step, at) => `### 2.${at + 1} ${step}`).join("\n\n")],
  ["a table", (steps) => `| # | What |\n|-|-|\n${steps.map((step, at) => `| ${at + 1} | ${step} |`).join("\n")}`],
])("a new first step in %s is the only change", (_, planOf) => {
  const steps = ["Copy the rows", "Check the counts", "Switch the readers", "Drop the table"];
  const versions = [planOf(steps), planOf(["Take a backup", ...steps])];
  expect(marked(...versions)).toEqual([expect.stringMatching(/^added: .*Take a backup$/)]);
  expect(round(...versions).summary).toBe("1 change since your last review");
});

test.each([
  [
    "a paragraph",
    "Keep the **old\nrows** for `30\ndays`, then [drop\nthem](/a).",
    "Keep the\n**old rows** for `30 days`,\nthen [drop them](/a).",
  ],
  ["an item", "- Keep the old rows\n  for a month.", "* Keep the old\n  rows for a month."],
  ["a quote", "> Keep the old rows\n> for a month.", "> Keep the old\n> rows for a month."],
  ["Japanese", "ログは三十日間\n保存する。", "ログは\n三十日間保存する。"],
  ["a table", "|a|b|\n|-|-:|\n|long|1|", "| a    |   b |\n| ---- | --: |\n| long |   1 |"],
  ["a table's rule", "|a|b|\n|-|-|\n|x|1|", "|a|b|\n| --- | --- |\n|x|1|"],
])("laying out %s anew is no change", (_, old, next) => {
  expect([marked(old, next), round(old, next).changes]).toEqual([[], []]);
});

test("of two swapped sections that end alike, one is marked as moved, with its own changes", () => {
  const section = (name, ...lines) => [`## ${name}`, ...lines, "Run the tests."].join("\n\n");
  const api = section("API", "Add the endpoint.", "Version it.", "Document each field.", "Tell the clients.");
  const old = [section("Cache", "Keep entries for 30 days.", "Warm it at night."), api].join("\n\n");
  const next = [api, section("Cache", "Keep entries for 7 days.")].join("\n\n");
  expect(marked(old, next)).toEqual([
    "moved first: Cache",
    "moved rest, changed: Keep entries for [-30-]{+7+} days.",
    "removed: [-Warm it at night.-]",
    "moved rest: Run the tests.",
  ]);
  expect(round(old, next).summary).toBe("3 changes since your last review");
});

test("markup that changes around equal lines is marked inside a moved section too", () => {
  const note = (kind, language) =>
    `## Cache\n\n> [!${kind}]\n> Entries expire.\n\n\`\`\`${language}\nflush the cache\n\`\`\``;
  const api = "## API\n\nAdd the endpoint.\n\nVersion it.\n\nDocument each field.";
  expect(marked(`${note("NOTE", "sh")}\n\n${api}`, `${api}\n\n${note("WARNING", "sql")}`)).toEqual([
    "moved first: Cache",
    "moved rest, changed: Entries expire.",
    "changed: [-```sh-]{+```sql+}",
    "moved rest: flush the cache",
  ]);
});

test("a rewritten block of code is its old lines and then its new ones, and has a clean form", () => {
  const fenced = (...lines) => ["```", "start()", ...lines, "```"].join("\n");
  const versions = [
    fenced("const tokens = Number(a);", "return tokens;"),
    fenced("local tokens = tonumber(a)", "return tokens"),
  ];
  expect(marked(...versions)).toEqual([
    "removed: const tokens = Number(a);",
    "removed: return tokens;",
    "changed: {+local+} tokens = {+tonumber+}(a)",
    "changed: return tokens",
  ]);
  expect(round(...versions).changes).toEqual([3]);
  expect(blocksIn(prepareClean(inNextRound(...versions))).filter(([change]) => change)).toEqual([]);
});

test("a function that moved is marked as moved, and a short line that comes back elsewhere is not", () => {
  const body = (name, ...lines) => [`function ${name}() {`, `  prepare("${name}");`, ...lines, "}"];
  const long = body("load", "  open();", "  read();", "  close();");
  const old = [...body("save"), ...long, ...body("one", "  stop();"), ...body("two")];
  const next = [...long, ...body("save"), ...body("one"), ...body("two", "  stop();")];
  expect(marked(old.join("\n"), next.join("\n"), "a.js")).toEqual([
    "moved first: function save() {",
    'moved rest:   prepare("save");',
    "moved rest: }",
    "removed:   stop();",
    "added:   stop();",
  ]);
});

test("the summary counts the changes, and says when there are none", () => {
  const summaries = ["a\n\nb", "a\n\n\nb", "c\n\na\n\nb\n\nd"].map((text) =>
    round("a\n\nb", text).summary.replace(" since your last review", ""),
  );
  expect(summaries).toEqual(["Nothing changed", "Only spacing or numbering changed", "2 changes"]);
});

const FORMS = {
  paragraph: (words) => `\n${words.join(" ").replace(/(\S+ \S+ \S+) /g, "$1\n")}\n`,
  heading: (words) => `\n## ${words.join(" ")}\n`,
  item: (words) => `- ${words.join(" ")}`,
  quote: (words) => `\n> **${words[0]}** ${words.slice(1).join(" ")}\n`,
  code: (words) => `\n\`\`\`js\n${words.join("\n")}\n\`\`\`\n`,
  table: (words) =>
    `\n| ${words[0]} |\n| - |\n${words
      .slice(1)
      .map((word) => `| ${word} |\n`)
      .join("")}`,
};
const fate = fc.constantFrom("kept", "kept", "kept", "kept", "old", "new");
const plans = fc.array(
  fc.record({
    form: fc.constantFrom(...Object.keys(FORMS)),
    whole: fate,
    words: fc.array(fate, { minLength: 1, maxLength: 9 }),
    edited: fc.boolean(),
  }),
  { minLength: 1, maxLength: 14 },
);

test("for any two versions of a plan, every changed word is marked, and no untouched block is", () => {
  fc.assert(
    fc.property(plans, fc.boolean(), (plan, defines) => {
      // Each word is unique, and its name says which versions have it, and whether its block is untouched.
      const blocks = plan.map(({ form, whole, words, edited }, at) => {
        const name = (own) => (whole !== "kept" ? whole : edited ? own : "untouched");
        return { form, words: words.map((own, index) => `${name(own)}${at}x${index}`) };
      });
      const without = (gone) =>
        [
          // A plan with a definition is compared whole, and any other in sections.
          defines ? "[Start]\n\n[Start]: https://example.com" : "Start",
          "",
          ...blocks.flatMap(({ form, words }) => {
            const left = words.filter((word) => !word.startsWith(gone));
            return left.length > 0 ? FORMS[form](left) : [];
          }),
        ].join("\n");
      const old = without("new");
      const next = without("old");
      const shown = blocksIn(round(old, next));
      const wordsIn = (text) => text.match(/[a-z]+\d+x\d+/g) ?? [];
      const within = (change, marks) =>
        shown.flatMap(([own, text]) => wordsIn(own === change ? text : (text.match(marks)?.join(" ") ?? "")));

      expect(within("added", /\{\+.*?\+\}/gs)).toEqual(
        expect.arrayContaining(wordsIn(next).filter((word) => word.startsWith("new"))),
      );
      expect(within("removed", /\[-.*?-\]/gs)).toEqual(
        expect.arrayContaining(wordsIn(old).filter((word) => word.startsWith("old"))),
      );
      expect(shown.filter(([change, text]) => change && text.includes("untouched"))).toEqual([]);
      const remaining = shown.flatMap(([change, text]) =>
        change === "removed" ? [] : wordsIn(text.replace(/\[-.*?-\]/gs, " ")),
      );
      expect(remaining).toEqual(wordsIn(next));
    }),
    { numRuns: scaled(400) },
  );
});

test("a plan too large to format still has its one changed word marked, and out of time whole blocks are marked", () => {
  const plan = (word) =>
    Array.from({ length: 12_000 }, (_, at) => `Step ${at} ${word} the rows, and then checks them.`).join("\n\n");
  const old = plan("copies");
  expect(marked(old, old.replace("11999 copies", "11999 drops"))).toEqual([
    "changed: Step 11999 [-copies-]{+drops+} the rows, and then checks them.",
  ]);
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now++);
  expect(blocksIn(round(old, plan("moves"))).filter(([change, text]) => text && !change)).toEqual([]);
});

test("a comparison that takes long lets other work run meanwhile", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 60));
  const other = vi.fn();
  setTimeout(other);
  const prepared = await prepareRound(inNextRound("a", "a\n\nb"));
  clock.mockRestore();
  expect([other.mock.calls.length, prepared.summary]).toEqual([1, "1 change since your last review"]);
});

test("in a diff, the files and rows that differ are marked, and those that are gone are listed", () => {
  const old = diffOf({ same: [1, "a"], edited: [1, "b", "c"], gone: [1, "d"] });
  const { fileChanges, summary } = round(
    old,
    diffOf({ fresh: [1, "e"], same: [1, "a"], edited: [1, "b", "f"] }),
    "x.diff",
  );
  expect([...fileChanges.files].map(([{ path }, change]) => [path, change])).toEqual([
    ["fresh", "added"],
    ["edited", "changed"],
  ]);
  expect([[...fileChanges.rows], [...fileChanges.dropped]]).toMatchObject([[13], [[12, [{ text: "c" }]]]]);
  expect([fileChanges.gone.map(({ path }) => path), summary]).toEqual([
    ["gone"],
    "3 files changed since your last review",
  ]);
});

test("in a diff, an edit that has moved to an equal block is marked at its new place", () => {
  const patchAt = (line) =>
    `--- a/x.yml\n+++ b/x.yml\n@@ -${line},2 +${line},2 @@\n retries: 3\n-timeout: 30\n+timeout: 60`;
  const { fileChanges } = round(patchAt(2), patchAt(12), "x.diff");
  expect([...fileChanges.rows]).toEqual([5, 6]);
  expect([...fileChanges.dropped.values()].flat().map(({ text }) => text)).toEqual(["timeout: 30", "timeout: 60"]);
});

test("the prose around a diff in a context is marked too", () => {
  const context = (days) =>
    `Intro.\n\n\`\`\`diff\n${diffOf({ a: [1, ..."abcdefghijkl"] })}\n\`\`\`\n\nKeep it for ${days} days.`;
  const prepared = round(context(30), context(7), "");
  expect(blocksIn(prepared)).toEqual([
    [undefined, "Intro.", undefined],
    ["changed", "Keep it for [-30-]{+7+} days.", undefined],
  ]);
  expect([prepared.parts.map(({ type }) => type), prepared.changes]).toEqual([["root", "file", "root"], [21]]);
});
