import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAgentStore } from "./agent-store.ts";
import { createAgentAsks } from "./asks.ts";
import { createFileStore } from "./files.ts";
import { storedHistory } from "./history.ts";
import { asksInMemory, FACTS, waitingAsk } from "./testing.ts";

const REPLY = { question: "Your reply", type: "text", options: [] };
const RUN = { question: "Run it?", type: "select", optionsOnly: true, options: [{ label: "Yes" }, { label: "No" }] };

const waitFor = (asks, kind, question) =>
  waitingAsk(asks, {
    questionnaire: { questions: [question] },
    facts: { ...FACTS, sessionFile: true, wait: kind && { kind } },
  });

let revisions = 0;
function write(ask, field, value) {
  const seen = ask.state.revisions[`${field} 0`] ?? "";
  ask.edit([{ change: { field, of: 0, value }, revision: `page/${++revisions}`, seen }]);
}
const pick = (ask, selected, state = "answered") => write(ask, "choice", { state, selected, other: false });
const send = (ask) => ask.end({ type: "send", seen: ask.state.revisions, local: [] }, "page")?.reason;

function onDisk() {
  const folder = mkdtempSync(join(tmpdir(), "waits-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const disk = createFileStore(join(folder, "ask-web"));
  return { folder, disk, asks: createAgentAsks(createAgentStore(disk, expect.unreachable)) };
}

test("a wait is on the disk, and claimed there, only while it holds something of the user's", () => {
  const { folder, disk, asks } = onDisk();
  const ask = waitFor(asks, "idle", REPLY);
  expect(existsSync(join(folder, "ask-web"))).toBe(false);
  write(ask, "text", "a");
  expect([disk.list(), disk.isOwned(ask.id)]).toEqual([[ask.id], true]);
  write(ask, "text", "");
  expect(disk.list()).toEqual([]);
  ask.answeredInHost([]);
  expect(disk.list()).toEqual([]);
  // The user was typing as the agent got its prompt.
  write(ask, "text", "late words");
  expect(Object.values(disk.read(ask.id).state.unsent)).toMatchObject([{ text: "late words" }]);
});

test("a stored permission prompt does not come between a question and its revision", () => {
  const { folder, asks } = onDisk();
  const question = waitFor(asks, undefined, REPLY);
  pick(waitFor(asks, "permission", RUN), [0]);
  expect(storedHistory(folder, FACTS.agent, { promptAt: 0 }).earlier).toMatchObject([
    { ask: question.id, revised: true },
  ]);
});

test("many waits do not push an ask out of its agent's memory", () => {
  const asks = asksInMemory();
  const question = waitingAsk(asks, { questionnaire: { questions: [REPLY] } });
  write(question, "text", "mine");
  question.abort();
  for (let turn = 0; turn < 50; turn++) waitFor(asks, "idle", REPLY).abort();
  expect([asks.has(question.id), asks.lastEnded()]).toEqual([true, [question.id]]);
});

test("a host's dialog refuses a send that decides nothing, or whose words it would drop", () => {
  const permission = waitFor(asksInMemory(), "permission", RUN);
  pick(permission, [], "skipped");
  expect(send(permission)).toContain("choose an answer");
  pick(permission, [0]);
  write(permission, "note", "careful");
  expect(send(permission)).toContain("only with No");
  pick(permission, [1]);
  expect(send(permission)).toBeUndefined();

  const dialog = waitFor(asksInMemory(), "dialog", REPLY);
  expect(dialog.end({ type: "reply", seen: {}, message: "Why?" }, "page").reason).toContain("takes no reply");
  write(dialog, "text", "two\nlines");
  pick(dialog, []);
  expect(send(dialog)).toContain("only one line");
});

test("an empty reply does not wake an idle agent", () => {
  const idle = waitFor(asksInMemory(), "idle", REPLY);
  pick(idle, [], "skipped");
  expect(send(idle)).toContain("write a reply or a comment first");
  write(idle, "text", "Go on.");
  pick(idle, []);
  expect(send(idle)).toBeUndefined();
});
