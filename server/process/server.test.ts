import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import WebSocket, { WebSocketServer } from "ws";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { toFrames, toParts } from "../../shared/protocol/frames.ts";
import { proofsOf, tokenName } from "../../shared/protocol/proof.ts";
import { openConnection } from "../../web/connection/connection.ts";
import { dial as dialAgent } from "../client/dial.ts";
import { createRouter } from "./router.ts";
import { createServer } from "./server.ts";
import { createTokenStore } from "./tokens.ts";

const soon = (check) => vi.waitFor(check, 20_000);

const BUILD = { root: "", id: "build", version: "1", time: 0 };
const dialAs = (session, port, running) =>
  dialAgent(port, running, { session, pid: process.pid, build: BUILD }, new AbortController().signal);

async function start(wanted = 0, forward = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "ask-server-"));
  mkdirSync(join(folder, "page", "assets"), { recursive: true });
  writeFileSync(join(folder, "page", "index.html"), "the page");
  writeFileSync(join(folder, "secret.txt"), "secret");
  const server = await createServer(join(folder, "page"), () => forward);
  const port = await server.listen(undefined, wanted);
  const tokens = createTokenStore({}, () => {});
  const presence = vi.fn();
  const running = { pid: process.pid, secret: "the secret", since: 0 };
  const record = {
    get current() {
      return { port, running, tab: false, tokens: Object.fromEntries(tokens.entries) };
    },
    save() {},
  };
  const archive = { greet() {}, speakFor() {}, agentGone() {}, receive: vi.fn() };
  const router = createRouter({ build: BUILD, record, tokens, archive, changed: presence, setForward() {} });
  server.admit({ port, secret: running.secret, tokens, router });
  async function addAgent(session) {
    const dialled = await dialAs(session, port, running);
    const heard = [];
    dialled.listen(
      (message) => "socket" in message && heard.push(message),
      () => {},
    );
    return {
      ...dialled,
      tokens: dialled.welcome.record.tokens[session],
      heard,
      types: () => heard.map(({ type }) => type),
    };
  }
  const agent = await addAgent("a");
  onTestFinished(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });
  async function fetchPath(path, headers = {}) {
    const [response] = await once(get({ host: "127.0.0.1", port, path, headers }), "response");
    return Object.assign(response, { text: await text(response) });
  }
  const address = `ws://127.0.0.1:${port}/socket`;
  const origin = `http://127.0.0.1:${port}`;
  async function dial(options = {}) {
    const socket = new WebSocket(address, { origin, ...options });
    await once(socket, "open");
    return socket;
  }
  /** Names the agent's own token, and answers the challenge with `secret`. */
  async function prove(page, secret, protocol = PROTOCOL) {
    const socket = await dial();
    socket.send(JSON.stringify({ type: "hello", protocol, name: await tokenName(agent.tokens.own), nonce: "n", page }));
    const { nonce } = JSON.parse((await once(socket, "message"))[0]);
    const [, proof] = await proofsOf({ secret, port: "", nonces: ["n", nonce] });
    socket.send(JSON.stringify({ type: "proof", proof }));
    return socket;
  }
  async function enter(page = "a") {
    const socket = await prove(page, agent.tokens.own);
    await soon(() => expect(agent.heard).toContainEqual(expect.objectContaining({ type: "joined", page })));
    return socket;
  }
  /** The page's own connection, over a real socket. */
  async function openPage(token) {
    const heard = [];
    const sockets = [];
    const connection = openConnection(
      token,
      () => sockets[sockets.push(new WebSocket(address, { origin })) - 1].on("error", () => {}),
      (message) => heard.push(message),
    );
    await soon(() => expect(heard[0].type).toBe("welcome"));
    return { connection, heard, sockets };
  }
  return { server, port, tokens, running, archive, presence, agent, addAgent, fetchPath, dial, prove, enter, openPage };
}

test("serves the page to loopback names on any port, under a strict policy", async () => {
  const { agent, fetchPath } = await start();
  expect(agent.tokens.all).toMatch(/^[A-Za-z0-9]{14}$/);
  for (const host of ["127.0.0.1:9", "localhost:8080", "[::1]:80"]) {
    const { statusCode, headers } = await fetchPath("/", { host });
    expect(statusCode).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /default-src 'none'.*frame-ancestors 'self' http:\/\/127\.0\.0\.1:\*/,
    );
    expect(headers["set-cookie"]).toBeUndefined();
  }
});

test.each(["example.com", "localhost.example.com", "127.0.0.1.example.com:80"])("refuses the host %s", async (host) => {
  const { fetchPath, dial } = await start();
  const refusal = await fetchPath("/", { host });
  expect([refusal.statusCode, refusal.text]).toEqual([403, expect.stringContaining('the setting "url"')]);
  await expect(dial({ headers: { host }, origin: `http://${host}` })).rejects.toThrow("403");
});

test.each(["http://example.com", "http://127.0.0.1:1", "null", undefined])(
  "refuses an upgrade from the origin %s",
  async (origin) => {
    await expect((await start()).dial({ origin })).rejects.toThrow("403");
  },
);

test("a forward's host, origin and path are accepted, and no others", async () => {
  const { fetchPath, dial } = await start(0, new URL("https://box.example.net/ask/"));
  const host = "box.example.net";
  const origin = "https://box.example.net";
  for (const path of ["/", "/ask/"]) expect((await fetchPath(path, { host })).statusCode).toBe(200);
  await dial({ headers: { host }, origin });
  await dial({ origin });
  for (const refused of [
    { headers: { host }, origin: "http://box.example.net" },
    { headers: { host }, origin: "https://box.example.net:8443" },
    { headers: { host }, origin: "http://127.0.0.1" },
    { headers: { host: "other.example.net" }, origin },
    { headers: { host: `${host}:8443` }, origin },
    { origin: "https://box.example.net.example.com" },
  ])
    await expect(dial(refused), JSON.stringify(refused)).rejects.toThrow("403");
});

test.each(["/../secret.txt", "/assets/../../secret.txt", "/%2e%2e/secret.txt", "/assets/..%5c..%5csecret.txt"])(
  "has no %s",
  async (path) => {
    expect((await (await start()).fetchPath(path)).statusCode).toBe(404);
  },
);

test.each([
  ["an unknown name", JSON.stringify({ type: "hello", protocol: PROTOCOL, name: "x", nonce: "n", page: "a" })],
  ["no token", JSON.stringify({ type: "cancel", ask: "a" })],
  ["silence", undefined],
])("drops a socket after %s, and tells it nothing", async (_, frame) => {
  const { dial, agent } = await start();
  const socket = await dial();
  const heard = vi.fn();
  socket.on("message", heard);
  if (frame) socket.send(frame);
  await once(socket, "close");
  expect([heard.mock.calls, agent.heard]).toEqual([[], []]);
});

const canRunAsOtherUser = process.platform === "linux" && process.getuid() === 0;

test.runIf(canRunAsOtherUser)("a one-use code is refused from another user's socket, and is not used up", async () => {
  const { port, tokens, openPage } = await start();
  tokens.addCode("the code", "a", true);
  const script = `
    const net = require("node:net");
    const forward = net.createServer((socket) => socket.pipe(net.connect(${port}, "127.0.0.1")).pipe(socket));
    process.setuid(65534);
    forward.listen(0, "127.0.0.1", () => process.stdout.write(String(forward.address().port)));`;
  const forward = spawn(process.execPath, ["-e", script]);
  onTestFinished(() => forward.kill());
  const host = `127.0.0.1:${await once(forward.stdout, "data")}`;
  const dial = () => new WebSocket(`ws://${host}/socket`, { origin: `http://${host}` }).on("error", () => {});
  const { state } = openConnection("the code", dial, () => {});
  await soon(() => expect(state.value).not.toBe("connecting"));
  expect(state.value).toBe("badLink");
  expect((await openPage("the code")).connection.state.value).toBe("online");
});

test("has a page of another protocol reload, and keeps it from the agents", async () => {
  const { prove, agent } = await start();
  const socket = await prove("a", agent.tokens.own, PROTOCOL - 1);
  const heard = [];
  socket.on("message", (frame) => heard.push(JSON.parse(frame)));
  await once(socket, "close");
  expect(heard).toEqual([{ type: "welcome", build: expect.not.stringMatching(/^build$/), agents: [] }]);
  expect(agent.heard).toEqual([]);
});

test("drops a page that sends its token instead of a proof, or a wrong proof, and tells it nothing", async () => {
  const { dial, prove, agent } = await start();
  const heard = vi.fn();
  const plain = (await dial()).on("message", heard);
  plain.send(JSON.stringify({ type: "hello", token: agent.tokens.own, page: "a" }));
  await once(plain, "close");
  await once((await prove("a", "a guess")).on("message", heard), "close");
  expect([heard.mock.calls, agent.heard]).toEqual([[], []]);
});

test.each([
  ["a message that names no agent", JSON.stringify({ type: "focus", ask: "a" })],
  ["an oversized frame", JSON.stringify({ type: "cancel", agent: "a", message: "x".repeat(200_000) })],
  ["a binary frame", Buffer.from(JSON.stringify({ type: "cancel", agent: "a" }))],
  ["broken JSON", "{"],
])("closes a page's socket on %s", async (_, frame) => {
  const { enter, agent } = await start();
  const socket = await enter();
  socket.send(frame);
  await once(socket, "close");
  await soon(() => expect(agent.types()).toEqual(["joined", "left"]));
});

test("a long message passes in small frames, and reaches the archive whole if its agent is not connected", async () => {
  const { enter, agent, archive } = await start();
  const socket = await enter();
  const message = { type: "cancel", agent: "a", message: '語"😀'.repeat(100_000) };
  for (const frame of toFrames(message)) socket.send(frame);
  await soon(() => expect(agent.heard.slice(1).map((heard) => heard.message)).toEqual(toParts(message)));
  await agent.close();
  for (const frame of toFrames(message)) socket.send(frame);
  await soon(() => expect(archive.receive.mock.lastCall[2]).toEqual(message));
});

test("a page that reads slowly gets far more than the backlog holds, and is not cut off", async () => {
  const { enter, agent } = await start();
  const socket = await enter();
  const [{ socket: number }] = agent.heard;
  let received = 0;
  socket.on("message", (data) => {
    if (!String(data).includes("part")) return;
    if (++received % 100 === 0) socket.pause() ?? setTimeout(() => socket.resume(), 50);
  });
  const parts = toParts({ text: "x".repeat(40_000_000) });
  for (const message of parts) agent.send({ type: "to", socket: number, message });
  await soon(() => expect(received).toBe(parts.length));
});

test("idle connections are capped, and push out neither a page nor a newcomer", async () => {
  const { port, enter, fetchPath, agent } = await start();
  await enter();
  const idle = Array.from({ length: 200 }, () =>
    connect(port, "127.0.0.1")
      .on("error", () => {})
      .resume(),
  );
  await once(idle[0], "close");
  expect(idle.at(-1).destroyed).toBe(false);
  expect((await fetchPath("/")).statusCode).toBe(200);
  expect(agent.types()).toEqual(["joined"]);
});

test("a taken port gives way to a later one", async () => {
  const { port } = await start();
  const second = await start(port);
  expect(second.port).toBeGreaterThan(port);
  expect((await second.fetchPath("/")).statusCode).toBe(200);
});

test("closing does not wait for a frozen page", { timeout: 20_000 }, async () => {
  const { server, enter, fetchPath } = await start();
  (await enter()).pause();
  await server.close();
  await expect(fetchPath("/")).rejects.toThrow("ECONNREFUSED");
});

test("an agent gets in only with the secret, and only on the port that it dialled", async () => {
  const { running, port } = await start();
  expect(await dialAs("b", port, { ...running, secret: "a guess" })).toBe("gone");
  // A program on another port, which passes everything on to the real server.
  const relay = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => relay.close());
  const passed = [];
  relay.on("connection", (near) => {
    const far = new WebSocket(`ws://127.0.0.1:${port}/socket`, { origin: `http://127.0.0.1:${port}` });
    const opened = once(far, "open");
    near.on("message", (data) => passed.push(JSON.parse(data)) && opened.then(() => far.send(String(data))));
    far.on("message", (data) => near.send(String(data)));
  });
  await once(relay, "listening");
  expect(await dialAs("b", relay.address().port, running)).toBe("gone");
  expect(passed).toEqual([{ type: "agent", nonce: expect.any(String) }]);
});

test("a link that opens one agent alone neither hears nor reaches another", async () => {
  const { agent: a, addAgent, openPage } = await start();
  const b = await addAgent("b");
  const own = await openPage(a.tokens.own);
  const all = await openPage(a.tokens.all);
  expect([own.heard[0].agents, all.heard[0].agents]).toEqual([["a"], ["a", "b"]]);
  for (const page of [own, all]) for (const agent of ["b", "a"]) page.connection.send(agent, { for: agent });
  await soon(() => expect(a.types().filter((type) => type === "from")).toHaveLength(2));
  await soon(() =>
    expect(b.heard).toMatchObject([{ type: "joined", page: all.connection.page }, { message: { for: "b" } }]),
  );
  // It cannot pass for another agent either.
  for (const { socket } of a.heard.slice(0, 2)) b.send({ type: "to", socket, message: { type: "ask", agent: "a" } });
  await b.close();
  await soon(() =>
    expect(all.heard.slice(1)).toEqual([
      { type: "ask", agent: "b" },
      { type: "gone", agent: "b" },
    ]),
  );
  expect(own.heard).toHaveLength(1);
});

test("a tab that dropped counts as open while an agent runs, and one that was closed does not", async () => {
  const { agent, enter, presence } = await start();
  agent.send({ type: "state", waiting: false, linger: 60 });
  const open = () => presence.mock.lastCall[0].tabOpen;
  (await enter()).close(1001);
  await soon(() => expect([agent.types().at(-1), open()]).toEqual(["left", false]));
  expect(agent.heard.at(-1).tabDueMs).toBe(0);
  const socket = await enter("b");
  await soon(() => expect(open()).toBe(true));
  socket.terminate();
  await soon(() => expect([agent.heard.length, open()]).toEqual([4, true]));
  expect(agent.heard.at(-1).tabDueMs).toBeGreaterThan(60_000);
  await agent.close();
  await soon(() => expect(open()).toBe(false));
});

test("a notification's link is closed after an hour, whatever its agent asked for, and then opens nothing", async () => {
  const { agent, openPage, port } = await start();
  onTestFinished(() => vi.useRealTimers());
  agent.send({ type: "allow", link: { token: "ask-token", ask: "ask", until: Number.MAX_SAFE_INTEGER } });
  const { connection } = await openPage("ask-token");
  await soon(() => expect(agent.heard).toContainEqual(expect.objectContaining({ type: "joined", only: "ask" })));
  vi.setSystemTime(Date.now() + 3600_000);
  connection.send("a", { type: "ticket", ask: "ask", request: "too late" });
  await soon(() => expect(connection.expired.value).toBe(true));
  expect(agent.types()).not.toContain("from");
  const origin = `http://127.0.0.1:${port}`;
  const later = openConnection(
    "ask-token",
    () => new WebSocket(`ws://127.0.0.1:${port}/socket`, { origin }),
    expect.unreachable,
  );
  await soon(() => expect(later.state.value).toBe("badLink"));
});
