import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { outputFor } from "./hook.ts";

test.each([
  ["the main agent in a terminal", "cli", undefined, { additionalContext: "Skip the tests." }],
  ["a subagent", "cli", "agent-1", undefined],
  ["the SDK", "sdk-ts", undefined, undefined],
])("feedback counts as the user's only where the tab could have asked: %s", async (_, entry, agent_id, output) => {
  const folder = mkdtempSync(join(tmpdir(), "ask-hook-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const transcript_path = join(folder, "session.jsonl");
  writeFileSync(transcript_path, "");
  vi.stubEnv("CLAUDE_CODE_ENTRYPOINT", entry);
  const call = { tool_use_id: "call", tool_name: "ExitPlanMode", tool_input: { piAskWebFeedback: "Skip the tests." } };
  const event = { hook_event_name: "PostToolUse", session_id: "s", cwd: folder, transcript_path, agent_id, ...call };
  expect(await outputFor(folder, event, expect.unreachable)).toEqual(output);
});
