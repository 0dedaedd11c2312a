// A document that is asked about again, through the runtime with a fake host.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { storedHistory } from "../../server/store/history.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { prepareDocument } from "../../shared/review/changes/prepare.ts";
import { filesIn } from "../../shared/review/diff.ts";
import { viewedId } from "../../shared/review/places.ts";
import { placeAt } from "../../shared/review/pointing.ts";
import { describePlace } from "../../shared/review/report.ts";
import { reviewsOf } from "../../shared/review/review.ts";
import { diffOf } from "../../shared/review/testing.ts";
import { sendAgain } from "../../shared/steps/commenting.ts";
import { createController } from "../../shared/steps/controller.ts";
import { createRuntime } from "./runtime.ts";

const questions = [{ question: "Go ahead?", type: "confirm" }];
const [YES, NO] = [0, 1].map((row) => [{ type: "pick", row }, { type: "next" }]);
const REPLY = [{ type: "reply" }, { type: "editReply", text: "Why?" }, { type: "next" }];
const PLAN = "# Plan\n\nKeep logs for 30 days, in the EU.\n\nDrop the table.\n\nTell **the team**\nby mail.\n\nRetry.";

function session() {
  for (const name of Object.keys(process.env)) if (/^(HERDR_|HC_|PI_ASK_WEB_)/.test(name)) vi.stubEnv(name, undefined);
  const cwd = mkdtempSync(join(tmpdir(), "ask-rounds-"));
  writeFileSync(join(cwd, "ask-web.json"), '{"page": false}');
  const runtime = createRuntime(cwd);
  onTestFinished(async () => {
    await runtime.shutdown();
    rmSync(cwd, { recursive: true, maxRetries: 5 });
  });
  const shown = [];
  const host = {
    name: "Fake",
    session: { id: "session", cwd, file: true },
    asksIn: "terminal",
    delivery: { confirms: false },
    canAsk: () => true,
    history: () => storedHistory(cwd, "session"),
    warn: expect.unreachable,
    present: async (ask) => void shown.push(ask),
  };

  /** The next ask that is presented. */
  async function next() {
    const ask = await vi.waitUntil(() => shown.shift(), { timeout: 20_000, interval: 5 });
    const ports = { edit: ask.edit, end: (request) => ask.end(request, "user"), changed() {} };
    const controller = createController(ask.state, crypto.randomUUID(), ports);
    const [review] = reviewsOf(ask.questionnaire);
    const act = (...actions) => actions.forEach(controller.dispatch);
    const comment = (pointed, text = "No.") =>
      act({ type: "comment", id: `c${crypto.randomUUID()}`, comment: { ...placeAt(review, pointed), text } });
    const earlier = () =>
      review.threads.map(
        ({ place, changed }) => `${describePlace(place, review)}: ${changed ? "changed" : "unchanged"}`,
      );
    return { ask, review, act, comment, earlier };
  }

  const write = (text, file = "plan.md") => writeFileSync(join(cwd, file), text);
  async function ask(text, file = "plan.md") {
    if (file) write(text, file);
    const outcome = runtime.ask(repairArguments({ questions, ...(file ? { file } : { context: text }) }), host);
    const first = await next();
    return { ...first, outcome, result: async () => formatResult(first.ask.questions, await outcome).content[0].text };
  }
  return { ask, next, write, cwd };
}

test.each([
  ["an answer", NO],
  ["a reply", REPLY],
])("after %s, earlier comments stand at their passages, and are not sent again", async (_, ending) => {
  const { ask } = session();
  const first = await ask(PLAN);
  for (const pointed of [
    { from: 3, quote: "30" },
    { from: 3, quote: "in the EU" },
    { from: 5 },
    { from: 7, to: 8, quote: "Tell the team by mail." },
    { from: 10 },
  ])
    first.comment(pointed);
  first.act(...ending);
  const second = await ask(
    "# Plan\n\nNew.\n\nKeep logs for 300 days, in the EU.\n\nTell **the\nteam** by mail.\n\nRetry. Then stop.",
    "./plan.md",
  );
  expect(second.earlier()).toEqual([
    "line 5: changed",
    "line 5: unchanged",
    "removed near line 5: changed",
    "lines 7-8: unchanged",
    "line 10: changed",
  ]);
  second.act(...YES);
  expect(await second.result()).toBe("1 -> yes");
});

test.each([
  ["an answer", NO],
  ["a reply", REPLY],
])("a comment that goes with %s keeps its id as a thread, and again when it is sent again", async (_, ending) => {
  const { ask } = session();
  const first = await ask(PLAN);
  first.comment({ from: 5 });
  const ids = Object.keys(first.ask.state.comments);
  first.act(...ending);
  const second = await ask(`New.\n\n${PLAN}`);
  expect(second.review.threads.map(({ id }) => id)).toEqual(ids);
  second.act(sendAgain(second.review.threads[0]), ...ending);
  expect((await ask(PLAN)).review.threads.map(({ id }) => id)).toEqual(ids);
});

test("a result's details give the patch's own lines, in the patch's order", async () => {
  const { ask } = session();
  const first = await ask(diffOf({ z: [40, "one();", "two();"], a: [7, "three();"] }), "x.diff");
  for (const pointed of [{ from: 9 }, { from: 6 }, { from: 4, to: 5 }]) first.comment(pointed);
  first.act(...NO);
  const { details } = formatResult(first.ask.questions, await first.outcome);
  const inFile = { source: "file", text: "No." };
  expect(details.comments).toStrictEqual([
    {
      ...inFile,
      id: 1,
      line: 4,
      lastLine: 5,
      inDiff: { path: "z", side: "new", line: 40, lastLine: 41 },
      quote: "one(); … two();",
    },
    { ...inFile, id: 2, line: 6, inDiff: { path: "a" }, quote: "a" },
    { ...inFile, id: 3, line: 9, inDiff: { path: "a", side: "new", line: 7 }, quote: "three();" },
  ]);
});

test("a round compares with what the user reviewed, and not with an ask that they never saw", async () => {
  const { ask } = session();
  (await ask("Unseen.")).ask.abort();
  const first = await ask(PLAN);
  expect(first.review.round).toBeUndefined();
  first.act(...NO);
  (await ask("Another file.", "other.md")).act(...NO);
  (await ask(`${PLAN}\n\nMore.`)).ask.abort();
  const third = await ask(`${PLAN}\n\nMore.`);
  expect(third.review.round.earlier().saved).toBe(PLAN);
  third.act(...NO);
  expect((await ask(`${PLAN}\n\nMore.`)).review.round.hunks).toEqual([]);
});

test("a context has rounds only if it is mostly the same", async () => {
  const { ask } = session();
  (await ask(PLAN, "")).act(...NO);
  const other = await ask("# Plan\n\nThe team logs the days in the table.\n\nKeep by mail.", "");
  expect(other.review.round).toBeUndefined();
  other.act(...NO);
  expect((await ask(PLAN.replace("30", "7"), "")).review.round.hunks).toEqual([{ old: [3, 4], next: [3, 4] }]);
});

test("in a diff, a file stays Viewed unless it has changed, and a comment stays in its file", async () => {
  const { ask, next, write } = session();
  const first = await ask(diffOf({ a: [1, "one();", "}"], b: [1, "two();", "}", "x", "}"], c: [1, "}"] }), "x.diff");
  for (const file of filesIn(first.review.version.parts))
    first.act({ type: "viewed", id: viewedId(first.review, file), viewed: true });
  for (const from of [1, 5, 6, 9, 10, 16]) first.comment({ from });
  first.act(...NO);
  const second = await ask(diffOf({ b: [1, "two(2);", "x", "}"], a: [1, "one();", "}"] }), "x.diff");
  expect(second.ask.state.viewed).toEqual({ "file:1:a": true });
  expect(second.earlier()).toEqual([
    "a: unchanged",
    "a:2: unchanged",
    "b: changed",
    "b:1: changed",
    "b:2, no longer in the diff: changed",
    "c:1, no longer in the diff: changed",
  ]);

  // It keeps its own file when it is sent again, also through a held send.
  second.act(sendAgain(second.review.threads[5]));
  write(diffOf({ d: [1, "}"] }), "x.diff");
  second.act(...NO);
  (await next()).act(...NO);
  expect(await second.result()).toContain('1 -> no\nComment on "}" (c:1, no longer in the diff): "No." [#6]\n');
});

test("a send is held if the file has changed on disk, and the new text is a next round with the comments kept", async () => {
  const { ask, next, write } = session();
  const first = await ask(PLAN);
  first.comment({ from: 5 }, "Later.");
  first.comment({ from: 10 }, "How often?");
  write(PLAN.replace("Retry.", "Give up.").replace("# Plan", "# Plan\n\nNew."));
  first.act(...YES);
  const second = await next();
  expect(second.review.round).toMatchObject({ held: true });
  expect(second.review.round.earlier().saved).toBe(PLAN);
  expect(second.ask.state.drafts[0]).toMatchObject({ state: "open", selected: [] });
  expect(Object.values(second.ask.state.unsent)).toMatchObject([{ text: "How often?" }]);
  write(`${second.review.version.text.replaceAll("\n", "\r\n")}\r\n`);
  second.act(...YES);
  expect(await first.result()).toContain('1 -> yes\nComment on "Drop the table." (line 7): "Later." [#1]\nTo ');
});

test.each([
  ["an escape sequence", "confirm(order);", "confirm(order);\x1b];wipe();\x07"],
  ["a zero-width space", "ok();\nend();", "ok();\nend();\u200b"],
  ["a CR on one line", "one();\ntwo();\nend();", "one();\r\ntwo();\nend();"],
  ["a character in place of its spelled-out mark", "ok(‹U+202E›);", "ok(\u202e);"],
])("a change on disk of only %s holds the send, and is a change", async (_, before, after) => {
  const { ask, next, write } = session();
  const first = await ask(before, "a.js");
  write(after, "a.js");
  first.act(...YES);
  const { review } = await next();
  expect(prepareDocument(review).summary).toBe("Not sent: the file changed on disk. 1 change since your last review");
});

test("one invalid byte in place of another holds the send, and is not said to be no change", async () => {
  const { ask, next, write } = session();
  const first = await ask(Buffer.from("ok(é);", "latin1"), "a.js");
  write(Buffer.from("ok(è);", "latin1"), "a.js");
  first.act(...YES);
  const { review } = await next();
  expect(prepareDocument(review).summary).toMatch(/^Not sent: .* Only invalid bytes or spacing can have changed/);
});

test("a file that was only saved with other line endings says so in its next round", async () => {
  const { ask } = session();
  (await ask(PLAN)).act(...NO);
  const { review } = await ask(PLAN.replaceAll("\n", "\r\n"));
  expect(prepareDocument(review).summary).toMatch(/^Only line endings/);
});

const NO_TO_EARLIER_TEXT = "1 -> no\nThe file has changed since the user saw it. The answer is about the earlier text.";

test("a file that is gone cannot be approved, and a No goes with a warning", async () => {
  const { ask, cwd } = session();
  const gone = await ask(PLAN);
  rmSync(join(cwd, "plan.md"));
  gone.act(...YES);
  expect(gone.ask.signal.aborted).toBe(false);
  gone.act(...NO);
  expect(await gone.result()).toBe(NO_TO_EARLIER_TEXT);
});

test("a file that never stops changing holds every approval, and then lets a No go with a warning", async () => {
  const { ask, next, write } = session();
  const growing = await ask(PLAN);
  for (const [send, answer] of [YES, YES, YES, YES, YES, NO].entries()) {
    const { act } = send ? await next() : growing;
    write(`Line ${send}`);
    act(...answer);
  }
  expect(await growing.result()).toBe(NO_TO_EARLIER_TEXT);
});
