// One server for all agents: how it starts, what it survives, and when it goes.

import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import { ROOT } from "../scripts/setup.mjs";
import { isAlive } from "../server/record.ts";
import { fixture, LINK, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, isServing, joinSocket, linkToAll } from "./support/socket.ts";
import { saved } from "./support/store.ts";
import { button, DROP, expect, heading, NOTES, one, test, visit } from "./support/test.ts";

const answer = (page) => page.getByRole("textbox", { name: NOTES.question });

async function ask(host, question: object = NOTES, launch = {}) {
  const pi = startRpc(host, launch);
  pi.askAs(one(question));
  return { pi, link: await pi.link() };
}

async function kill(pid: number) {
  process.kill(pid, "SIGKILL");
  await until(() => !isAlive(pid), "the server to die");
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
  // One record, and no lock. The folder `asks` is the store of drafts.
  expect(readdirSync(join(host.home, "ask-web")).filter((name) => name !== "asks")).toHaveLength(1);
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
  const [{ file, ...record }] = host.servers();
  await kill(record.pid);
  // With a pid that is alive, as after a reboot.
  writeFileSync(file, JSON.stringify({ ...record, pid: process.pid }));
  const told = [];
  const impostor = new WebSocketServer({ host: "127.0.0.1", port: record.port });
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
  await visit(page, link);
  await expect(heading(page, DROP.question)).toBeVisible();
});

test("a suspended agent holds up no other, and has its answer when it wakes", async ({ host, page }) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  const [sleeper, other] = [await ask(host), await ask(host, DROP)];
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

test("a fixed port passes to another build once nothing waits, with its tab, and the server goes with its file", async ({
  host,
  page,
}) => {
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const settings = { port: free.address().port };
  await once(free.close(), "close");
  const update = join(host.folder, "update");
  for (const name of ["package.json", "extension", "server", "shared", "dist"])
    cpSync(join(ROOT, name), join(update, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(update, "node_modules"), "junction");
  appendFileSync(join(update, "dist", "server", "main.js"), "// Another build.\n");

  const old = await ask(host, NOTES, { settings });
  await visit(page, linkToAll(host, old.link));
  await old.pi.answer("done");
  await old.pi.idle();
  const updated = await ask(host, DROP, { extensions: [update] });
  expect([old, updated].map(({ link }) => Number(new URL(link).port))).toEqual([settings.port, settings.port]);
  await expect(heading(page, DROP.question)).toBeVisible();

  old.pi.askAs(one(NOTES));
  expect(Number(new URL(await old.pi.link()).port)).toBeGreaterThan(settings.port);
  await updated.pi.answer("No");
  await updated.pi.idle();
  rmSync(host.servers().find(({ port }) => port === settings.port).file);
  await expect.poll(() => isServing(updated.link)).toBe(false);
});
