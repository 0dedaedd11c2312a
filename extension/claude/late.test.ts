// What becomes of an answer between the tab and Claude Code's transcript. The store is real, and no socket is opened.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createController } from "../../shared/steps/controller.ts";
import { createRuntime } from "../core/runtime.ts";
import { confirm } from "./confirm.ts";
import * as detaching from "./detach.ts";
import { hostOf, IDLE, PROMPT_OR_RESUME } from "./host.ts";
import { contextForPrompt, replyToMod } from "./late.ts";
import { addPending, pendingAsks } from "./pending.ts";
import { planRequest } from "./plan.ts";
import { runPromptHook } from "./prompt-hook.ts";
import { questionsRequest } from "./questions.ts";
import { writeReceipt } from "./receipts.ts";
import { storedState } from "./stored.ts";

// The tests do the work of the detached process themselves.
beforeEach(() => {
  const detach = vi.spyOn(detaching, "detach").mockResolvedValue(undefined);
  return () => detach.mockRestore();
});

const QUESTIONS = { questions: [{ question: "Where?", options: [{ label: "EU" }, { label: "US" }] }] };
const PLAN = { plan: "# Plan" };
const EXITED = spawnSync(process.execPath, ["--version"]).pid;

/** The user picks `row` and sends. `isLate`: the call had ended by then. */
async function sent({ input = QUESTIONS, row = 0, isLate = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ask-late-"));
  onTestFinished(() => vi.waitFor(() => rmSync(folder, { recursive: true, force: true })));
  writeFileSync(join(folder, "ask-web.json"), '{"page": false}');
  const file = join(folder, "session.jsonl");
  const write = (type, content, more) =>
    appendFileSync(file, `${JSON.stringify({ type, timestamp: new Date(), message: { content }, ...more })}\n`);
  const name = input.plan ? "ExitPlanMode" : "AskUserQuestion";
  write("assistant", [{ type: "tool_use", id: "call", name, input }]);
  const request = input.plan ? planRequest(input) : questionsRequest(input);
  const runtime = createRuntime(folder);
  const outcome = await runtime.ask(request.questionnaire, {
    ...hostOf({ id: "session", cwd: folder, file }),
    delivery: { confirms: true, late: { waitsFor: IDLE, noApproval: request.noApproval, deliver() {} } },
    canAsk: () => true,
    async present(ask) {
      if (isLate) ask.goOn({ why: "timed_out" });
      const end = (endRequest) => ask.end(endRequest, "tab");
      const controller = createController(ask.state, "tab", { edit: ask.edit, end, changed() {} });
      for (const action of [{ type: "pick", row }, { type: "next" }]) controller.dispatch(action);
    },
  });
  await runtime.shutdown();
  const { ask } = outcome;
  addPending(folder, "session", ask);
  const event = { session_id: "session", transcript_path: file, tool_name: name, tool_input: input };
  const job = { type: "decision", event, ask, decision: request.decide(outcome), since: 0, claude: EXITED };
  return {
    folder,
    ask,
    job,
    write,
    writeResult: (toolUseResult, block) =>
      write("user", [{ type: "tool_result", tool_use_id: "call", content: "…", ...block }], { toolUseResult }),
    ended: () => storedState(folder, ask).ended,
    fromMod: (action, session = "session") => replyToMod(folder, { session, asks: [ask], action }),
  };
}

const lastJob = () => ({ ...vi.mocked(detaching.detach).mock.lastCall[1], claude: EXITED });

test("a send is delivered once the transcript has it, and is then no longer pending", async () => {
  const { folder, job, writeResult, ended } = await sent();
  writeResult({ answers: { "Where?": "EU" } });
  await confirm(folder, job);
  expect(ended().progress).toEqual({ stage: "delivered" });
  expect(pendingAsks(folder, "session")).toEqual([]);
});

test.each([
  ["is killed", () => {}],
  ["is killed after the tool ran", ({ folder }) => writeReceipt(folder, "call", { answers: { "Where?": "EU" } })],
  ["times out with a pick", ({ writeResult }) => writeResult({ answers: { "Where?": "US" }, afkTimeoutMs: 60_000 })],
  ["times out with none", ({ writeResult }) => writeResult({ unanswered: true })],
])("a send goes as a late answer if Claude Code %s before it has used the send", async (_, happen) => {
  const world = await sent();
  happen(world);
  await confirm(world.folder, world.job);
  expect((await world.fromMod("take")).text).toContain('"Where?": EU');
});

test("an approval that its call did not use is never delivered late, but keep planning is", async () => {
  const approved = await sent({ input: PLAN });
  await confirm(approved.folder, approved.job);
  expect(approved.ended()).toMatchObject({ status: "aborted", tooLate: true });
  expect((await approved.fromMod("take")).text).toBe("");
  const refused = await sent({ input: PLAN, row: 2 });
  await confirm(refused.folder, refused.job);
  expect((await refused.fromMod("take")).text).toContain("No, keep planning");
});

test("of the mod and the hook, only the first gets a late answer, and another session gets none", async () => {
  const { folder, ask, fromMod } = await sent({ isLate: true });
  expect((await fromMod("take", "fork")).text).toBe("");
  expect(await contextForPrompt(folder, "session", [ask])).toMatch(/^Late answer/);
  expect((await fromMod("take")).text).toBe("");
  expect(await contextForPrompt(folder, "session", [ask])).toBe("");
});

test("an answer stays in the store for as long as the disk cannot record that it was taken", async () => {
  const { folder, ask } = await sent({ isLate: true });
  const obstacle = join(folder, "ask-web", "asks", ask, "ask.json.tmp");
  mkdirSync(obstacle);
  expect(await contextForPrompt(folder, "session", [ask])).toBe("");
  rmSync(obstacle, { recursive: true });
  expect(await contextForPrompt(folder, "session", pendingAsks(folder, "session"))).toMatch(/^Late answer/);
});

test("a subagent's prompt takes no late answer", async () => {
  const { folder, ended } = await sent({ isLate: true });
  const event = { session_id: "session", agent_id: "agent-1" };
  const stdin = vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([JSON.stringify(event)]));
  onTestFinished(() => stdin.mockRestore());
  await runPromptHook(folder);
  expect(ended().progress.stage).toBe("sent");
});

test("a late answer is delivered if the transcript gains it, and otherwise only handed over", async () => {
  const seen = await sent({ isLate: true });
  seen.write("user", (await seen.fromMod("take")).text);
  await confirm(seen.folder, lastJob());
  expect(seen.ended().progress.stage).toBe("delivered");
  const unseen = await sent({ isLate: true });
  await unseen.fromMod("take");
  await confirm(unseen.folder, lastJob());
  expect(unseen.ended().progress.stage).toBe("handed_over");
});

test("an answer that the mod has put back waits for the next prompt", async () => {
  const { folder, ask, fromMod, ended } = await sent({ isLate: true });
  await fromMod("take");
  await fromMod("put back");
  await confirm(folder, lastJob());
  expect(ended().progress).toMatchObject({ stage: "sent", waitsFor: PROMPT_OR_RESUME });
  expect(await contextForPrompt(folder, "session", [ask])).toMatch(/^Late answer/);
});

test("while Claude's dialog outlasts the hook, an answer in it replaces a late answer, and Esc does not", async () => {
  const answered = await sent({ isLate: true });
  answered.writeResult({ answers: { "Where?": "US" } });
  await confirm(answered.folder, { ...answered.job, type: "dialog", hook: EXITED });
  expect(answered.ended()).toMatchObject({ got: [{ title: "Where?", text: "US" }], tooLate: true });
  expect((await answered.fromMod("take")).text).toBe("");
  const dismissed = await sent({ isLate: true });
  dismissed.writeResult("User rejected tool use", { is_error: true });
  await confirm(dismissed.folder, { ...dismissed.job, type: "dialog", hook: EXITED });
  expect(dismissed.ended().progress.stage).toBe("sent");
});
