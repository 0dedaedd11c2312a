import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { conversationIn, followLines, watchForResult } from "./transcript.ts";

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
  const [file, bytes] = [join(folder, "session.jsonl"), Buffer.from("one\ncafé\n")];
  writeFileSync(file, bytes.subarray(0, -2));
  const newLines = followLines(file);
  expect([newLines(), newLines()]).toEqual([["one"], []]);
  appendFileSync(file, bytes.subarray(-2));
  expect(newLines()).toEqual(["café"]);
});

test("only this call's result counts, and not that of an earlier or a parallel call", () => {
  const resultIn = watchForResult({ tool_name: "AskUserQuestion", tool_input: input("Which?") }, 100);
  expect(resultIn(['{"cut off', call("old", "Which?"), result("old", 99)])).toBeUndefined();
  expect(resultIn([call("other", "Where?"), call("own", "Which?"), result("other", 101)])).toBeUndefined();
  expect(resultIn([result("own", 102, {}, { toolUseResult: { answers: { "Which?": "A" } } })])).toEqual([
    { title: "Which?", text: "A" },
  ]);
  expect(resultIn([result("own", 102, { is_error: true })])).toEqual([]);
});

test("the task is the session's name or else the last prompt, and the message is what followed the last result", () => {
  const said = (text) => line("assistant", 0, [{ type: "text", text }]);
  const lines = [line("user", 5, "Fix it"), line("user", 6, "A reminder", { isMeta: true }), said("Reading.")];
  lines.push(result("read", 7), said("One thing."));
  expect(conversationIn(lines)).toEqual({ task: "Fix it", promptAt: 5, agentMessage: "One thing." });
  expect(conversationIn(['{"type":"custom-title","customTitle":"Billing"}', ...lines]).task).toBe("Billing");
});
