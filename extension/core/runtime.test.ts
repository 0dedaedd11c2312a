// The runtime against a fake host. With the page switched off, no socket is opened.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { repairArguments } from "../../shared/repair/index.ts";
import { createController } from "../../shared/steps/controller.ts";
import { createRuntime } from "./runtime.ts";

const one = (question, rest = {}) => repairArguments({ questions: [question], ...rest });
const NAME = one({ question: "Which name?" });

function start(settings = {}) {
  for (const name of Object.keys(process.env)) if (/^(HERDR_|HC_|PI_ASK_WEB_)/.test(name)) vi.stubEnv(name, undefined);
  const folder = mkdtempSync(join(tmpdir(), "ask-runtime-"));
  writeFileSync(join(folder, "ask-web.json"), JSON.stringify({ page: false, ...settings }));
  const runtime = createRuntime(folder);
  const shown = [];
  const warnings = [];
  const host = {
    name: "Fake",
    session: { id: "session", cwd: folder },
    asksIn: "client",
    delivery: { confirms: false },
    canAsk: () => true,
    whyNoImages: () => undefined,
    history: () => ({ earlier: [], agentMessage: () => "", record() {} }),
    warn: (message) => warnings.push(message),
    present: async (ask) => void shown.push(ask),
  };
  onTestFinished(async () => {
    await runtime.shutdown();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });
  const presented = (index = 0) => vi.waitUntil(() => shown[index], { timeout: 20_000, interval: 5 });
  return { folder, runtime, host, shown, warnings, presented };
}

const EARLIER_ID = "000000000-00000000-000000000000";

function spoil(folder, text) {
  mkdirSync(join(folder, "ask-web", "asks", EARLIER_ID), { recursive: true });
  writeFileSync(join(folder, "ask-web", "asks", EARLIER_ID, "ask.json"), text);
}

function answer(ask, text) {
  const controller = createController(ask.state, "user", {
    edit: (edits) => ask.edit(edits),
    end: (request) => ask.end(request, "user"),
    changed() {},
  });
  controller.dispatch({ type: "edit", field: "text", text, at: 0 });
  controller.dispatch({ type: "next" });
}

test("asks are shown one at a time, and each gets its own answer", async () => {
  const { runtime, host, shown, presented } = start();
  const outcomes = [runtime.ask(NAME, host), runtime.ask(one({ question: "Which port?" }), host)];
  const first = await presented();
  expect(shown).toHaveLength(1);
  answer(first, "crux");
  answer(await presented(1), "8080");
  expect((await Promise.all(outcomes)).map(({ drafts }) => drafts[0].text)).toEqual(["crux", "8080"]);
});

test("a signal aborts the ask on screen, and takes a queued ask out unseen", async () => {
  const { runtime, host, shown, presented } = start();
  const first = new AbortController();
  const second = new AbortController();
  const outcomes = [runtime.ask(NAME, host, first.signal), runtime.ask(NAME, host, second.signal)];
  await presented();
  second.abort();
  expect(await outcomes[1]).toMatchObject({ status: "aborted" });
  first.abort();
  expect(await outcomes[0]).toMatchObject({ status: "aborted" });
  expect(shown).toHaveLength(1);
});

test("a host with no user is shown nothing", async () => {
  const { runtime, host, shown } = start();
  expect(await runtime.ask(NAME, { ...host, canAsk: () => false })).toMatchObject({ status: "unavailable" });
  expect(shown).toEqual([]);
});

test("a host that cannot show the ask fails that call, and the next is asked", async () => {
  const { runtime, host, presented } = start();
  const broken = { ...host, present: () => Promise.reject(new Error("no screen")) };
  await expect(runtime.ask(NAME, broken)).rejects.toThrow("The question could not be shown: no screen");
  const outcome = runtime.ask(NAME, host);
  answer(await presented(), "crux");
  expect(await outcome).toMatchObject({ status: "answered" });
});

test("a file is read from the session's folder, and a missing one is refused", async () => {
  const { runtime, host, folder, presented } = start();
  const aboutPlan = one({ question: "Fine?" }, { file: "plan.md" });
  await expect(runtime.ask(aboutPlan, host)).rejects.toThrow("does not exist");
  writeFileSync(join(folder, "plan.md"), "# Plan\n");
  void runtime.ask(aboutPlan, host);
  expect((await presented()).questionnaire.fileText).toBe("# Plan");
});

test("settings decide the review and the timeout, and a bad one is reported once", async () => {
  const { runtime, host, warnings, presented } = start({ review: "always", timeouts: false, bell: "loud" });
  for (const index of [0, 1]) {
    void runtime.ask({ ...NAME, timeout: 60_000 }, host);
    const ask = await presented(index);
    expect([ask.state.hasRecap, ask.remaining()]).toEqual([true, null]);
    ask.abort();
  }
  expect(warnings).toEqual([expect.stringContaining("bell in ask-web.json must be true or false")]);
});

test("a host's time limit ends an ask that has no timeout, however active the user is", async () => {
  const { runtime, host, presented } = start({ timeouts: false });
  const outcome = runtime.ask(NAME, { ...host, delivery: { endsAt: performance.now() + 1000 } });
  const ask = await presented();
  ask.touch();
  expect(ask.remaining()).toBeLessThan(1000);
  expect(await outcome).toMatchObject({ status: "timed_out" });
  void runtime.ask(NAME, { ...host, delivery: { endsAt: performance.now() + 2e9 } });
  expect((await presented(1)).remaining()).toBeNull();
});

test("the model gets a secret as a file, which goes at shutdown with the waiting ask", async () => {
  const { runtime, host, presented } = start();
  const given = runtime.askForModel(one({ question: "Token?", type: "secret" }), host);
  answer(await presented(), "hunter2-hunter2");
  const [file] = (await given).files;
  expect(readFileSync(file, "utf8")).toBe("hunter2-hunter2");
  const waiting = runtime.ask(NAME, host);
  await presented(1);
  await runtime.shutdown();
  expect(await waiting).toMatchObject({ status: "aborted" });
  expect(existsSync(file)).toBe(false);
});

test.each([
  ["cannot be written", "Your drafts cannot be saved", (folder) => writeFileSync(join(folder, "ask-web"), "")],
  ["holds a damaged ask", "is damaged", (folder) => spoil(folder, "{")],
  ["holds an ask of a later version", "is from a later version", (folder) => spoil(folder, '{"version":3}')],
])("a store that %s gives one notice, and the asks go on", async (_, notice, prepare) => {
  const { runtime, host, folder, warnings, presented } = start();
  prepare(folder);
  const history = () => ({ ...host.history(), earlier: [{ ask: EARLIER_ID }] });
  for (const index of [0, 1]) {
    const outcome = runtime.ask(NAME, { ...host, history, session: { ...host.session, file: folder } });
    answer(await presented(index), "crux");
    expect(await outcome).toMatchObject({ status: "answered" });
  }
  expect(warnings).toEqual([expect.stringContaining(notice)]);
});
