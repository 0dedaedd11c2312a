// A repository's changes in the reader. Their texts come from a real ask.
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { changes, commentsOf, DOWN, END, ENTER, HOME, PICK, READ, read, thread, UP } from "./testing.ts";

const lines = (name: string, length = 200) => Array.from({ length }, (_, at) => `${name} ${at + 1}\n`).join("");
const edited = (name: string, at = 100) => [lines(name), lines(name).replace(`${name} ${at}\n`, `${name} edited\n`)];
const many = (length: number) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`f${at}.txt`, edited(`f${at}`)]));

/** Opens the changes at 80 × 24. `type` presses keys, and lets the files load after each. */
async function review(given) {
  const loaded = vi.spyOn(given.texts, "get");
  const opened = read(given, 24);
  async function settle() {
    for (let calm = 0; calm < 3; calm = /Loading…|searching…|\d\+ ─/.test(opened.screen()) ? 0 : calm + 1)
      await nextTurn();
  }
  async function type(keys) {
    for (const key of keys) {
      opened.press([key], 1100);
      await settle();
    }
  }
  await settle();
  return { ...opened, type, loaded };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("of 5,000 files only those near the screen load, and End reaches the last line", async () => {
  const given = changes(many(5000));
  given.repository.notes.push("2 other changed files are left out.");
  const { type, screen, loaded } = await review(given);
  expect(screen()).toMatch(
    /5000 files, uncommitted changes on a1b2c3d\n.*2 other changed.*\n.*▾ f0\.txt[\s\S]*\+ f0 edited/,
  );
  await type([END]);
  expect(screen()).toMatch(/f4999 103\n +⋯ 97 lines\n enter/);
  expect(loaded.mock.calls.length).toBeLessThan(80);
  await type([ENTER]);
  expect(screen()).toMatch(/499\d of 5000 files unread/);
});

test("paging faster than files load passes none of them", async () => {
  const { press, type, screen } = await review(changes(many(100)));
  press("\x1b[6~,".repeat(60).split(",").slice(0, -1));
  await type([DOWN]);
  expect(Number(/file (\d+) of 100/.exec(screen())[1])).toBeLessThan(20);
});

test("e shows more lines above or below a hunk, which take comments", async () => {
  const { ask, type, screen } = await review(changes({ "a.txt": edited("row") }));
  expect(screen()).toMatch(/⋯ 96 lines.*\n +97 +97 +row 97\n/);
  await type("e");
  expect(screen()).toMatch(/row 90\n[\s\S]*row edited/);
  await type([PICK, UP, "x", ENTER, END, "e"]);
  expect(screen()).toMatch(/row 103\n[\s\S]*row 110\n/);
  await type([END, PICK, "y", ENTER, END]);
  expect(screen()).toContain("⋯ 77 lines");
  expect(commentsOf(ask)).toEqual(["a.txt:96|row 96|x", expect.stringMatching(/^a\.txt:(1\d\d)\|row \1\|y$/)]);
});

test("E shows the whole file, and keeps the change in view", async () => {
  const { type, screen } = await review(changes({ "a.txt": edited("row") }));
  await type("E");
  expect(screen()).toContain("row edited");
  await type([HOME, "e"]);
  expect(screen()).toMatch(/ 1 +1 +row 1\n[\s\S]*no more lines to show/);
});

test("t goes to a thread far from any hunk, in a file that has not been loaded", async () => {
  const threads = [thread(4, { source: "changes", path: "f40.txt", side: "new", line: 180 }, ["Why?", "Because."])];
  const { type, screen } = await review(changes(many(60), many(60), threads));
  await type("t");
  expect(screen()).toMatch(/f40 180\n.*› +╭ #4 .*f40\.txt:180\n.*Why\?\n.*Because\./);
});

test("a switches between all changes and those since the last review", async () => {
  const [base, first] = edited("row");
  const second = first.replace("row 150\n", "row again\n");
  const same = { "a.txt": edited("a", 5) };
  const { type, screen } = await review(
    changes({ ...same, "b.txt": [base, second] }, { ...same, "b.txt": [base, first] }),
  );
  expect(screen()).toContain("1 file changed since your last review.");
  await type("a");
  expect(screen()).toMatch(/b\.txt · file 1 of 1 · since your review[\s\S]*\+ row again/);
  expect(screen()).not.toContain("edited");
  await type("na");
  expect(screen()).toMatch(/b\.txt · file 2 of 2[\s\S]*\+ row edited/);
});

test("a search finds and counts text in files that are not loaded, in both directions", async () => {
  const withNeedle = (name) => [lines(name), lines(name).replace(`${name} 9\n`, `${name} needle\n`)];
  const { type, screen } = await review(
    changes({ ...many(300), "f150.txt": withNeedle("x"), "f280.txt": withNeedle("y") }),
  );
  await type([..."/needle", ENTER]);
  expect(screen()).toMatch(/f150\.txt · file 151 of 300 · match 1 of 2 [\s\S]*x needle/);
  await type("N");
  expect(screen()).toMatch(/match 2 of 2 [\s\S]*y needle/);
  await type([..."/haystack", ENTER]);
  expect(screen()).toContain("no match");
});

test("a staged text starts folded, and a comment on it says so", async () => {
  const staged = { path: "a.txt", isStagedText: true };
  const { ask, type, screen } = await review(
    changes({ "a.txt": ["a\n", "b\n"], staged: ["a\n", "wipe();\n", staged] }),
  );
  expect(screen()).not.toContain("wipe");
  await type([ENTER]);
  expect(screen()).toContain("1 of 2 files unread");
  await type([READ, ..."nnx", PICK, DOWN, DOWN, DOWN, "x", ENTER]);
  expect(commentsOf(ask)).toEqual(["a.txt:1, staged|wipe();|x"]);
});

test("a file that cannot be loaded says why, counts as unread, and loads at the next try", async () => {
  const given = changes({ "a.txt": ["a\n", "b\n"] });
  const kept = [...given.texts];
  given.texts.clear();
  const { type, screen } = await review(given);
  expect(screen()).toContain("could not be loaded: its text is no longer stored.");
  await type([ENTER]);
  expect(screen()).toContain("1 of 1 file unread");
  for (const [id, bytes] of kept) given.texts.set(id, bytes);
  await type([READ, "e"]);
  expect(screen()).toMatch(/1 \+ b/);
});

test("a file that was only renamed is read once its header has been on screen", async () => {
  const { type, screen } = await review(changes({ "b.txt": [lines("row"), lines("row"), { oldPath: "a.txt" }] }));
  await type([ENTER]);
  expect(screen()).toMatch(/uncommitted · 0 of 1 file viewed/);
});

test("a staged text that has left the changes is not taken for its file", async () => {
  const working = { "a.txt": ["a\n", "b\n"] };
  const staged = ["a\n", "c\n", { path: "a.txt", isStagedText: true }];
  const withFile = await review(changes(working, { ...working, staged }));
  expect(withFile.screen()).not.toContain("no longer in the diff");
  const alone = await review(changes({ "b.txt": ["a\n", "b\n"] }, { staged }));
  expect(alone.screen()).toContain("The staged text of a.txt is no longer in the diff.");
});
