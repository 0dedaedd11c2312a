import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { prepareDocument } from "../changes/prepare.ts";
import { filesIn } from "../diff.ts";
import { viewedId } from "../places.ts";
import { placeAt } from "../pointing.ts";
import { withTexts } from "../repository/with-texts.ts";
import { reviewsOf } from "../review.ts";
import { documentsWith, reviewOf, threadOf } from "../testing.ts";
import { followPlaces } from "./drafts.ts";
import { nextRound, stillViewed } from "./next-round.ts";

/** Such as `a.ts:4-5 old, changed`, or `above` for a thread that is listed above the document. */
function describeThread({ place: { path, occurrence, side, line, lastLine }, above, changed }) {
  const name = path && `${path}${occurrence ? `#${occurrence}` : ""}`;
  const lines = above ? "above" : line && `${line}${lastLine ? `-${lastLine}` : ""}${side === "old" ? " old" : ""}`;
  return `${[name, lines].filter(Boolean).join(":")}${changed ? ", changed" : ""}`;
}

/** Comments in the first review, and says where the thread is in each later one. */
function follow(place, [first, ...later]) {
  let threads = [threadOf({ ...place, text: "Why?" })];
  let before = first;
  return later.map((review) => {
    threads = JSON.parse(JSON.stringify(nextRound(before, threads, review).threads));
    before = review;
    return describeThread(threads[0]);
  });
}

/** `pointed` is a line of the first version, or what the user selected in it. */
function followIn(name, pointed, ...texts) {
  const reviews = texts.map((text) => reviewOf(name, text));
  return follow(placeAt(reviews[0], typeof pointed === "number" ? { from: pointed } : pointed), reviews);
}

describe("in a plan", () => {
  const inPlan = (...given) => followIn("plan.md", ...given);
  const sections = (...names) => names.map((name) => `## ${name}\n\nWork on ${name}.\n\nRun the tests.`).join("\n\n");

  test.each([
    ["a new first step", 2, "1. Copy rows\n2. Drop it", "1. Back up\n2. Copy rows\n3. Drop it", "3"],
    ["a renumbered heading", 1, "## Step 1: Drop it", "## Step 1: Back up\n\n## Step 2: Drop it", "3"],
    ["a realigned table", 3, "|a|b|\n|-|-|\n|long|1|", "| a    | b |\n| ---- | - |\n| long | 1 |", "3"],
    ["swapped sections that end alike", 5, sections("cache", "api"), sections("api", "cache"), "11"],
    ["a new section that ends alike", 5, sections("cache", "api"), sections("cache", "queue", "api"), "5"],
    ["a deleted section that ended alike", 5, sections("cache", "api"), sections("api"), "above, changed"],
    [
      "another section in its place",
      5,
      sections("cache"),
      "## Billing\n\nSend mail.\n\nRun the tests.",
      "above, changed",
    ],
    [
      "a copy right below it",
      2,
      "- Copy rows\n- Drop it\n- Tell Ann",
      "- Copy rows\n- Drop it\n- Drop it\n- Tell Ann",
      "2",
    ],
    ["a copy elsewhere", 3, "- Copy rows\n- Tell Ann\n- Drop it", "- Drop it\n- Copy rows\n- Tell Ann\n- Drop it", "4"],
    ["a copy that could be either", 2, "- Copy\n- Test\n- Ship", "- Copy\n- Test\n- Wait\n- Test\n- Ship", "above"],
    [
      "two similar items that swap",
      1,
      "- Deploy to staging\n- Deploy to production",
      "- Deploy to production\n- Deploy to staging",
      "2",
    ],
    [
      "another step in its place",
      2,
      "- Copy\n- Drop the table\n- Ship",
      "- Copy\n- Notify the team\n- Ship",
      "above, changed",
    ],
    ["one other word in a short line", 3, "Copy.\n\nUse Postgres.", "Copy.\n\nUse Redis.", "3, changed"],
    ["a sentence added to its paragraph", 1, "Retry.\n\nEnd.", "Retry.\nThen stop.\n\nEnd.", "1-2, changed"],
    [
      "a number that wrapping put first",
      { from: 1, to: 2 },
      "Keep them for\n30. No more.",
      "Keep them for\n7. No more.",
      "1-2, changed",
    ],
    [
      "rewrapped Japanese",
      { from: 1, to: 2 },
      "ログは三十日間\n保存する。",
      "前置き。\n\nログは\n三十日間保存する。",
      "3-4",
    ],
    ["a new target of its link", 1, "See [the docs](/a) first.", "See [the docs](/b) first.", "1, changed"],
    ["a new label on its fence", 2, "```lua\nlocal a = 1\nf()\n```", "Intro.\n\n```luau\nlocal a = 1\ng(2)\n```", "4"],
    ["an edit above an empty line", 2, "One.\n\nTwo.", "Zero.\n\nOne.\n\nTwo.", "4"],
  ])("a thread follows %s", (_, pointed, old, next, expected) => {
    expect(inPlan(pointed, old, next)).toEqual([expected]);
  });

  test("a line keeps its own words through any wrapping, and an edit beside them is none of its own", () => {
    const lines = [
      "First we copy every row to the new table and",
      "then we compare the counts of both tables and",
      "at last we drop the old one.",
    ];
    const rewrapped =
      "First we copy every row to the new table and then we compare\nthe counts of both tables and at last we drop the old one.";
    const edits = [rewrapped.replace("copy", "move"), rewrapped.replace("counts", "sums"), lines.join("\n")];
    expect(inPlan(2, lines.join("\n"), rewrapped, ...edits)).toEqual(["1-2", "1-2", "1-2, changed", "2"]);
  });

  test("selected words have changed only while they differ from those at the comment", () => {
    const plan = (days, where) => `Keep **the logs** for ${days} days, in ${where}.`;
    const plans = [plan(30, "the EU"), plan(30, "Asia"), plan(300, "Asia"), plan(7, "Asia"), plan(30, "Peru")];
    expect(inPlan({ from: 1, quote: "30" }, ...plans)).toEqual(["1", "1, changed", "1, changed", "1"]);
    expect(inPlan({ from: 1, quote: "Keep the logs for" }, ...plans)).toEqual(["1", "1", "1", "1"]);
  });

  test("a deleted passage takes its thread back when it returns, and an equal one elsewhere does not", () => {
    const whole = sections("cache", "api");
    const without = whole.replace("\n\nRun the tests.", "");
    const elsewhere = `${without}\n\n${sections("queue")}`;
    expect(inPlan(5, whole, without, elsewhere, whole)).toEqual(["above, changed", "above, changed", "5"]);
  });

  test("a passage that returns after the user has answered its deletion has changed", () => {
    const [whole, without] = ["Copy.\n\nDrop the table.\n\nShip.", "Copy.\n\nShip."].map((text) =>
      reviewOf("plan.md", text),
    );
    const [lost] = nextRound(whole, [threadOf({ ...placeAt(whole, { from: 3 }), text: "Why?" })], without).threads;
    expect(nextRound(without, [{ ...lost, changed: false }], whole).threads.map(describeThread)).toEqual([
      "3, changed",
    ]);
  });

  test("a thread goes to its suggestion when that is applied, however different it is", () => {
    const [old, next] = ["Drop the table.", "Archive all rows."].map((step) =>
      reviewOf("plan.md", `- Copy\n- ${step}\n- Ship`),
    );
    const thread = threadOf({ ...placeAt(old, { from: 2 }), text: "" });
    thread.messages[0].replacement = "- Archive all rows.";
    expect(nextRound(old, [thread], next).threads.map(describeThread)).toEqual(["2, changed"]);
  });

  test("a draft is found only while its quote stands at its own passage", () => {
    const old = documentsWith("plan.md", sections("cache", "api"));
    const draft = placeAt(reviewsOf(old)[0], { from: 5 });
    const lineIn = (text, from = old) => followPlaces(from, documentsWith("plan.md", text))(draft)?.line;
    expect([lineIn(sections("api", "cache")), lineIn(sections("api"))]).toEqual([11, undefined]);
    expect([lineIn(`New.\n\n${sections("api")}`, {}), lineIn(`New.\n\n${sections("api", "x")}`, {})]).toEqual([
      7,
      undefined,
    ]);
  });
});

describe("in code", () => {
  const flat = (staging, production) => `# staging\nTIMEOUT=${staging}\n\n# production\nTIMEOUT=${production}`;
  const nested = (staging, production) =>
    `staging:\n  db:\n    pool: ${staging}\nproduction:\n  db:\n    pool: ${production}`;
  const settings = (staging, production) =>
    `staging:\n  retries: 3\n  timeout: ${staging}\nproduction:\n  retries: 3\n  timeout: ${production}`;

  test.each([
    ["a call that is split", "a.ts", 2, "a();\nsend(one, two);\nb();", "a();\nsend(\n  one,\n  two\n);\nb();", "2-5"],
    ["a call that is joined", "a.ts", 3, "a();\nsend(\n  first,\n  two);\nb();", "a();\nsend(first, two);\nb();", "2"],
    ["a line that grows", "a.ts", 1, "retry(3)\nend()", "retry(3) || die()\nend(1)", "1, changed"],
    ["a line that is commented out", "a.ts", 2, "a();\nwipe(disk);\nb();", "a();\n// wipe(disk);\nb();", "2, changed"],
    ["a deeper indentation", "a.ts", 1, "connect(host);", "try {\n  connect(host);\n} finally {}", "2"],
    [
      "an indentation that has a meaning",
      "a.py",
      3,
      "for a in b:\n  one(a)\n  two(b)",
      "for a in b:\n  one(a)\ntwo(b)",
      "3, changed",
    ],
    ["a value that moves to an equal block", "a.yml", 3, settings(60, 30), settings(30, 60), "3, changed"],
    ["the same under comments", ".env", 2, flat(60, 30), flat(30, 60), "2, changed"],
    ["the same in nested blocks", "a.yml", 3, nested(60, 30), nested(30, 60), "3, changed"],
    [
      "a closing brace",
      "a.ts",
      3,
      "if (a) {\n  one();\n}\nend();",
      "if (a) {\n  one();\n}\nif (b) {\n  two();\n}\nend();",
      "3",
    ],
  ])("a thread follows %s", (_, name, line, old, next, expected) => {
    expect(followIn(name, line, old, next)).toEqual([expected]);
  });
});

test("in a very long file, a thread follows its line through a far move, and not to an equal line elsewhere", () => {
  const functions = Array.from(
    { length: 3000 },
    (_, at) => `function load${at}() {\n  openTheLedger(${at});\n  closeEveryOpenHandle();\n}`,
  );
  const moved = [...functions.slice(0, 10), ...functions.slice(11), functions[10].replace("(10)", "(10, true)")];
  const texts = [functions, moved, moved.slice(0, -1), functions].map((all) => all.join("\n"));
  expect(followIn("a.ts", 42, ...texts.slice(0, 3))).toEqual(["11998, changed", "above, changed"]);
  expect(followIn("a.ts", 43, ...texts.slice(0, 3))).toEqual(["11999", "above, changed"]);
  expect(followIn("a.ts", 6003, ...texts)).toEqual(["5999", "5999", "6003"]);
});

test("in any two texts, a thread is on lines that exist, and in an untouched part of the text it has not changed", () => {
  const signs = [
    "",
    "",
    "-",
    "1.",
    "2. Go.",
    "# A",
    "```",
    "```js",
    "> b c",
    "| 1 | a |",
    "|-|-|",
    "//",
    "// d. e",
    "}",
    "  f(",
    "。",
    " * ",
  ];
  const lines = fc.array(fc.constantFrom(...signs), { maxLength: 14 });
  const names = fc.constantFrom("a.md", "a.ts", "a.py");
  fc.assert(
    fc.property(names, lines, lines, fc.nat(15), fc.nat(3), (name, olds, nexts, line, more) => {
      const texts = [olds, nexts].map((own) => ["Keep this line.", "", "# Rest", ...own].join("\n"));
      const [before, next] = texts.map((text) => reviewOf(name, text));
      const threads = [{ from: 1 }, { from: line + 3, to: line + 3 + more }].map((pointed) =>
        threadOf({ ...placeAt(before, pointed), text: "" }),
      );
      const [first, { place }] = nextRound(before, threads, next).threads;
      expect(describeThread(first)).toBe("1");
      if (texts[0] !== texts[1]) expect(place.lastLine ?? place.line).toBeLessThanOrEqual(nexts.length + 3);
      expect(prepareDocument(reviewOf(name, texts[1], texts[0])).summary).toMatch(/since your last review$/);
    }),
    { numRuns: scaled(1000) },
  );
});

describe("in a patch", () => {
  const patch = (path, line, ...rows) => {
    const count = (sign) => rows.filter((row) => !row.startsWith(sign)).length;
    return [
      `diff --git a/${path} b/${path}`,
      `--- a/${path}`,
      `+++ b/${path}`,
      `@@ -${line},${count("+")} +${line},${count("-")} @@`,
      ...rows,
    ].join("\n");
  };
  const edit = (path, line = 5) => patch(path, line, " retries: 3", "-timeout: 30", "+timeout: 60", " pool: 8");
  const renamed = edit("old.py")
    .replaceAll("b/old.py", "b/new.py")
    .replace("\n---", "\nrename from old.py\nrename to new.py\n---");
  const other = patch("other.py", 1, "+timeout: 60");
  const inPatch = (...given) => followIn("x.diff", ...given);
  const [FILE, CONTEXT, REMOVED, ADDED] = [1, 5, 6, 7];

  test("a thread goes with its file to a new name", () => {
    const found = [ADDED, REMOVED, FILE].flatMap((line) => inPatch(line, edit("old.py"), renamed));
    expect(found).toEqual(["new.py:6", "old.py:6 old", "new.py, changed"]);
  });

  test("a reverted line keeps its thread, and a reverted file lists it under its own name until it is back", () => {
    const reverted = patch("a.py", 5, " retries: 3", " timeout: 30", "-pool: 8", "+pool: 9");
    const rounds = [edit("a.py"), reverted, other, edit("a.py")];
    expect(inPatch(ADDED, ...rounds)).toEqual(["a.py:6, changed", "a.py:above, changed", "a.py:6"]);
    expect(inPatch(REMOVED, ...rounds)).toEqual(["a.py:6, changed", "a.py:above, changed", "a.py:6 old"]);
    expect(inPatch(FILE, ...rounds)).toEqual(["a.py, changed", "a.py:above, changed", "a.py"]);
  });

  test("a thread on an unchanged line goes to the old side while that line is removed", () => {
    const removed = patch("a.py", 5, "-retries: 3", "-timeout: 30", "+timeout: 60", " pool: 8");
    expect(inPatch(CONTEXT, edit("a.py"), removed, edit("a.py"))).toEqual(["a.py:5 old, changed", "a.py:5"]);
  });

  test("an edit that moves to an equal block takes neither its thread nor its Viewed mark along", () => {
    const rounds = [
      edit("a.yml"),
      edit("a.yml", 15),
      edit("a.yml", 15).replace("pool: 8", "pool: 8\n+more: 1").replace("+15,3", "+15,4"),
    ];
    expect(inPatch(ADDED, ...rounds)).toEqual(["a.yml:above, changed", "a.yml:above, changed"]);
    const [first, second] = rounds.map((text) => reviewOf("x.diff", text));
    const viewed = { [viewedId(first, filesIn(first.version.parts)[0])]: true };
    expect([stillViewed(first, viewed, second), stillViewed(first, viewed, reviewOf("x.diff", rounds[0]))]).toEqual([
      {},
      viewed,
    ]);
  });

  test("a thread stays with its commit when another commit to its file comes before it", () => {
    const earlier = patch("a.py", 20, " start()", "+wait()");
    expect(inPatch(ADDED, edit("a.py"), `${earlier}\n${edit("a.py")}`)).toEqual(["a.py#2:6"]);
  });
});

describe("in a repository's changes", () => {
  const BASE = "def connect(host):\n    open(host)\n    retry(3)\n    return host\n";
  const EDITED = BASE.replace("3", "5");

  /** A text is its own id. `read` gets each text that is read. */
  function changesOf(files, read = []) {
    const content = (id) => id && { id, mode: "100644", size: id.length };
    const entries = files.map(([path, old, next, oldPath]) => ({
      path,
      oldPath,
      old: content(old),
      next: content(next),
      added: 1,
      removed: 1,
    }));
    const repository = { base: "a", summary: "", notes: [], message: "", files: entries };
    const [review] = reviewsOf({ changes: "uncommitted", repository });
    return { ...review, version: withTexts(review.version, (id) => read.push(id) && { text: id }) };
  }
  const place = (more = {}) => ({
    source: "changes",
    path: "old.py",
    side: "new",
    line: 3,
    quote: "retry(5)",
    ...more,
  });
  const first = changesOf([["old.py", BASE, EDITED]]);

  test.each([
    ["a rename", [["new.py", BASE, EDITED, "old.py"]], "new.py:3"],
    [
      "a rename that git does not show",
      [
        ["new.py", undefined, `# Net\n${EDITED}`],
        ["old.py", BASE, undefined],
      ],
      "new.py:4",
    ],
    [
      "a deletion",
      [
        ["new.py", undefined, "retry(5)\n"],
        ["old.py", BASE, undefined],
      ],
      "old.py:above, changed",
    ],
    ["a reverted line", [["old.py", BASE, `${BASE}end()\n`]], "old.py:3, changed"],
  ])("a thread follows %s", (_, files, expected) => {
    expect(follow(place(), [first, changesOf(files)])).toEqual([expected]);
  });

  test("a thread on a removed line has changed once the line is restored", () => {
    const later = [`# Net\n${EDITED}`, `# Net\n${BASE}`].map((text) => changesOf([["old.py", BASE, text]]));
    expect(follow(place({ side: "old", quote: "retry(3)" }), [first, ...later])).toEqual([
      "old.py:3 old",
      "old.py:4, changed",
    ]);
  });

  test("no text is read of a file that has no thread, or whose ids are the same", () => {
    const read = [];
    const [before, next] = ["1", "2"].map((text) =>
      changesOf(
        [
          ["old.py", BASE, EDITED],
          ["b.py", "0", text],
        ],
        read,
      ),
    );
    expect([follow(place(), [before, next]), read]).toEqual([["old.py:3"], []]);
    const viewed = { "changes:1:old.py": true, "changes:1:b.py": true };
    expect([stillViewed(before, viewed, next), read]).toEqual([{ "changes:1:old.py": true }, []]);
  });
});
