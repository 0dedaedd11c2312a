// An MCP server's calls and late answers. The store is real, the page is a list of asks, and `codex` is a script.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createAsks } from "../../server/store/asks.ts";
import { createFileStore } from "../../server/store/files.ts";
import { createController } from "../../shared/steps/controller.ts";
import { createMcpAgent } from "./agent.ts";
import { CODEX } from "./clients.ts";

const shown = vi.hoisted(() => []);
vi.mock("../core/page/surface.ts", () => ({
  createPageSurface: () => ({
    show(ask, { settled }) {
      ask.setLink({ url: "link" });
      shown.push(ask);
      settled(true);
    },
    isConnected: () => true,
    close() {},
  }),
}));

const NAME = { questions: [{ question: "Which name?" }] };
const PORT = { questions: [{ question: "Which port?" }] };
const PLAN = { questions: [{ question: "Go ahead?", type: "confirm" }], file: "plan.md" };
const NEXT = { type: "next" };
const YES = { type: "pick", row: 0 };
const write = (text) => ({ type: "edit", field: "text", text, at: 0 });
const soon = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

function act(ask, ...actions) {
  const end = (request) => ask.end(request, "user");
  const controller = createController(ask.state, crypto.randomUUID(), { edit: ask.edit, end, changed() {} });
  for (const action of actions) controller.dispatch(action);
}

function world() {
  for (const name of Object.keys(process.env))
    if (/^(HERDR_|HC_|PI_ASK_WEB_|CODEX_)/.test(name)) vi.stubEnv(name, undefined);
  const folder = mkdtempSync(join(tmpdir(), "ask-mcp-"));
  vi.spyOn(process, "cwd").mockReturnValue(folder);
  const writePlan = (text) => writeFileSync(join(folder, "plan.md"), text);
  writePlan("# Plan\n\nCopy the rows.");
  const disk = createFileStore(join(folder, "ask-web"));
  onTestFinished(() => {
    vi.useRealTimers();
    vi.restoreAllMocks();
    // The sweep that follows a first ask can still be writing its mark.
    return vi.waitFor(() => rmSync(folder, { recursive: true, force: true }));
  });

  function startServer(name = "My editor") {
    const agent = createMcpAgent(folder, "late_tool");
    onTestFinished(agent.shutdown);
    const callerWith = ({ limitMs = 60_000, turn = 1, thread = "thread" } = {}) => ({
      name,
      limitMs,
      meta: { "x-codex-turn-metadata": { thread_id: thread, turn_started_at_unix_ms: turn } },
    });
    const textOf = async (content) => (await content)[0].text;
    const run = (args, { signal = new AbortController().signal, ...options } = {}) =>
      textOf(agent.runTool(args, callerWith(options), {}, signal));
    /** A call that waits. */
    async function call(args, options) {
      shown.length = 0;
      const result = run(args, options);
      return { result, ask: await soon(() => shown.at(-1) ?? expect.unreachable()) };
    }
    async function timeOut(args, options) {
      const { result, ask } = await call(args, { limitMs: 5, ...options });
      expect(await result).toMatch(/^Timed out.*repeat the call/s);
      return ask;
    }
    return { agent, run, call, timeOut, read: (options) => textOf(agent.readLateAnswers(callerWith(options))) };
  }

  const progressOf = ({ id }) => disk.read(id).state.ended?.progress;
  /** The ask as the page's server finds it once its agent has gone. */
  const left = ({ id }) => createAsks(disk).find(id);
  return { folder, disk, writePlan, startServer, progressOf, left };
}

describe("in a client that cannot be sent a message", () => {
  test("53 repeats wait on one ask, and a cancel after the limit leaves it alone", async () => {
    const { startServer, disk } = world();
    const { timeOut, call } = startServer();
    for (let repeat = 0; repeat < 53; repeat++) {
      const cancel = new AbortController();
      act(await timeOut(NAME, { signal: cancel.signal }), write(`draft ${repeat}`));
      cancel.abort();
    }
    const { ask, result } = await call(NAME);
    act(ask, NEXT);
    expect(await result).toBe('1 -> "draft 52"');
    expect(disk.list()).toHaveLength(1);
  }, 30_000);

  test("a cancel before the limit ends the ask", async () => {
    const cancel = new AbortController();
    const { ask } = await world().startServer().call(NAME, { signal: cancel.signal });
    cancel.abort();
    expect(ask.stored.state.ended.status).toBe("aborted");
  });

  test("a client's shorter limit leaves the ask open, and later calls return before that limit", async () => {
    const { call, run } = world().startServer();
    const cancel = new AbortController();
    const { ask } = await call(NAME, { signal: cancel.signal });
    act(ask, write("cr"));
    cancel.abort("SdkError: Request timed out");
    expect(await run(NAME)).toMatch(/^Timed out.*repeat the call/s);
    act(ask, write("crux"), NEXT);
    expect(await run(NAME)).toBe('1 -> "crux"');
  });

  test("a repeat returns the answer that was sent meanwhile, once", async () => {
    const { startServer, progressOf } = world();
    const { timeOut, run, call } = startServer();
    const ask = await timeOut(PLAN);
    act(ask, YES, NEXT);
    expect(progressOf(ask).waitsFor).toMatch(/^My editor to repeat its call/);
    expect(await run(PLAN)).toBe("1 -> yes");
    expect(progressOf(ask)).toEqual({ stage: "handed_over" });
    expect((await call(PLAN)).ask.id).not.toBe(ask.id);
  });

  test.each([
    ["a minute has passed", () => vi.advanceTimersByTime(60_001)],
    ["another call came first", (server) => server.timeOut(PORT)],
    ["a refused call came first", (server) => server.run({ questions: [] }).catch(() => {})],
  ])("an approval answers no call once %s, and the user is told to copy it", async (_, happens) => {
    const { startServer, progressOf } = world();
    const server = startServer();
    const sent = await server.timeOut(PLAN);
    vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    act(sent, YES, NEXT);
    await happens(server);
    expect(progressOf(sent)).toEqual({ stage: "sent", waitsFor: expect.stringMatching(/^you to copy it/) });
    const { ask } = await server.call(PLAN);
    expect([ask.signal.aborted, ask.state.drafts[0].selected]).toEqual([false, []]);
  });

  test("the next process gets the drafts of one that quit, unless its name or folder differs", async () => {
    const { startServer, disk, folder } = world();
    const first = startServer();
    const { ask } = await first.call(NAME);
    act(ask, write("crux"));
    await first.agent.shutdown();
    expect(disk.read(ask.id).state.ended).toBeUndefined();
    const draftIn = async (server) => (await server.call(NAME)).ask.state.drafts[0].text;
    expect(await draftIn(startServer("Another editor"))).toBe("");
    process.cwd.mockReturnValue(join(folder, "other"));
    expect(await draftIn(startServer())).toBe("");
    process.cwd.mockReturnValue(folder);
    expect(await draftIn(startServer())).toBe("crux");
  });

  test("the next process never gets a sent answer", async () => {
    const { startServer, progressOf } = world();
    const first = startServer();
    const sent = await first.timeOut(NAME);
    act(sent, write("crux"), NEXT);
    await first.agent.shutdown();
    const { ask } = await startServer().call(NAME);
    expect([ask.signal.aborted, ask.state.drafts[0].text]).toEqual([false, ""]);
    expect(progressOf(sent).waitsFor).toMatch(/^you to copy it/);
  });
});

describe.skipIf(process.platform === "win32")("in Codex", () => {
  /** Lays out the folders that Codex puts on its server's PATH. The program notes its home and its arguments. */
  function codexWorld({ fails = false, packaged = true } = {}) {
    const made = world();
    const inFolder = (...path) => join(made.folder, ...path);
    const aliases = inFolder("home", "tmp", "arg0", "codex-arg0xyz");
    for (const path of [aliases, inFolder("bin"), inFolder("home", "sessions", "2026")])
      mkdirSync(path, { recursive: true });
    const log = inFolder("queued");
    const script = fails ? "echo 'Error: no such thread' >&2; exit 1" : `echo "$CODEX_HOME $*" >> '${log}'`;
    writeFileSync(inFolder("bin", "codex"), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    if (!packaged) symlinkSync(inFolder("bin", "codex"), join(aliases, "apply_patch"));
    vi.stubEnv("PATH", [aliases, ...(packaged ? [inFolder("codex-path")] : [])].join(delimiter));
    onTestFinished(() => vi.unstubAllEnvs());
    const transcript = inFolder("home", "sessions", "2026", "rollout-thread.jsonl");
    const record = (type) => writeFileSync(transcript, `${JSON.stringify({ payload: { type } })}\n`, { flag: "a" });
    record("task_complete");
    const queued = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
    const isQueued = (count) => soon(() => expect(queued()).toHaveLength(count));
    return { ...made, startServer: () => made.startServer(CODEX), record, queued, isQueued };
  }

  test.each([true, false])("a queued message only points to the answer (packaged: %s)", async (packaged) => {
    const { startServer, folder, queued, isQueued, progressOf } = codexWorld({ packaged });
    const { timeOut, read } = startServer();
    const ask = await timeOut(NAME);
    act(ask, write("crux"), NEXT);
    await isQueued(1);
    expect(queued()[0]).toContain(`${join(folder, "home")} queue --thread=thread --message=Late answer`);
    expect(queued()[0]).not.toMatch(/crux|Which name/);
    expect(progressOf(ask).stage).toBe("sent");
    expect(await read({ thread: "another" })).toMatch(/^No late answer/);
    expect(await read()).toMatch(/^Late answer.*\nQuestion 1, "Which name\?": "crux"$/);
    expect(progressOf(ask).stage).toBe("handed_over");
    expect(await read()).toMatch(/^No late answer/);
  });

  test("a repeat in the same turn returns the answer, and only other answers are announced after the turn", async () => {
    const { startServer, record, isQueued, queued } = codexWorld();
    const { timeOut, run, read } = startServer();
    record("task_started");
    const other = await timeOut(PORT);
    act(await timeOut(NAME), write("crux"), NEXT);
    act(other, write("8080"), NEXT);
    expect(await run(NAME)).toBe('1 -> "crux"');
    await timeOut(PLAN);
    expect(queued()).toEqual([]);
    record("task_complete");
    await isQueued(1);
    expect(await read()).toMatch(/^Late answer[^\n]*\nQuestion 1, "Which port\?": "8080"$/);
  });

  test("an approval does not answer the same call in a later turn", async () => {
    const { timeOut, call } = codexWorld().startServer();
    act(await timeOut(PLAN), YES, NEXT);
    expect((await call(PLAN, { turn: 2 })).ask.signal.aborted).toBe(false);
  });

  test.each([
    ["was taken back", (ask) => ask.takeBack()],
    ["is about a file that has changed", (_, writePlan) => writePlan("# Plan\n\nDrop the table.")],
  ])("an announced approval is not read if it %s", async (_, happens) => {
    const { startServer, isQueued, writePlan } = codexWorld();
    const { timeOut, read } = startServer();
    const ask = await timeOut(PLAN);
    act(ask, YES, NEXT);
    await isQueued(1);
    happens(ask, writePlan);
    expect(await read()).toMatch(/^No late answer/);
  });

  test("if the command fails, the user is told why and can take the answer back", async () => {
    const { startServer, progressOf } = codexWorld({ fails: true });
    const ask = await startServer().timeOut(NAME);
    act(ask, write("crux"), NEXT);
    await soon(() => expect(progressOf(ask).waitsFor).toMatch(/^you to copy it.*no such thread/));
    ask.takeBack();
    expect(progressOf(ask)).toBeUndefined();
  });

  test("if it fails for an answer that was sent after Codex had quit, the user is told at Codex's next start", async () => {
    const { startServer, progressOf, left } = codexWorld({ fails: true });
    const first = startServer();
    const ask = await first.timeOut(NAME);
    await first.agent.shutdown();
    act(left(ask), write("crux"), NEXT);
    startServer().agent.codexStarted();
    await soon(() => expect(progressOf(ask).waitsFor).toMatch(/^you to copy it.*no such thread/));
  });

  test("answers that are sent after Codex has quit are announced once, before and after it starts again", async () => {
    const { startServer, left, isQueued, queued, progressOf } = codexWorld();
    const first = startServer();
    const before = await first.timeOut(NAME);
    const { ask: after } = await first.call(PORT);
    await first.agent.shutdown();
    act(left(before), write("crux"), NEXT);
    expect(progressOf(before).waitsFor).toBe("you to resume its thread in Codex");
    const resumed = startServer();
    for (const { agent } of [resumed, startServer()]) agent.codexStarted();
    await isQueued(1);
    act(left(after), write("8080"), NEXT);
    await isQueued(2);
    expect(await resumed.read()).toMatch(/"crux"\nLate answer.*\n.*"8080"$/);
    expect(await startServer().read()).toMatch(/^No late answer/);
    expect(queued()).toHaveLength(2);
  });
});
