import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { timedOut } from "./result.ts";
import { conversationIn, followLines, hasMessage, watchCall } from "./transcript.ts";

const line = (type, at, content, more = {}) =>
  JSON.stringify({ type, timestamp: new Date(at).toISOString(), message: { content }, ...more });
const input = (question) => ({ questions: [{ question, options: [{ label: "A" }] }] });
const call = (id, question) =>
  line("assistant", 0, [{ type: "tool_use", id, name: "AskUserQuestion", input: input(question) }]);
const result = (id, at, block = {}, more = {}) =>
  line("user", at, [{ type: "tool_result", tool_use_id: id, content: "…", ...block }], more);

test("a line that is still being written is held back, even in the middle of a character", () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "session.jsonl");
  const bytes = Buffer.from("one\ncafé\n");
  writeFileSync(file, bytes.subarray(0, -2));
  const newLines = followLines(file);
  expect([newLines(), newLines()]).toEqual([["one"], []]);
  appendFileSync(file, bytes.subarray(-2));
  expect(newLines()).toEqual(["café"]);
});

const EVENT = { tool_name: "AskUserQuestion", tool_input: input("Which?") };
const said = (text) => line("assistant", 0, [{ type: "text", text }]);

test("only this call's result counts, and not that of an earlier or a parallel call", () => {
  const { resultIn, hasCall } = watchCall(EVENT, 100, () => undefined);
  expect(resultIn(['{"cut off', call("old", "Which?"), result("old", 99), call("other", "Where?")])).toBeUndefined();
  expect(hasCall()).toBe(false);
  expect(resultIn([call("own", "Which?"), result("other", 101)])).toBeUndefined();
  expect(hasCall()).toBe(true);
  const answer = { answers: { "Which?": "A" } };
  expect(resultIn([result("own", 102, {}, { toolUseResult: answer })])).toEqual({ type: "ran", answer, whole: false });
  expect(resultIn([call("next", "Which?"), result("next", 103, { is_error: true })])).toEqual({
    type: "denied",
    message: "…",
  });
});

const PLAN = { tool_name: "ExitPlanMode", tool_input: {} };
const planCall = line("assistant", 0, [{ type: "tool_use", id: "own", name: "ExitPlanMode", input: {} }]);

test.each([
  ["answers under another name", EVENT, {}, { toolUseResult: { replies: { "Which?": "A" } } }],
  ["answers of another shape", EVENT, {}, { toolUseResult: { answers: { "Which?": ["A"] } } }],
  ["a refusal whose message is not text", EVENT, { is_error: true, content: [{ type: "text", text: "No" }] }, {}],
  ["a refused plan without its error mark", PLAN, { failed: true }, { toolUseResult: "User rejected tool use" }],
])("a result in an unknown format is not taken for Yes: %s", (_, event, block, more) => {
  const { resultIn } = watchCall(event, 100, () => undefined);
  expect(resultIn([planCall, call("own", "Which?"), result("own", 101, block, more)])).toBe("unreadable");
});

test.each([
  { afkTimeoutMs: 60_000 },
  { afkTimeoutMs: 60_000, answers: {} },
  { afkTimeoutMs: 60_000, answers: { "Which?": "A" } },
  { unanswered: true, answers: { "Which?": "A" } },
])("%j is Claude's timeout, in the transcript and in a receipt", (answer) => {
  const asked = call("own", "Which?");
  const recorded = result("own", 101, {}, { toolUseResult: answer });
  expect(timedOut(watchCall(EVENT, 100, () => undefined).resultIn([asked, recorded]))).toBe(true);
  expect(timedOut(watchCall(EVENT, 100, () => answer).resultIn([asked]))).toBe(true);
});

test("a copy of a request in the transcript neither ends a call nor opens one", () => {
  const copyOf = (text) => JSON.stringify({ type: "api-request-blob", message: JSON.parse(text).message });
  const { resultIn, hasCall } = watchCall(EVENT, 100, () => undefined);
  expect(resultIn([call("old", "Which?"), result("old", 99), copyOf(call("old", "Which?"))])).toBeUndefined();
  expect(hasCall()).toBe(false);
  const denied = result("own", 101, { is_error: true });
  const next = [call("next", "Which?"), result("next", 102)];
  expect(resultIn([call("own", "Which?"), copyOf(denied), denied, ...next])).toEqual({ type: "denied", message: "…" });
});

test("a receipt gives the result before the transcript has it", () => {
  const receipts = { other: { answers: {} } };
  const { resultIn } = watchCall(EVENT, 100, (id) => receipts[id]);
  expect(resultIn([call("other", "Where?"), call("own", "Which?")])).toBeUndefined();
  receipts.own = { answers: { "Which?": "A" } };
  expect(resultIn([])).toEqual({ type: "ran", answer: receipts.own, whole: true });
});

test("a late answer counts once it is a prompt or a hook's addition to one, and not while it is only queued or quoted", () => {
  const text = 'Late answer to what you asked the user about "plan.md".';
  const timestamp = new Date(101).toISOString();
  const added = { type: "attachment", timestamp, attachment: { type: "hook_additional_context", content: [text] } };
  expect(hasMessage([line("user", 101, `${text}\nMore`)], text, 100)).toBe(true);
  expect(hasMessage([JSON.stringify(added)], text, 100)).toBe(true);
  const queued = JSON.stringify({ type: "queue-operation", timestamp, content: text });
  const others = [queued, line("user", 99, text), line("assistant", 101, text), result("read", 101, { content: text })];
  expect(hasMessage(others, text, 100)).toBe(false);
});

test("the task is the session's name or else the last prompt, and the message is what followed the last result", () => {
  const lines = ['{"type":"last-prompt","lastPrompt":"Older"}', line("user", 5, "Fix it")];
  lines.push(line("user", 6, "A reminder", { isMeta: true }), said("Reading."), result("read", 7), said("One thing."));
  expect(conversationIn(lines)).toMatchObject({ task: "Fix it", promptAt: 5, agentMessage: "One thing." });
  expect(conversationIn(['{"type":"custom-title","customTitle":"Billing"}', ...lines]).task).toBe("Billing");
  const untyped = ["[Request interrupted by user]", "<command-name>/model</command-name>", "Late answer to what"];
  expect(conversationIn([...lines, ...untyped.map((text) => line("user", 8, text))]).task).toBe("Fix it");
  expect(conversationIn(lines.slice(0, 1)).task).toBe("Older");
});

test("all that the model has said since a time is kept, across its calls and the user's prompts", () => {
  const lines = [
    line("assistant", 1, "Before."),
    line("assistant", 5, "Why?"),
    result("edit", 6),
    line("assistant", 6, "", { message: { model: "<synthetic>", content: "No response requested." } }),
    line("user", 7, "Go"),
  ];
  expect(conversationIn([...lines, line("assistant", 8, "Done.")]).saidSince(4)).toBe("Why?\n\nDone.");
});

test("after Reply instead, all that the model has said since is kept, across its other calls", () => {
  const reply = result("ask", 1, { is_error: true, content: 'The user replied instead: "Why?"' });
  const lines = [said("Before."), reply, said("It is nearer."), result("read", 2), said("So:")];
  expect(conversationIn(lines).sinceReply).toBe("It is nearer.\n\nSo:");
});
