import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { toFrames } from "../shared/protocol.ts";
import { createServer } from "./server.ts";

async function start(wanted = 0) {
  const folder = mkdtempSync(join(tmpdir(), "ask-server-"));
  mkdirSync(join(folder, "page", "assets"), { recursive: true });
  writeFileSync(join(folder, "page", "index.html"), "the page");
  writeFileSync(join(folder, "secret.txt"), "secret");
  const listener = { joined: vi.fn(), received: vi.fn(), left: vi.fn() };
  const server = await createServer(join(folder, "page"), listener);
  const { url, port } = await server.listen(wanted);
  onTestFinished(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });
  async function fetchPath(path, headers = {}) {
    const [response] = await once(get({ host: "127.0.0.1", port, path, headers }), "response");
    return response.resume();
  }
  async function dial(options = {}) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/socket`, { origin: `http://127.0.0.1:${port}`, ...options });
    await once(socket, "open");
    return socket;
  }
  async function enter() {
    const socket = await dial();
    socket.send(JSON.stringify({ type: "hello", token: url.split("#")[1], page: "a" }));
    await vi.waitFor(() => expect(listener.joined).toHaveBeenCalled(), 10_000);
    return socket;
  }
  return { server, url, port, listener, fetchPath, dial, enter };
}

test("serves the page to loopback names on any port, under a strict policy", async () => {
  const { url, fetchPath } = await start();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#[A-Za-z0-9]{14}$/);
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
  expect((await fetchPath("/", { host })).statusCode).toBe(403);
  await expect(dial({ headers: { host }, origin: `http://${host}` })).rejects.toThrow("403");
});

test.each(["http://example.com", "http://127.0.0.1:1", "null", undefined])(
  "refuses an upgrade from the origin %s",
  async (origin) => {
    await expect((await start()).dial({ origin })).rejects.toThrow("403");
  },
);

test.each(["/../secret.txt", "/assets/../../secret.txt", "/%2e%2e/secret.txt", "/assets/..%5c..%5csecret.txt"])(
  "has no %s",
  async (path) => {
    expect((await (await start()).fetchPath(path)).statusCode).toBe(404);
  },
);

test.each([
  ["a wrong token", JSON.stringify({ type: "hello", token: "A".repeat(14), page: "a" })],
  ["no token", JSON.stringify({ type: "cancel", ask: "a" })],
  ["silence", undefined],
])("drops a socket after %s, and tells it nothing", async (_, frame) => {
  const { dial, listener } = await start();
  const socket = await dial();
  const heard = vi.fn();
  socket.on("message", heard);
  if (frame) socket.send(frame);
  await once(socket, "close");
  for (const spy of [heard, listener.joined, listener.received]) expect(spy).not.toHaveBeenCalled();
});

test.each([
  ["an oversized frame", JSON.stringify({ type: "cancel", ask: "a", message: "x".repeat(200_000) })],
  ["a binary frame", Buffer.from(JSON.stringify({ type: "cancel", ask: "a" }))],
  ["broken JSON", "{"],
])("closes a page's socket on %s", async (_, frame) => {
  const { enter, listener } = await start();
  const socket = await enter();
  socket.send(frame);
  await once(socket, "close");
  expect(listener.received).not.toHaveBeenCalled();
});

test("a long message arrives whole, in small frames", async () => {
  const { enter, listener } = await start();
  const socket = await enter();
  const message = { type: "cancel", ask: "a", message: '語"😀'.repeat(100_000) };
  for (const frame of toFrames(message)) socket.send(frame);
  await vi.waitFor(() => expect(listener.received).toHaveBeenCalledWith(expect.anything(), message), 10_000);
});

test("idle connections are capped, and push out neither a page nor a newcomer", async () => {
  const { port, enter, fetchPath, listener } = await start();
  await enter();
  const idle = Array.from({ length: 200 }, () =>
    connect(port, "127.0.0.1")
      .on("error", () => {})
      .resume(),
  );
  await once(idle[0], "close");
  expect(idle.at(-1).destroyed).toBe(false);
  expect((await fetchPath("/")).statusCode).toBe(200);
  expect(listener.left).not.toHaveBeenCalled();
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
