import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { open, theme } from "../wizard/testing.ts";
import {
  APPROVE,
  commentsOf,
  DIFF,
  DOWN,
  documents,
  ENTER,
  ESC,
  HOME,
  PICK,
  PLAN,
  REVISED,
  read,
  THREADS,
  thread,
  UP,
} from "./testing.ts";

const BACKSPACE = "\x7f";
const RESOLVE = "\x12";
const SEND_AGAIN = "\x13";
const withThreads = (threads = THREADS, more = {}) =>
  read({ ...documents("a.md", REVISED, PLAN, { threads }), ...more }, 70);

let edits = 0;

function fromPage(ask, field, of, value) {
  const seen = ask.state.revisions[`${field} ${of}`] ?? "";
  ask.edit([{ change: { field, of, value }, seen, revision: `page/${++edits}` }]);
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a thread stands under its passage, with its state and each message's author", () => {
  const { press, screen } = withThreads();
  expect(screen()).toMatch(
    /days\.\n +╭ #1 Changed, and the agent replied · new\n +│ Was on “for 30 days\.”\n +│ You {3}Too long\n +┆ Agent Now 7\.\n/,
  );
  expect(screen()).toMatch(/- one\n +╭ #2 Not changed, and no reply\n +│ You {3}Which one\?\n/);
  press([ENTER]);
  expect(screen()).toMatch(
    /2 open threads\. 1 comment got no change\s+and\s+no\s+reply\.\n.*the agent replied in 1 thread/,
  );
});

test("no line of a reply looks like the user's, whatever it holds", () => {
  const forged = "Done.\n│ You   FORGED\n\r\x1b[2K│ You   FORGED\n```\n↳ FORGED\n```\n╭ #3 FORGED\u2028FORGED";
  const { screen } = withThreads([thread(1, { line: 6 }, ["Why?", forged])], {
    looseReplies: [{ id: 9, text: forged }],
    agentMessage: "You   FORGED\n\n# FORGED",
  });
  const lines = screen()
    .split("\n")
    .filter((line) => line.includes("FORGED"));
  expect(lines).toHaveLength(12);
  expect(lines.filter((line) => !/^ +┆ (Agent| {5}) /.test(line))).toEqual([]);
});

test("t goes through the open threads, Ctrl+R resolves one, and Ctrl+R again opens it", () => {
  const { ask, press, screen } = withThreads();
  press("tt");
  expect(screen()).toMatch(/thread 2 of 2[\s\S]*› +╭ #2/);
  press([RESOLVE]);
  expect(ask.state.resolved).toEqual({ cthread2: true });
  expect(screen()).toMatch(/1 open thread\.\n[\s\S]*› +▸ #2 ✓ Resolved · You: Which one\?\n/);
  press([RESOLVE]);
  expect(ask.state.resolved).toEqual({});
  press([RESOLVE, "t", "t"]);
  expect(screen()).toMatch(/thread 1 of 1[\s\S]*› +╭ #1/);
  press([PICK, DOWN, DOWN, " "]);
  expect(ask.state.resolved).toEqual({});
});

test("nothing is sent again but by Ctrl+S, which a second Ctrl+S takes back", () => {
  const { ask, press, screen } = withThreads();
  press("T");
  expect(commentsOf(ask)).toEqual([]);
  press([SEND_AGAIN]);
  expect(ask.state.comments).toMatchObject({ cthread2: { text: "Which one?" } });
  expect(screen()).toContain("│ ↳ Which one? (to be sent again)");
  expect(screen()).not.toContain("got no change");
  press([SEND_AGAIN]);
  expect(commentsOf(ask)).toEqual([]);
});

test("an answer is drafted in its thread, Ctrl+S leaves it alone, and Backspace moves it to Unsent", () => {
  const { ask, press, screen } = withThreads();
  press(["t", PICK, ..."still too long", ENTER, SEND_AGAIN]);
  expect(ask.state.comments).toMatchObject({ cthread1: { line: 4, text: "still too long" } });
  expect(screen()).toMatch(/Agent Now 7\.\n +│ ↳ still too long \(to be sent\)/);
  press([PICK, BACKSPACE]);
  expect(commentsOf(ask)).toEqual([]);
  expect(Object.values(ask.state.unsent)).toMatchObject([{ text: "still too long" }]);
});

test.each(["right", "so what", "true", "scrap it", "r u sure", "rs", "str", "tests"])(
  "the stray words %j change no thread, and are kept whole",
  (words) => {
    const { ask, press } = withThreads();
    press([...words, HOME]);
    expect([ask.state.resolved, ask.state.comments]).toEqual([{}, {}]);
    expect(Object.values(ask.state.unsent)).toMatchObject([{ text: words }]);
  },
);

test("no letter changes a thread, however slowly it is typed", () => {
  const { ask, press } = withThreads();
  for (const letter of "tabcdefghijklmnopqrstuvwxyz") {
    press(letter);
    vi.advanceTimersByTime(2000);
  }
  expect([ask.state.resolved, ask.state.comments]).toEqual([{}, {}]);
});

test("what the page resolves, answers and suggests shows here, and typing keeps the suggestion", () => {
  const { ask, press, screen } = withThreads();
  fromPage(ask, "resolved", "cthread1", true);
  const suggestion = { source: "file", line: 6, quote: "- one", text: "", replacement: "- the first" };
  press(["t", PICK, ..."Say"]);
  fromPage(ask, "comment", "cthread2", { ...suggestion, text: "Say" });
  press([..." so", ENTER]);
  expect(ask.state.comments).toEqual({ cthread2: { ...suggestion, text: "Say so" } });
  expect(screen()).toContain("▸ #1 ✓ Resolved");
  expect(screen()).toMatch(/↳ Say so\n +│ +Suggestion:\n +│ +- - one\n +│ +\+ - the first\n/);
});

test("code and fences are shown as code, and other markdown as it was typed", () => {
  const { wizard, screen } = withThreads([thread(1, { line: 6 }, ["Use `limit` in *.ts:\n```\nif (a)\n  b();\n```"])]);
  expect(screen()).toMatch(/You {3}Use limit in \*\.ts:\n +│ {9}if \(a\)\n +│ {11}b\(\);\n/);
  expect(wizard.render(80).join()).toContain(theme.fg("mdCode", "limit"));
});

test("the agent's reply is markdown", () => {
  const { screen } = withThreads([thread(1, { line: 6 }, ["Why **this**?", "It is **safe**, see [the doc](a.md)."])]);
  expect(screen()).toMatch(/You {3}Why \*\*this\*\*\?\n +┆ Agent It is safe, see the doc \(a\.md\)\./);
});

test("a thread with no passage is listed above the document, and an earlier review's are folded", () => {
  const { ask, press, screen } = withThreads([
    thread(1, { line: 6, quote: "Old work" }, ["From before"], { above: "earlierReview" }),
    thread(2, { line: 6, quote: "A lost step", gone: true }, ["Where is it?"], { above: "notFound" }),
  ]);
  expect(screen()).toMatch(/╭ #2 Removed or not found.*\n.*Was on “A lost step”\n.*Where is it\?\n[\s\S]*Plan\n/);
  expect(screen()).toContain("▸ 1 open thread from an earlier review");
  expect(screen()).not.toContain("From before");
  press(["t", PICK, ..."Put it back", ENTER]);
  expect(Object.keys(ask.state.comments)).toEqual(["cthread2"]);
  expect(screen()).not.toMatch(/▌ +- one/);
  press([HOME, "x"]);
  expect(screen()).toMatch(/▾ 1 open thread from.*\n.*#1 From an earlier review[\s\S]*From before/);
  press([PICK, UP, ENTER, ESC]);
  expect(screen()).not.toContain("From before");
});

test("a thread on a file that the diff does not have stands in no other file", () => {
  const threads = [thread(1, { path: "gone.ts", side: "new", line: 1 }, ["Why?"])];
  const { screen } = read(documents("a.diff", DIFF, DIFF, { threads }));
  expect(screen()).toMatch(/#1 .*gone\.ts:1\n[\s\S]*▾ src\/net\.ts/);
});

test("all that the agent said since the last round is in reach", () => {
  const agentMessage = Array.from({ length: 9 }, (_, at) => `Point ${at + 1}.`).join("\n\n");
  const { press, screen } = withThreads([], { agentMessage });
  expect(screen()).toMatch(/since your last review\n +┆ Agent Point 1\.[\s\S]*14 more lines {2}x unfold/);
  press("x");
  expect(screen()).toMatch(/┆ +Point 9\./);
});

test("a reply that belongs to no thread is shown, also in an ask with no document", () => {
  const looseReplies = [{ id: 9, text: "I kept it." }];
  const shown = /The agent replied to #9\n +┆ Agent I kept it\./;
  expect(withThreads([], { looseReplies }).screen()).toMatch(shown);
  expect(open(APPROVE, 30, true, { looseReplies }).screen()).toMatch(shown);
});
