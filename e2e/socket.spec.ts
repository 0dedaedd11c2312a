// What is not a deliberate send from the user is not an answer, and keeps nobody from answering.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import WebSocket from "ws";
import { call } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { button, DROP, expect, one, openPage, radio, test } from "./support/test.ts";

test("a message that names no real option, or an old ask, is refused", async ({ host }) => {
  const pi = startRpc(host);
  host.turns.push(call(one(DROP)));
  pi.ask(one(DROP));
  const link = await pi.link();
  const page = await joinSocket(link);
  const old = (await page.next("ask")).ask.id;
  await pi.answer("No");
  const ask = (await page.next("ask")).ask.id;
  const yes = choice({ selected: [0] });
  const note = (value: string) => ({ field: "note", of: 0, value });

  page.edit(old, yes);
  page.end(old, await page.ticket(ask));
  for (const change of [
    { ...yes, of: 1 },
    ...[{ selected: [2] }, { selected: [-1] }, { selected: [0, 1] }, { state: "delegated" }, { other: true }].map(
      choice,
    ),
    { field: "images", of: 0, value: [{ id: "never-sent", name: "a.png" }] },
  ]) {
    const author = await joinSocket(link, randomUUID());
    await author.next("ask");
    author.edit(ask, change);
    await author.next("refused");
    expect((await (await joinSocket(link, "reader")).next("ask")).ask).toMatchObject({
      id: ask,
      drafts: [{ state: "open", selected: [], other: false, images: [] }],
    });
  }

  // The ask reopens a question that is committed with no choice, so this send is out of date.
  await page.answer(ask, choice());
  expect((await page.next("refused")).reason).toContain("changed elsewhere");

  const sender = await joinSocket(link, "sender");
  await sender.next("ask");
  const reason = async () => (await sender.next("refused")).reason;
  await sender.answer(ask, choice({ state: "open", selected: [0] }));
  expect(await reason()).toContain("Finish or skip");
  sender.edit(ask, yes, note("x".repeat(100_001)));
  const used = await sender.ticket(ask);
  sender.end(ask, used);
  expect(await reason()).toContain("Too long");
  sender.edit(ask, note(""));
  for (const ticket of [used, "made-up"]) {
    sender.end(ask, ticket);
    expect(await reason()).toContain("too late");
  }
  await sender.answer(ask, choice({ selected: [1] }), note("a\x1b[2Jb"));
  expect(await host.result(1)).toBe('1 -> no (note: "ab")');
});

test("two sends at once give one result, and the loser is told", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask(one(DROP));
  const link = await pi.link();
  const pages = [await joinSocket(link, "yes"), await joinSocket(link, "no")];
  const ask = (await pages[0].next("ask")).ask.id;
  const tickets = await Promise.all(pages.map((page) => page.ticket(ask)));
  for (const [row, page] of pages.entries()) {
    page.edit(ask, choice({ selected: [row] }));
    page.end(ask, tickets[row]);
  }
  const [winner, told] = await Promise.all(pages.map(async (page) => (await page.next("ended")).ended.by));
  expect(told).toBe(winner);
  await pi.idle();
  expect(host.results()).toEqual([`1 -> ${winner}`]);
});

test("only images that the ask names are read", async ({ host }) => {
  for (const name of ["named.svg", "other.svg"]) writeFileSync(join(host.cwd, name), "<svg></svg>");
  const pi = startRpc(host);
  pi.ask(one(DROP, { context: "![a](named.svg) and `![b](other.svg)` and [c](other.svg)" }));
  const page = await joinSocket(await pi.link());
  const ask = (await page.next("ask")).ask.id;
  const replies = [];
  for (const source of ["named.svg", "other.svg"]) {
    page.send({ type: "fetch", ask, kind: "file", source });
    replies.push(await page.next("picture"));
  }
  expect(replies).toMatchObject([
    { url: expect.stringMatching(/^data:image\/svg/) },
    { error: "not named in the questions" },
  ]);
});

test("nothing outside the built page is served, and no foreign host", async ({ host, page }) => {
  const { link } = await openPage(host, page, one(DROP));
  const { hostname, port } = new URL(link);
  async function status(path: string, headers = {}) {
    const [response] = await once(get({ hostname, port, path, headers }), "response");
    return response.resume().statusCode;
  }
  for (const path of ["/../../package.json", "/assets/../../../package.json", "/%2e%2e/%2e%2e/package.json"])
    expect(await status(path), path).toBe(404);
  expect(await status("/", { host: "example.com" })).toBe(403);
  await radio(page, "No").check();
  await button(page, "Send").click();
  expect(await host.result()).toBe("1 -> no");
});

test("bad frames and idle sockets are dropped, while the user answers and Pi stays up", async ({ host, page }) => {
  const { pi, link } = await openPage(host, page, one(DROP));
  const { origin, host: address } = new URL(link);
  const dial = (options = {}) => new WebSocket(`ws://${address}/socket`, { origin, ...options }).on("error", () => {});
  const closed = (socket) => new Promise((resolve) => socket.on("close", resolve));
  const refused = [dial({ origin: "http://example.com" }), dial({ headers: { host: "example.com" } })].map(closed);
  const idle = Array.from({ length: 300 }, () => closed(dial()));
  await page.reload();
  await radio(page, "No").check();
  await Promise.all([...refused, ...idle]);
  for (const frame of [
    "{",
    "x".repeat(1_000_000),
    Buffer.from([1, 2]),
    '{"type":"hello","protocol":3,"name":"wrong","nonce":"n","page":"a"}',
  ]) {
    const socket = dial();
    await once(socket, "open");
    socket.send(frame);
    await closed(socket);
  }
  await button(page, "Send").click();
  expect(await host.result()).toBe("1 -> no");
  expect(pi.stderr()).toBe("");
});
