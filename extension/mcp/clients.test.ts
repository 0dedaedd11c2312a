import { expect, test } from "vitest";
import { clientOf } from "./clients.ts";

const client = (name, more = {}, env = {}) => clientOf({ name, form: true, progress: true, meta: {}, ...more }, env);
const DAY = 86_400_000;

test.each([
  ["codex-mcp-client", {}, 300_000],
  ["codex-mcp-client", { limitMs: DAY }, DAY],
  ["codex-mcp-client", { limitMs: DAY, meta: { callId: "exec-1" } }, 30_000],
  ["claude-code", {}, 27 * 3_600_000],
  ["claude-code", { form: false }, 120_000],
  ["opencode", {}, Number.POSITIVE_INFINITY],
  ["opencode", { progress: false }, 60_000],
  ["gemini-cli-mcp-client", {}, 600_000],
  ["gemini-cli-mcp-client", { limitMs: DAY }, DAY],
  ["another", {}, 60_000],
  ["another", { limitMs: DAY }, DAY],
])("%s with %j waits %d ms", (name, more, limitMs) => {
  expect(client(name, more).limitMs).toBe(limitMs);
});

test("a run without a terminal is unattended, and shows no form", () => {
  const headless = client("claude-code", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" });
  expect(headless).toMatchObject({ unattended: true, needsForm: false });
  const turn = { thread_id: "thread", turn_trigger: "exec", turn_started_at_unix_ms: 7 };
  const exec = client("codex-mcp-client", { meta: { "x-codex-turn-metadata": turn } });
  expect(exec).toMatchObject({ unattended: true, codexThread: "thread", promptAt: 7 });
});
