import fc from "fast-check";
import { visit } from "unist-util-visit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { diffOf, reviewOf } from "../testing.ts";
import { prepareDocument, prepareRound } from "./prepare.ts";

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
      if (/^(paragraph|heading|tableRow)$/.test(node.type)) blocks.push([node.data.change, inline(node)]);
      if (node.type !== "code") return;
      node.value.split("\n").forEach((text, at) => {
        const { change = node.data.change, pieces, above = [], below = [] } = node.data.lineChanges?.get(at) ?? {};
        const removed = (lines) => lines.map((line) => ["removed", line]);
        blocks.push(...removed(above), [change, pieces?.map(piece).join("") ?? text], ...removed(below));
      });
    });
  return blocks;
}

const marked = (...versions) =>
  blocksIn(round(...versions))
    .filter(([change]) => change)
    .map((block) => block.join(": "));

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
  ["code", "```\nretry(3);\nend();\n```", "```\nretry(5);\n```", ["changed: retry([-3-]{+5+});", "removed: end();"]],
  [
    "a link's target",
    "See [the docs](https://a.example) now please.",
    "See [the docs](https://b.example) now please.",
    ["changed: See [-the docs-]{+the docs+} now please."],
  ],
  [
    "a definition under a changed block",
    "See [a].\n\nKeep it 30 days.\n\n[a]: https://a.example",
    "See [a].\n\nKeep it 7 days.\n\n[a]: https://b.example",
    ["changed: Keep it [-30-]{+7+} days.", "changed: [a]: https://[-a-]{+b+}.example"],
  ],
  ["a fence's language", "```sh\nls\n```", "```js\nls\n```", ["changed: [-```sh-]{+```js+}"]],
  ["a ticked box", "- [ ] Ship it", "- [x] Ship it", ["changed: Ship it"]],
  ["Japanese", "ログは三十日間保存する。", "ログは七日間保存する。", ["changed: ログは[-三十-]{+七+}日間保存する。"]],
])("a change of %s is marked", (_, old, next, expected) => expect(marked(old, next)).toEqual(expected));

test("the summary counts the changes, and says when there are none", () => {
  const summaries = ["a\n\nb", "a\n\n\nb", "c\n\na\n\nb\n\nd"].map((text) =>
    round("a\n\nb", text).summary.replace(" since your last review", ""),
  );
  expect(summaries).toEqual(["Nothing changed", "Only spacing or line numbers changed", "2 changes"]);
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

test("the prose around a diff in a context is marked too", () => {
  const context = (days) =>
    `Intro.\n\n\`\`\`diff\n${diffOf({ a: [1, ..."abcdefghijkl"] })}\n\`\`\`\n\nKeep it for ${days} days.`;
  const prepared = round(context(30), context(7), "");
  expect(blocksIn(prepared)).toEqual([
    [undefined, "Intro."],
    ["changed", "Keep it for [-30-]{+7+} days."],
  ]);
  expect([prepared.parts.map(({ type }) => type), prepared.changes]).toEqual([["root", "file", "root"], [21]]);
});
