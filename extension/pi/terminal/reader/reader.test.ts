import { setImmediate as nextTurn } from "node:timers/promises";
import { highlightCode } from "@mariozechner/pi-coding-agent";
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scaled } from "../../../../scripts/property-runs.ts";
import { blankDraft } from "../../../../shared/ask/draft.ts";
import { commentIn, diffOf, reviewOf, threadOf } from "../../../../shared/review/testing.ts";
import { inverse } from "../kit/text-box.ts";
import { open, theme } from "../wizard/testing.ts";
import {
  APPROVE,
  changes,
  commentsOf,
  DIFF,
  DOWN,
  documents,
  END,
  ENTER,
  ESC,
  HOME,
  LEFT,
  PICK,
  PLAN,
  READ,
  REVISED,
  RIGHT,
  read,
  SHIFT_DOWN,
  THREADS,
  thread,
  UP,
} from "./testing.ts";

const REVISED_DIFF = DIFF.replace("+retry(5)", "+retry(4)").replace(/diff --git a\/src\/south[\s\S]*/, "");

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("at 80 × 24 it shows the question, the link and 16 rows of text", () => {
  const { screen } = read(documents("a.txt", "row\n".repeat(100)), 24);
  expect(screen().match(/^ +row$/gm)).toHaveLength(16);
  expect(screen()).toMatch(/Question 1\/1.*http:.*\n Approve\?/);
});

test("a document that has been read is mentioned on the first question only", () => {
  const { press, screen } = open({ questions: [APPROVE, { question: "Name?" }] }, 50, true, documents("a.md", PLAN));
  press([ENTER]);
  expect(screen()).toContain("a.md  alt+v read");
  press(["1", ENTER]);
  expect(screen()).toMatch(/Name\?/);
  expect(screen()).not.toContain("a.md");
});

test.each([
  ["a block", [DOWN], "lines 3-4|Keep the logs … for 30 days."],
  ["a range", [DOWN, DOWN, SHIFT_DOWN], "lines 6-7|- one … - two"],
  ["a range made upwards", [DOWN, DOWN, " ", UP], "lines 3-6|Keep the logs … - one"],
  ["a diagram", Array(4).fill(DOWN), "lines 9-12|flowchart TD … a --> b"],
])("a comment on %s has its lines, and all its letters", (_, keys, passage) => {
  const { ask, press } = read(documents("a.md", PLAN));
  press([PICK, ...keys, ..."just keep", ENTER]);
  expect(commentsOf(ask)).toEqual([`${passage}|just keep`]);
});

test("a diff shows every file, with its numbers and changed words", () => {
  const { wizard, screen } = read(documents("a.diff", DIFF));
  expect(screen()).toMatch(/▾ src\/net\.ts \+3 -1 .*\n.*@@.*\n +10 10 {3}open.*\n +11 {4}- retry.*\n +11 \+ retry/);
  expect(screen()).toMatch(/▸ package-lock\.json \+1 -1 · lock file · 2 lines folded/);
  expect(screen()).toMatch(/new\.png renamed from Old\.png.*\n.*south\.ts -1 · deleted/);
  expect(screen()).not.toContain("left-pad");
  expect(wizard.render(80).join()).toContain(inverse(theme.fg("toolDiffAdded", "5")));
});

test("a diff's code has its syntax colours, but not beside a hidden character or in a file of no known language", () => {
  const code = ["const one = 1;", "const two = 2; // \u202e"];
  const { wizard } = read(documents("a.diff", diffOf({ "a.ts": [1, ...code], NOTES: [1, code[0]] })));
  const [keyword] = highlightCode("const", "typescript");
  const rows = wizard.render(80).filter((line) => line.includes("const"));
  expect(keyword).not.toBe("const");
  expect(rows.map((line) => line.includes(keyword))).toEqual([true, false, false]);
});

test("rows far down a long file get their colours too, and a hunk that starts in a comment is coloured as one", () => {
  const code = Array.from({ length: 3000 }, (_, at) => `const value${at} = ${at};`);
  const { wizard, press } = read(
    documents("a.diff", diffOf({ "a.ts": [5, " * const is a word here", " */", ...code] })),
  );
  const [keyword] = highlightCode("const", "typescript");
  expect(wizard.render(80).find((line) => line.includes("is a word"))).not.toContain(keyword);
  press([END]);
  expect(wizard.render(80).find((line) => line.includes("value2999"))).toContain(keyword);
});

test.each([
  ["a file", [PICK], "src/net.ts|src/net.ts"],
  ["a removed line", [..."nnn", PICK, DOWN, DOWN], "src/south.ts:1, removed|check();"],
  [
    "a range, which ends with its file",
    [PICK, ...Array(4).fill(DOWN), ...Array(9).fill(SHIFT_DOWN)],
    "src/net.ts:11-14|retry(5); … log();",
  ],
  ["a file from the list", ["f", ..."png", ENTER, PICK], "new.png|new.png"],
  ["a match in a folded file", [...'/pad": 2', ENTER, PICK], 'package-lock.json:1|"left-pad": 2'],
])("a comment in a diff on %s", (_, keys, passage) => {
  const { ask, press } = read(documents("a.diff", DIFF));
  press([...keys, "x", ENTER]);
  expect(commentsOf(ask)).toEqual([`${passage}|x`]);
});

test("Viewed folds a file but not its comments, and goes on to the next file", () => {
  const { ask, press, screen } = read(documents("a.diff", DIFF));
  press([PICK, DOWN, DOWN, ..."Why", ENTER, "v", "v"]);
  expect(ask.state.viewed).toEqual({ "file:1:src/net.ts": true, "file:1:package-lock.json": true });
  expect(screen()).toMatch(/▸ src\/net\.ts.*✓ Viewed · 6 lines folded.*\n.*↳ Why \(net\.ts:10\)/);
  press("px");
  expect(screen()).toContain("left-pad");
  press("xpv");
  expect(screen()).toContain("open()");
  expect(screen()).not.toContain("left-pad");
});

test("a folded file starts open if it has a thread", () => {
  const threads = [threadOf({ ...commentIn(reviewOf("a.diff", DIFF), 16), text: "Why?" })];
  const { screen } = read(documents("a.diff", DIFF, DIFF, { threads }));
  expect(screen()).toMatch(/"left-pad": 2 *\n.*#1 Not changed.*\n.*You +Why\?/);
});

test("a word that starts with v marks no file, and is kept whole", () => {
  const { ask, press } = read(documents("a.diff", DIFF));
  press([..."very good", HOME]);
  expect(ask.state.viewed).toEqual({});
  expect(Object.values(ask.state.unsent)).toMatchObject([{ text: "very good" }]);
});

test("a comment from the page above the screen does not move the text", () => {
  const fileText = Array.from({ length: 99 }, (_, at) => `row ${at}`).join("\n");
  const { ask, press, screen } = read(documents("a.txt", fileText), 24);
  press([" ", PICK]);
  const before = screen();
  const value = { source: "file", line: 1, quote: "row 0", text: "First" };
  ask.edit([{ change: { field: "comment", of: "c1", value }, seen: "", revision: "page/1" }]);
  expect(screen()).toBe(before);
  press([ESC, HOME]);
  expect(screen()).toMatch(/row 0\n.*↳ First/);
});

test("a round is marked without colour, and ] stops at each change", () => {
  const { press, screen } = read(documents("a.md", REVISED, PLAN));
  expect(screen()).toContain("5 changes since your last review.");
  const stops = Array.from({ length: 6 }, () => {
    press("]");
    return `${/a\.md · (.*?) ─/.exec(screen())[1]}: ${/›(.*)/.exec(screen())[1].trim().replace(/ +/g, " ")}`;
  });
  expect(stops).toEqual([
    "change 1 of 5: ~ Keep the logs for [-30-]{+7+} days.",
    "change 2 of 5: + - a third step",
    expect.stringMatching(/^change 3 of 5: . a --> /),
    "change 4 of 5: - Drop Bob",
    expect.stringMatching(/^change 5 of 5: . retry\(/),
    "change 1 of 5: ~ Keep the logs for [-30-]{+7+} days.",
  ]);
  press([ENTER]);
  expect(screen()).toMatch(/Approve\?\n \n 5 changes since/);
});

test("a moved section says so, with its own change, and a changed line of code stands whole under its old text", () => {
  const first = "## Copy\n\nCopy every row at night.\n\nCheck the counts twice.\n\n";
  const second = "## Switch\n\nOne.\n\nTwo more.\n\nThree more.\n\n```ts\nconst limit = retry(3);\n```\n\n";
  const moved = second.replace("(3)", "(5)") + first.replace("twice", "once");
  const { press, screen } = read(documents("a.md", moved, first + second), 60);
  expect(screen()).toMatch(/- +const limit = retry\(3\);\n +~ +const limit = retry\(5\);/);
  expect(screen()).toMatch(
    /↕ Moved here:\n +↕ Copy\n\s+↕ Copy every row.*\s+~ Check the counts \[-twice-\]\{\+once\+\}/,
  );
  const total = Number(/(\d+) changes since/.exec(screen())[1]);
  press("]".repeat(total));
  expect(screen()).toContain(`change ${total} of ${total}`);
  press("c");
  expect(screen()).not.toMatch(/Moved|↕|retry\(3/);
});

test("Clean shows the text without its marks, at the same place and with its comments", () => {
  const above = "Filler.\n\n".repeat(40);
  const { press, screen } = read(documents("a.md", above + REVISED + above, above + PLAN + above), 30);
  press(["]", PICK, ..."Why", ENTER, "c"]);
  expect(screen()).toMatch(/a\.md · clean[\s\S]*Keep the logs for 7 days\.\n.*↳ Why/);
  expect(screen()).not.toMatch(/Bob|[~+] /);
  press("c");
  expect(screen()).toMatch(/\[-30-\]\{\+7\+\} days\.\n.*↳ Why/);
});

test("a changed line is quoted as it is now, and a removed block takes a comment too", () => {
  const { ask, press } = read(documents("a.md", REVISED, PLAN));
  press(["]", PICK, "x", ENTER, ..."]]]", PICK, ..."Why", ENTER]);
  expect(commentsOf(ask)).toEqual([
    "lines 3-4|Keep the logs … for 7 days.|x",
    expect.stringMatching(/^removed near line \d+\|Drop Bob\|Why$/),
  ]);
});

test("a change is marked in a text that is too long to format", () => {
  const rows = "a\n".repeat(70_000);
  const { press, screen } = read(documents("a.txt", `${rows}keep 7 days\n${rows}`, `${rows}keep 30 days\n${rows}`));
  press("]");
  expect(screen()).toContain("› ~ keep [-30-]{+7+} days");
});

test("a diff's round shows the rows and the files that have come and gone", () => {
  const { screen } = read(documents("a.diff", REVISED_DIFF, DIFF));
  expect(screen()).toContain("2 files changed since your last review.");
  expect(screen()).toMatch(
    /~ ▾ src\/net\.ts.*changed since your review[\s\S]*was \+ retry\(5\);\n +~ +11 \+ retry\(4\)/,
  );
  expect(screen()).toContain("src/south.ts is no longer in the diff.");
});

test("no key in a document answers or sends, and no line overflows", async () => {
  const given = [
    documents("a.md", PLAN),
    documents("a.diff", DIFF),
    documents("a.md", REVISED, PLAN, { threads: THREADS, held: true }),
    documents("a.diff", REVISED_DIFF, DIFF, { threads: THREADS }),
    { ...documents("a.diff", DIFF, DIFF), context: PLAN },
    documents("a.md", "\n", PLAN),
    {
      ...changes({ "a.md": [PLAN, REVISED], "b.md": [undefined, PLAN] }, { "a.md": [PLAN, `${PLAN}More`] }, [
        thread(1, { source: "changes", path: "a.md", side: "new", line: 16 }, ["Why?", "```ts\nwhy(語);\n```"]),
        thread(2, { source: "changes", path: "c.md" }, ["Old"], { above: "earlierReview" }),
      ]),
      agentMessage: PLAN,
      looseReplies: [{ id: 9, text: "Done" }],
    },
  ];
  const chords = [..."sargl"].map((letter) => `\x1b${letter}`);
  const key = fc.constantFrom(
    ...[..."12y jknNpxvf[]/語tTrscaeE", ENTER, ESC, "\t", "\n", "\x7f", "\x1b[200~1\r\x1b[201~", ...chords],
    ...[UP, DOWN, LEFT, RIGHT, PICK, PICK, PICK, SHIFT_DOWN, "\x1b[1;2A", HOME, END, "\x1b[5~", "\x1b[6~"],
  );
  const move = fc.tuple(
    key,
    fc.constantFrom(200, 1200),
    fc.integer({ min: 30, max: 130 }),
    fc.integer({ min: 12, max: 50 }),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...given),
    fc.array(move, { maxLength: 40, size: "max" }),
    async (given, moves) => {
      const { ask, tui, wizard, press, screen } = read(given);
      for (const [pressed, gap, width, rows] of moves) {
        press([pressed], gap);
        await nextTurn();
        tui.terminal.rows = 50;
        if (screen().includes("Other…")) press([READ]);
        tui.terminal.rows = rows;
        const lines = wizard.render(width);
        expect(lines.length).toBeLessThanOrEqual(rows - 4);
        expect(lines.filter((line) => visibleWidth(line) > width || /[\n\t]/.test(line))).toEqual([]);
        expect([ask.signal.aborted, ask.state.drafts]).toEqual([false, [blankDraft(ask.questions[0])]]);
      }
      wizard.dispose();
    },
  );
  await fc.assert(property, { numRuns: scaled(60) });
});
