// Stores of version 1, as 0.3 wrote them, read as today's.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { filesIn } from "../../shared/review/diff.ts";
import { isViewed } from "../../shared/review/file-state.ts";
import { reportComment } from "../../shared/review/report.ts";
import { reviewsOf } from "../../shared/review/review.ts";
import { createAgentStore } from "./agent-store.ts";
import { createAgentAsks } from "./asks.ts";
import { createFileStore } from "./files.ts";
import { NO_HISTORY } from "./history.ts";
import { FACTS, waitingAsk } from "./testing.ts";

/** A copy of a recorded store. Its ids are newest first. */
function recorded(name) {
  const folder = mkdtempSync(join(tmpdir(), "ask-v1-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(fileURLToPath(new URL(`../../e2e/release/0.3/${name}`, import.meta.url)), folder, { recursive: true });
  const store = createFileStore(folder);
  const pathOf = (id, file) => join(folder, "asks", id, file);
  const json = (id, file = "ask.json") => JSON.parse(readFileSync(pathOf(id, file), "utf8"));
  const change = (id, file, fields) =>
    writeFileSync(pathOf(id, file), JSON.stringify({ ...json(id, file), ...fields }));
  return { store, ids: store.list(), json, change };
}

test.each(["plan-round-2", "patch-round-2"])("each comment of %s is reported exactly as 0.3 had it", (name) => {
  const { store, ids, json } = recorded(name);
  expect(ids).toHaveLength(2);
  for (const id of ids) {
    const { state, documents } = store.read(id);
    const reviews = reviewsOf(documents());
    const reported = (comments = []) => Object.values(comments).map((comment) => reportComment(comment, reviews));
    const old = json(id);
    expect(Object.keys(state.comments)).toEqual(Object.keys(old.comments));
    expect(reported(state.comments)).toEqual(Object.values(old.comments));
    expect(reported(state.ended?.comments)).toEqual(old.ended?.comments ?? []);
    expect(reported(reviews[0].threads.map(({ place, messages }) => ({ ...place, text: messages[0].text })))).toEqual(
      json(id, "documents.json").rounds.flatMap(({ comments }) => comments.map(({ comment }) => comment)),
    );
  }
});

test("Viewed stays on the same files", () => {
  const { store, ids } = recorded("patch-round-2");
  const { state, documents } = store.read(ids[0]);
  const [review] = reviewsOf(documents());
  const viewed = filesIn(review.version.parts).filter((file) => isViewed(state.viewed, review, file));
  expect(viewed.map(({ path }) => path)).toEqual(["migrations/0042_invoices.sql", "package.json"]);
});

/** Opens the next ask about the file of a recorded store's latest ask. */
function nextAsk({ store, ids }) {
  const { state, questions, documents } = store.read(ids[0]);
  const { file, fileText } = documents();
  const earlier = ids.map((ask) => ({ ask, promptSince: false, revised: false }));
  return waitingAsk(createAgentAsks(createAgentStore(store, expect.unreachable)), {
    questionnaire: { questions, file, fileText },
    facts: { ...FACTS, agent: state.agent, path: state.path, sessionFile: true },
    history: { ...NO_HISTORY, earlier },
  });
}

const wordsOf = (threads) => threads.map(({ messages }) => messages.map(({ text }) => text));

test.each(["plan-round-2", "patch-round-2"])("the review of %s goes on with its threads, drafts and ticks", (name) => {
  const old = recorded(name);
  const { state, documents } = old.store.read(old.ids[0]);
  const before = documents().rounds[0].threads;
  const next = old.store.read(nextAsk(old).id);
  const { threads } = next.documents().rounds[0];
  expect(wordsOf(threads)).toEqual(wordsOf(before));
  expect(threads.map(({ number }) => number)).toEqual(before.map((_, at) => at + 1));
  expect(Object.keys(next.state.comments)).toEqual(Object.keys(state.comments));
  expect(next.state.viewed).toEqual(state.viewed);
  expect(next.documents().rounds[0].earlierText).toBe(documents().rounds[0].earlierText);
});

test("a comment that 0.3 sent again joins its thread, and a new one starts its own", () => {
  const old = recorded("patch-round-2");
  const [first] = old.json(old.ids[0], "documents.json").rounds[0].comments.map(({ comment }) => comment);
  const comments = [{ ...first, text: "And this?" }, first];
  old.change(old.ids[0], "ask.json", { ended: { status: "answered", at: 1, replied: false, got: [], comments } });
  const before = wordsOf(old.store.read(old.ids[0]).documents().rounds[0].threads);
  const { threads } = nextAsk(old).questionnaire.rounds[0];
  expect(wordsOf(threads)).toEqual([[first.text, first.text], ...before.slice(1), ["And this?"]]);
  expect(new Set(threads.map(({ number }) => number)).size).toBe(threads.length);
});

test("an ask that is saved again is version 2, and reads the same beside its older files", () => {
  const { store, ids, json } = recorded("patch-round-2");
  const before = store.read(ids[0]);
  const documents = before.documents();
  store.write(before);
  expect([json(ids[0]).version, json(ids[0], "documents.json").version]).toEqual([2, 1]);
  expect(store.read(ids[0]).state).toEqual(before.state);
  expect(store.read(ids[0]).documents()).toEqual(documents);
});

test("comments keep their rows in a series and in a file without numbers, also from Unsent", () => {
  const { store, ids, change } = recorded("patch-round-2");
  const file = (path, hunk) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${hunk}\n-a\n+b`;
  const fileText = [file("x", "@@ -1 +1 @@"), file("x", "@@ -1 +1 @@"), file("y", "@@ -4,9 +4,9 @@")].join("\n");
  const inSeries = { source: "file", line: 12, inDiff: { path: "x", side: "new", line: 1 }, quote: "b" };
  const unnumbered = { source: "file", line: 17, inDiff: { path: "y", side: "old" }, quote: "a" };
  change(ids[0], "documents.json", { fileText, rounds: [] });
  change(ids[0], "ask.json", {
    comments: { c1: { ...unnumbered, text: "Why?" } },
    viewed: { "file:7": true },
    unsent: {
      u1: { reason: "Removed", text: "No.", into: { field: "comment", passage: inSeries } },
      u2: { reason: "Not here now", text: "Later." },
    },
    displaced: { u2: { comment: { ...inSeries, text: "Later." }, file: "other.diff" } },
  });
  const { state } = store.read(ids[0]);
  const place = { source: "file", path: "x", side: "new", line: 1, quote: "b" };
  expect(state.comments.c1).toMatchObject({ path: "y", side: "old", line: 1, unnumbered: true, text: "Why?" });
  expect(state.viewed).toEqual({ "file:2:x": true });
  expect(state.unsent.u1).toEqual({
    reason: "Removed",
    text: "No.",
    into: { field: "comment", passage: { ...place, occurrence: 2 } },
  });
  expect(state.displaced.u2).toEqual({ comment: { ...place, text: "Later." }, file: "other.diff" });
});

test("damaged documents cost no comment, and a damaged state is reported", () => {
  const { store, ids, json, change } = recorded("patch-round-2");
  change(ids[0], "documents.json", { fileText: 7 });
  expect(Object.keys(store.read(ids[0]).state.comments)).toEqual(Object.keys(json(ids[0]).comments));
  expect(store.read(ids[0]).documents).toThrow("documents.json is damaged");
  change(ids[0], "ask.json", { comments: { c1: null } });
  expect(() => store.read(ids[0])).toThrow("ask.json is damaged");
});
