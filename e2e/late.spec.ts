// An answer that comes after its call reaches the model exactly once, whatever Pi is doing.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { createFileStore } from "../server/store/files.ts";
import { fixture, gate, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { expect, one, test } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const PENDING = "Asked. The answer will arrive as a message. Nothing is approved yet.";
const QUESTIONS = {
  name: "What should the package be called?",
  port: "Which port does the server use?",
  owner: "Who owns the repository?",
  region: "Where do we deploy?",
  licence: "Under which licence is it published?",
};

const askLater = (topic: string) => ({ name: "ask_user", args: one({ question: QUESTIONS[topic] }, { wait: false }) });
const bash = (command: string) => ({ name: "bash", args: { command } });

/** The user, who answers each topic with `my-TOPIC` in a tab, and what the store and the model then have. */
function userOf(host) {
  const store = createFileStore(join(host.home, "ask-web"));
  const stateOf = (topic: string) =>
    store
      .list()
      .map(store.read)
      .find((ask) => ask?.questions[0].question === QUESTIONS[topic])?.state;
  const progressOf = (topic: string) => stateOf(topic)?.ended?.progress;

  /** The tab stays open, and so keeps the server running when Pi is gone. */
  async function openTab(topic: string) {
    const { agent } = await until(() => stateOf(topic));
    const server = await until(() => host.servers().find(({ pid, tokens }) => pid && tokens[agent]));
    const page = await joinSocket(`http://127.0.0.1:${server.port}/#${server.tokens[agent].own}`, randomUUID());
    host.stops.push(() => page.socket.terminate());
    return page;
  }

  /** While an agent is connecting, a message for its ask reaches nobody. A real tab waits for that too. */
  async function shownIn(page, id: string) {
    for (let message; message?.ask.id !== id; ) message = await page.next("ask");
  }

  return {
    stateOf,
    openTab,
    async answer(topic: string, ...more) {
      const page = await openTab(topic);
      const { id } = stateOf(topic);
      if (store.isOwned(id)) await shownIn(page, id);
      await page.answer(id, { field: "text", of: 0, value: `my-${topic}` }, ...more, choice());
      await until(() => stateOf(topic).ended, `${topic} to be sent`);
    },
    waitsFor: (topic: string, what: RegExp) =>
      until(() => progressOf(topic)?.stage === "sent" && what.test(progressOf(topic).waitsFor), `a wait for ${what}`),
    delivered: (topic: string) => until(() => progressOf(topic)?.stage === "delivered", `${topic} to be delivered`),
    stageOf: (topic: string) => progressOf(topic)?.stage,
    /** How often the answer is in a request to the model. */
    timesIn: (request, topic: string) => JSON.stringify(request.messages).split(`my-${topic}`).length - 1,
  };
}

async function askAll(host, topics: string[], launch = {}) {
  host.turns.push({ calls: topics.map(askLater) });
  const pi = startRpc(host, launch);
  pi.prompt();
  await pi.idle();
  return pi;
}

function printMode(host, prompt: string) {
  const { args, cwd, env } = host.command({ args: ["-c", "-p", prompt] });
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd, env }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    ).stdin.end();
  });
}

const nextRequest = (host, before: number) => until(() => host.requests[before], `request ${before}`);

test("wait: false returns at once, and its answers arrive when Pi is idle, busy, stopped and reloaded", async ({
  host,
}) => {
  const user = userOf(host);
  const secret = { name: "ask_user", args: one({ question: "Token?", type: "secret" }, { wait: "false" }) };
  host.turns.push({ calls: [...Object.keys(QUESTIONS).map(askLater), bash("echo worked on"), secret] });
  const pi = startRpc(host);
  pi.prompt();
  await pi.idle();
  expect(host.results()).toEqual([
    ...Array(5).fill(PENDING),
    "worked on\n",
    expect.stringMatching(/^Not asked: a secret/),
  ]);
  expect(host.sessionEntries().find(({ message }) => message?.role === "toolResult").message.details.status).toBe(
    "pending",
  );
  expect(host.blocked()).toEqual([]);
  await until(() => user.stateOf("name").wentOn.said === "Understood.");

  await test.step("idle: a new turn", async () => {
    await user.answer("name");
    await pi.idle(2);
    expect(textOf(host.requests[2].messages.at(-1))).toMatch(
      /^Late answer .*\nQuestion 1, "What should.*": "my-name"$/,
    );
    await user.delivered("name");
  });

  await test.step("busy: the next step", async () => {
    host.turns.push({ calls: [bash("true"), bash("until [ -e go ]; do sleep 0.02; done")] });
    pi.prompt();
    await nextRequest(host, 3);
    await user.answer("port");
    await user.answer("licence");
    await user.waitsFor("port", /next step/);
    writeFileSync(join(host.cwd, "go"), "");
    await pi.idle(3);
    expect(textOf(host.requests[4].messages.at(-1))).toMatch(/"my-port"\n\nLate answer .*\n.*"my-licence"$/);
    await user.delivered("port");
  });

  await test.step("after an abort, and across a reload: the next prompt", async () => {
    host.turns.push({ wait: gate().opened });
    pi.prompt();
    await nextRequest(host, 5);
    await user.answer("owner");
    await pi.request({ type: "abort" });
    await user.waitsFor("owner", /your next prompt/);
    await pi.request({ type: "prompt", message: "/probe-reload" });
    await user.answer("region");
    await user.waitsFor("region", /your next prompt/);
    await user.waitsFor("owner", /your next prompt/);
    expect(host.requests).toHaveLength(6);
    pi.prompt("Carry on.");
    await pi.idle(5);
  });

  expect(host.requests).toHaveLength(7);
  expect(Object.keys(QUESTIONS).map((topic) => user.timesIn(host.requests[6], topic))).toEqual([1, 1, 1, 1, 1]);
  await user.delivered("region");
  expect(pi.stderr()).toBe("");
});

test("a summary gets each result whole, and an answer that is sent meanwhile follows it", async ({ host }) => {
  writeFileSync(join(host.home, "settings.json"), JSON.stringify({ compaction: { keepRecentTokens: 1 } }));
  const user = userOf(host);
  const pi = await askAll(host, ["name"]);
  const long = `${"word ".repeat(600)}and the last words`;
  pi.ask(one({ question: QUESTIONS.port }));
  await user.answer("port", { field: "note", of: 0, value: long });
  await pi.idle(2);
  await user.delivered("port");

  const summary = gate();
  const before = host.requests.length;
  host.turns.push({ text: "A summary.", wait: summary.opened });
  const compacted = pi.request({ type: "compact" });
  await nextRequest(host, before);
  await user.answer("name");
  await user.waitsFor("name", /compacting/);
  summary.open();
  expect((await compacted).success).toBe(true);
  await pi.idle(3);
  expect(JSON.stringify(host.requests.slice(before, -1))).toContain(long);
  expect(JSON.stringify(host.requests.at(-1))).toContain("A summary.");
  expect(user.timesIn(host.requests.at(-1), "name")).toBe(1);
  await user.delivered("name");
});

test("after kill -9, a resume in RPC, print mode or the TUI delivers each answer once", async ({ host }) => {
  const user = userOf(host);
  const killing = { extensions: [ROOT, fixture("kill-at-result")] };
  const first = await askAll(host, ["name", "port", "owner", "licence"], {
    ...killing,
    env: { KILL_AT: "before the save" },
  });
  first.ask(one({ question: QUESTIONS.region }));
  await user.answer("region");
  await first.exited;
  expect(user.stageOf("region")).toBe("confirming");

  await test.step("print mode, with the result of a call that waited", async () => {
    expect(await printMode(host, "go on")).toBe("Understood.\n");
    expect(user.timesIn(host.requests.at(-1), "region")).toBe(1);
    expect(user.stageOf("region")).toBe("delivered");
  });

  await test.step("RPC, which is killed again just after the save", async () => {
    await user.answer("name");
    await user.waitsFor("name", /resume/);
    await startRpc(host, { ...killing, args: ["-c"] }).exited;
    expect(user.stageOf("name")).toBe("confirming");
  });

  await test.step("the TUI: with a prompt on its command line, when idle, and after Esc", async () => {
    await user.answer("port");
    const tui = startTui(host, { args: ["-c", "And now?"] });
    await tui.sees(/Which port does the server use\? → my-port[\s\S]*And now\?[\s\S]*Understood\./);
    await user.delivered("name");
    const before = host.requests.length;
    await user.answer("owner");
    const request = await nextRequest(host, before);
    expect(["region", "name", "port", "owner"].map((topic) => user.timesIn(request, topic))).toEqual([1, 1, 1, 1]);

    await tui.sees(/my-owner[\s\S]*Understood\./);
    host.turns.push({ wait: gate().opened });
    tui.type("Think hard.", KEY.enter);
    await nextRequest(host, before + 1);
    await user.answer("licence");
    tui.type(KEY.esc);
    await user.waitsFor("licence", /your next prompt/);
    tui.type("Carry on.", KEY.enter);
    const afterEsc = await nextRequest(host, before + 2);
    expect([textOf(afterEsc.messages.at(-1)), user.timesIn(afterEsc, "licence")]).toEqual(["Carry on.", 1]);
  });
});

test("a new session and a fork get no answer, and the ask's own session does", async ({ host }) => {
  const user = userOf(host);
  const pi = await askAll(host, ["name"]);
  const sessionPath = host.sessionFile();
  pi.ask(one({ question: QUESTIONS.port }));
  await pi.dialog();
  await user.openTab("port");
  await pi.request({ type: "new_session" });
  await user.answer("name");
  await user.answer("port");
  await user.waitsFor("port", /resume/);
  const inNewSession = host.requests.length;
  pi.prompt();
  expect(JSON.stringify(await nextRequest(host, inNewSession))).not.toMatch(/my-name|my-port/);
  await until(async () => !(await pi.request({ type: "get_state" })).data.isStreaming);

  const fork = startRpc(host, { args: ["--fork", sessionPath] });
  fork.prompt();
  await fork.idle();
  expect(JSON.stringify(host.requests.at(-1).messages)).toContain(QUESTIONS.name);
  expect(JSON.stringify(host.requests)).not.toMatch(/my-name|my-port/);

  const inOwnSession = host.requests.length;
  await pi.request({ type: "switch_session", sessionPath });
  const request = await nextRequest(host, inOwnSession);
  expect([user.timesIn(request, "name"), user.timesIn(request, "port")]).toEqual([1, 1]);
});

test("an abort ends an ask, a prompt after a resume leaves it open, and so does a quit", async ({ host }) => {
  const user = userOf(host);
  const first = startRpc(host);
  first.ask(one({ question: QUESTIONS.name }));
  await first.dialog();
  await first.request({ type: "abort" });
  await until(() => user.stateOf("name").ended?.status === "aborted");
  first.ask(one({ question: QUESTIONS.port }));
  await first.dialog();
  first.child.stdin.end();
  await first.exited;
  expect(user.stateOf("port").ended).toBeUndefined();

  const second = startRpc(host, { args: ["-c"] });
  await second.dialog();
  second.prompt("Something else first.");
  await second.idle();
  await user.answer("port");
  await second.idle(2);
  expect(textOf(host.requests.at(-1).messages.at(-1))).toMatch(/^Late answer [\s\S]*"my-port"$/);

  await test.step("a prompt that comes before the call can be asked again", async () => {
    second.ask(one({ question: QUESTIONS.owner }));
    await until(() => second.dialogs().some(({ title }) => title.includes(QUESTIONS.owner)));
    second.child.stdin.end();
    await second.exited;
    const third = startRpc(host, { args: ["-c"] });
    third.prompt("Something else again.");
    await third.idle();
    await user.answer("owner");
    await third.idle(2);
    expect(user.timesIn(host.requests.at(-1), "owner")).toBe(1);
    expect(host.blocked().filter(Boolean)).toHaveLength(host.blocked().length / 2);
  });
});
