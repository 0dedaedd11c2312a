// The mod's rules, against a stand-in for Claude Code. `e2e/clients/claude-late.spec.ts` runs it in the real one.
import { expect, test, vi } from "vitest";

const SENT = { ended: { at: 1, progress: { stage: "sent" } } };

async function startMod({ isInteractive = true, asks = {}, isListedAsIdle = false } = {}) {
  vi.resetModules();
  const { register } = await import("./mod/hooks/register.ts");
  const hooks = {};
  register((name, hook) => {
    hooks[name] = hook;
  });
  const timers = [];
  const world = { session: "one", asks, actions: [], prompts: [], whileTaking() {}, submitted: {} };
  const $ = {
    plugin: { root: "/mod" },
    session: { id: async () => world.session },
    env: { get: async () => undefined, set: async () => {} },
    clock: { after: (_, run) => timers.push(run) },
    fs: {
      list: async () => Object.keys(world.asks).map((id) => ({ name: `${id}.one` })),
      async read(path) {
        if (path.endsWith("/claude-idle/one") && isListedAsIdle) return "1";
        const content = path === "/mod/paths.json" ? { home: "/home" } : world.asks[path.split("/").at(-2)];
        if (!content) throw new Error("ENOENT");
        return JSON.stringify(content);
      },
    },
    process: {
      async run(_, { stdin }) {
        const { action, asks: ids } = JSON.parse(stdin);
        world.actions.push(action);
        if (action === "take") await world.whileTaking();
        return { stdout: JSON.stringify({ text: "Late answer", asks: ids }) };
      },
    },
    prompt: {
      async submit({ text }) {
        world.prompts.push(text);
        return world.submitted;
      },
    },
  };
  const fire = (name, event) => hooks[name]($, event, () => "ran");
  await fire("session.start", { isInteractive });
  return Object.assign(world, { fire, timers, tick: () => timers.shift()?.() });
}

test("no timer runs and no process starts in a session without an open ask", async () => {
  const mod = await startMod();
  await mod.tick();
  expect(mod).toMatchObject({ timers: [], actions: [] });
});

test("an open ask is watched without a process, and its answer is submitted when it is sent", async () => {
  const mod = await startMod({ asks: { a: {} } });
  await mod.tick();
  expect(mod.actions).toEqual([]);
  mod.asks.a = SENT;
  await mod.tick();
  expect(mod).toMatchObject({ actions: ["take"], prompts: ["Late answer"] });
});

test("a session that the tab lists as idle is watched before it has a stored ask", async () => {
  const mod = await startMod({ isListedAsIdle: true });
  await mod.tick();
  mod.asks.a = SENT;
  await mod.tick();
  expect(mod.prompts).toEqual(["Late answer"]);
});

test("nothing is taken while a dialog is open, in another session or without a user", async () => {
  const waiting = await startMod({ asks: { a: SENT } });
  waiting.fire("session.state", { status: "waiting" });
  const cleared = await startMod({ asks: { a: SENT } });
  cleared.session = "two";
  const headless = await startMod({ asks: { a: SENT }, isInteractive: false });
  for (const mod of [waiting, cleared, headless]) {
    await mod.tick();
    expect(mod).toMatchObject({ timers: [], actions: [] });
  }
});

test.each([
  ["another session has begun", (mod) => Object.assign(mod, { session: "two" })],
  ["a dialog has opened", (mod) => mod.fire("session.state", { status: "waiting" })],
])("an answer is put back if %s while it was taken", async (_, change) => {
  const mod = await startMod({ asks: { a: SENT } });
  mod.whileTaking = () => change(mod);
  await mod.tick();
  expect(mod).toMatchObject({ actions: ["take", "put back"], prompts: [] });
});

test("after /resume, the answer is found however long the session takes to load", async () => {
  const mod = await startMod({ asks: { a: SENT } });
  mod.session = "two";
  await mod.tick();
  mod.fire("session.end", { sessionId: "two" });
  await mod.tick();
  mod.session = "one";
  await mod.tick();
  expect(mod.prompts).toEqual(["Late answer"]);
});

test("a prompt that is refused is put back, and is not tried again at once", async () => {
  const mod = await startMod({ asks: { a: SENT } });
  mod.submitted = { drop: "Blocked by a hook" };
  await mod.tick();
  await mod.tick();
  expect(mod.actions).toEqual(["take", "put back"]);
});

test("after Esc a waiting answer starts no turn, but one that is sent later does", async () => {
  const mod = await startMod({ asks: { a: SENT, b: {} } });
  mod.fire("turn.complete", { isAborted: true });
  await mod.tick();
  await mod.tick();
  expect(mod).toMatchObject({ actions: ["hold"], prompts: [] });
  mod.asks.b = SENT;
  await mod.tick();
  expect(mod.actions).toEqual(["hold", "take"]);
});

test("if our command is gone, it is tried once a turn, and nothing is thrown", async () => {
  const mod = await startMod({ asks: { a: SENT } });
  mod.whileTaking = () => Promise.reject(new Error("ENOENT"));
  await mod.tick();
  await mod.tick();
  expect(mod.actions).toEqual(["take"]);
  mod.fire("turn.complete", { isAborted: false });
  await mod.tick();
  expect(mod.actions).toEqual(["take", "take"]);
});

test("only the calls that follow our ask in the same agent's message are refused, and no process starts", async () => {
  const mod = await startMod();
  const append = (type, block, agentId) => mod.fire("session.append", { message: { type, content: [block] }, agentId });
  const writes = (id, name, agentId) => append("assistant", { type: "tool_use", id, name }, agentId);
  await writes("before", "Bash");
  await writes("ask", "mcp__pi-ask-web__ask_user");
  await writes("of subagent", "Bash", "agent-1");
  await append("user", { type: "tool_result", tool_use_id: "before" });
  await writes("after", "Bash");
  await writes("second ask", "mcp__pi-ask-web__ask_user");
  for (const id of ["ask", "second ask"]) await append("user", { type: "tool_result", tool_use_id: id });
  await writes("in next message", "Bash");

  for (const id of ["before", "ask", "of subagent", "second ask", "in next message"])
    expect(await mod.fire("tool.call", { tool_use_id: id })).toBe("ran");
  expect((await mod.fire("tool.call", { tool_use_id: "after" })).deny).toMatch(/^Not run/);
  expect(mod.actions).toEqual([]);
});
