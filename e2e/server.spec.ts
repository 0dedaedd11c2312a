// One server for all agents: how it starts, what it survives, and when it goes.

import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { ROOT } from "../scripts/setup.mjs";
import { isAlive } from "../server/liveness.ts";
import { kill, laterBuild } from "./support/agents.ts";
import { call, fixture, LINK, LINK_MS, until } from "./support/host.ts";
import { freePort } from "./support/program.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, isServing, joinSocket, linkToAll } from "./support/socket.ts";
import { saved } from "./support/store.ts";
import { button, DROP, expect, heading, NOTES, one, test, visit } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const answer = (page) => page.getByRole("textbox", { name: NOTES.question });

async function ask(host, question: object = NOTES, launch = {}) {
  const pi = startRpc(host, launch);
  pi.askAs(one(question));
  return { pi, link: await pi.link() };
}

test("twenty agents that first ask at the same moment end with one server, and their own answers", async ({ host }) => {
  test.setTimeout(400_000);
  const agents = [];
  // Two at a time, so that the tests beside this one still get some CPU.
  while (agents.length < 20) {
    const started = Array.from({ length: 2 }, () => startRpc(host, { probe: false }));
    await Promise.all(started.map((pi) => pi.request({ type: "get_state" })));
    agents.push(...started);
  }
  for (const [index, pi] of agents.entries()) pi.askAs(one({ question: `Question ${index}?` }));
  await expect.poll(() => agents.every((pi) => pi.notices().length > 0), { timeout: 200_000 }).toBe(true);
  const links = await Promise.all(agents.map((pi) => pi.link()));
  const [server] = host.servers();
  expect(new Set(links.map((link) => Number(new URL(link).port)))).toEqual(new Set([server.port]));
  if (process.platform !== "win32") expect(statSync(server.file).mode & 0o077).toBe(0);
  for (const [index, link] of links.entries()) {
    const page = await joinSocket(link, `page ${index}`);
    const { id, questions } = (await page.next("ask")).ask;
    await page.answer(id, { field: "text", of: 0, value: `for ${questions[0].question}` }, choice());
    expect(await agents[index].result()).toBe(`1 -> "for Question ${index}?"`);
  }
  // One record, and no lock.
  expect(readdirSync(join(host.home, "ask-web")).filter((name) => name.startsWith("server-"))).toHaveLength(1);
});

for (const damage of ["nothing more", "a damaged file", "no file"]) {
  test(`after a killed server and ${damage}, the tab reconnects and no answer is lost`, async ({ host, page }) => {
    const { pi, link } = await ask(host);
    await visit(page, link);
    await answer(page).fill("before");
    const [{ pid, file }] = host.servers();
    if (damage === "a damaged file") writeFileSync(file, '{"pid": 1, "po');
    if (damage === "no file") rmSync(file);
    if (isAlive(pid)) await kill(pid);
    await answer(page).fill("before the zebra");
    await saved(host, "zebra");
    await button(page, "Send").click();
    expect(await pi.result()).toBe('1 -> "before the zebra"');
    expect(pi.notices().join().match(LINK)).toEqual([link]);
  });
}

test("another program on the recorded port is told nothing, and the ask moves to a new link", async ({
  host,
  page,
}) => {
  const first = await ask(host);
  await visit(page, first.link);
  await first.pi.answer("done");
  await first.pi.idle();
  const [{ file, pid, port, secret, since, tokens, build }] = host.servers();
  await kill(pid);
  // The record names a pid that another process now uses, as after a reboot.
  writeFileSync(file, JSON.stringify({ port, tokens, build, tab: true, running: { pid: process.pid, secret, since } }));
  const told = [];
  const impostor = new WebSocketServer({ host: "127.0.0.1", port });
  host.stops.push(() => impostor.close());
  impostor.on("connection", (socket) =>
    socket.on(
      "message",
      (data) => told.push(JSON.parse(data)) && socket.send('{"type":"challenge","nonce":"n","proof":"p"}'),
    ),
  );
  await once(impostor, "listening");
  first.pi.askAs(one(DROP));
  const link = await first.pi.link();
  await until(() => told.some(({ type }) => type === "hello"), "the old tab to dial");
  expect(new Set(told.map((message) => Object.keys(message).join()))).toEqual(
    new Set(["type,nonce", "type,protocol,name,nonce,page"]),
  );
  for (const part of ["port", "hash"]) expect(new URL(link)[part]).not.toBe(new URL(first.link)[part]);
  expect(first.pi.notices().join()).toContain(
    `Another program has taken port ${port}, so earlier links no longer work`,
  );
  await page.goto(link.replace(/#.*/, new URL(first.link).hash));
  await expect(heading(page, "This link does not work")).toBeVisible();
  await visit(page, link);
  await expect(heading(page, DROP.question)).toBeVisible();
});

test("a suspended agent holds up no other, and has its answer when it wakes", async ({ host, page }) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  const sleeper = await ask(host);
  const other = await ask(host, DROP);
  await visit(page, linkToAll(host, sleeper.link));
  sleeper.pi.child.kill("SIGSTOP");
  await page.keyboard.type("while it slept");
  await page.getByRole("button", { name: DROP.question }).click();
  await expect(heading(page, DROP.question)).toBeVisible();
  await page.keyboard.type("2\n");
  expect(await other.pi.result()).toBe("1 -> no");
  sleeper.pi.child.kill("SIGCONT");
  await expect(answer(page)).toHaveValue("while it slept");
  await button(page, "Send").click();
  expect(await sleeper.pi.result()).toBe('1 -> "while it slept"');
});

test("inbox: false gives an agent a server to itself, also where Pi's executable is not Node", async ({ host }) => {
  const shared = await ask(host);
  const alone = await ask(host, NOTES, { env: { PI_ASK_WEB_INBOX: "false" }, extensions: [fixture("compiled"), ROOT] });
  expect(new URL(alone.link).port).not.toBe(new URL(shared.link).port);
  expect(host.servers()).toHaveLength(2);
});

test("a later build takes over the port and the tab, and an earlier one then shares its server", async ({
  host,
  page,
}) => {
  const settings = { port: await freePort() };
  const old = await ask(host, NOTES, { settings });
  await visit(page, linkToAll(host, old.link));
  const [before] = host.servers();
  await old.pi.answer("done");
  await old.pi.idle();
  const reloaded = page.waitForEvent("load", { timeout: 60_000 });
  const updated = await ask(host, DROP, { extensions: [laterBuild(host)] });
  await reloaded;
  await expect(heading(page, DROP.question)).toBeVisible();
  const [after] = host.servers();
  expect([after.port, isAlive(before.pid)]).toEqual([settings.port, false]);

  await updated.pi.answer("No");
  await updated.pi.idle();
  old.pi.askAs(one(NOTES));
  expect(await old.pi.link()).toBe(old.link);
  await expect(heading(page, NOTES.question)).toBeVisible();
  expect(host.servers()).toMatchObject([{ pid: after.pid }]);
  await old.pi.answer("done");
  await old.pi.idle(2);
  rmSync(join(host.home, "ask-web"), { recursive: true });
  await expect.poll(() => isServing(old.link)).toBe(false);
});

test("a Pi whose package was replaced says to reload, with no stack trace, and then works", async ({ host }) => {
  const folder = laterBuild(host);
  // The old Pi drops a prompt that is typed before it has fully started. A finished turn proves that it has.
  const tui = startTui(host, { extensions: [folder], args: ["Hello."] });
  await tui.sees("Understood");
  // The update renames a file that this Pi has yet to load.
  const index = join(folder, "extension", "index.ts");
  const tool = join(folder, "extension", "pi", "tool");
  renameSync(join(tool, "synchronous.ts"), join(tool, "renamed.ts"));
  writeFileSync(index, readFileSync(index, "utf8").replaceAll("synchronous.ts", "renamed.ts"));
  appendFileSync(join(folder, "package.json"), "\n");
  host.turns.push(call(one(DROP)));
  tui.type("Ask me.", KEY.enter);
  expect(await host.result()).toContain("Type /reload");
  await tui.sees(/Warning: pi-ask-web was updated[\s\S]*Understood/);
  expect(tui.raw()).not.toMatch(/Cannot find module|\bat .*\.[jt]s:\d/);
  tui.type("/reload", KEY.enter);
  await tui.sees("Reloaded");
  host.turns.push(call(one(DROP)));
  tui.type("Again.", KEY.enter);
  await tui.listening();
});

test("Alt+O at the prompt starts the server, and copies a link that outlasts the first seconds", async ({
  host,
  page,
}) => {
  const tui = startTui(host, { env: { SSH_CONNECTION: "192.0.2.1 1 192.0.2.7 22" } });
  await until(() => host.probed("started").length > 0, "Pi to start", LINK_MS);
  await tui.sees("scripted");
  expect(host.servers()).toEqual([]);
  // The second press comes while the server starts.
  tui.type(KEY.alt("o"), KEY.alt("o"));
  const link = await tui.link();
  await tui.sees(/the link is copied[\s\S]*ssh -L/);
  await expect.poll(() => tui.raw().split(btoa(link)).length - 1).toBe(2);
  // The wait is the input: longer than a server stays with no ask and no tab.
  await pause(5500);
  await page.goto(link);
  await expect(heading(page, "No question right now")).toBeVisible();
  host.turns.push(call(one(DROP)));
  tui.type("Ask me.", KEY.enter);
  await expect(heading(page, DROP.question)).toBeVisible();
  expect(JSON.stringify([host.requests, host.sessionEntries()])).not.toContain(new URL(link).hash.slice(1));
});

test("a full disk gives the notice, and leaves no lock", async ({ host }) => {
  const pi = startRpc(host, { extensions: [fixture("no-space"), ROOT] });
  pi.ask(one(DROP));
  await until(() => /No page.*ENOSPC/.test(pi.notices().join()), "the notice", LINK_MS);
  expect(readdirSync(join(host.home, "ask-web")).filter((name) => name.startsWith("server-"))).toEqual([]);
});
