// The page's connection, over in-memory sockets.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CLOSE } from "../../shared/protocol/constants.ts";
import { proofsOf } from "../../shared/protocol/proof.ts";
import { openConnection } from "./connection.ts";

const TOKEN = "AbCdEfGhIjKlMn";
const MESSAGE = { type: "active", ask: "1", step: 0 };

function start(token = TOKEN) {
  const sockets = [];
  const heard = [];
  function dial() {
    const socket = { sent: [], send: (frame) => socket.sent.push(JSON.parse(frame)), close: vi.fn() };
    sockets.push(socket);
    return socket;
  }
  const connection = openConnection(token, dial, (message) => heard.push(message));
  const say = (message) => sockets.at(-1).onmessage({ data: JSON.stringify(message) });
  /** Plays a server that knows `secret`. */
  async function accept(secret = token) {
    const socket = sockets.at(-1);
    await socket.onopen();
    const [proof] = await proofsOf({ secret, port: "", nonces: [socket.sent[0].nonce, "n"] });
    await say({ type: "challenge", nonce: "n", proof });
    await say({ type: "welcome" });
  }
  return {
    connection,
    sockets,
    heard,
    say,
    accept,
    drop: (code = 1006) => sockets.at(-1).onclose({ code }),
    state: () => connection.state.value,
  };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("it sends now or never, and comes back after a drop as the same page", async () => {
  const { connection, sockets, accept, drop, state } = start();
  expect([state(), connection.send("a", MESSAGE)]).toEqual(["connecting", false]);
  await accept();
  expect([state(), connection.send("a", MESSAGE)]).toEqual(["online", true]);
  drop();
  expect([state(), connection.send("a", MESSAGE)]).toEqual(["offline", false]);
  vi.advanceTimersByTime(200);
  await accept();
  expect(sockets.map(({ sent }) => sent.map(({ type }) => type))).toEqual([
    ["hello", "proof", "active"],
    ["hello", "proof"],
  ]);
  expect(sockets[1].sent[0].page).toBe(sockets[0].sent[0].page);
  expect(JSON.stringify(sockets.map(({ sent }) => sent))).not.toContain(TOKEN);
});

test("another program on the port gets no proof, and is not heard", async () => {
  const { sockets, heard, accept, state } = start();
  await accept("a guess");
  expect([state(), heard, sockets[0].sent.length]).toEqual(["offline", [], 1]);
});

test("silence counts as a drop, and what the old socket says later is ignored", async () => {
  const { sockets, heard, accept, say, state } = start();
  await accept();
  vi.advanceTimersByTime(6000);
  await say({ type: "pong" });
  vi.advanceTimersByTime(6000);
  expect(state()).toBe("online");
  vi.advanceTimersByTime(2000);
  expect(sockets[0].close).toHaveBeenCalledWith(CLOSE.dropped);
  await sockets[0].onmessage({ data: '{"type":"gone"}' });
  expect([state(), heard.length]).toEqual(["offline", 1]);
});

test("after two minutes Pi is gone, and it still finds a server that returns", async () => {
  const { accept, drop, state } = start();
  await accept();
  for (let tries = 0; tries < 60; tries++) {
    drop();
    vi.advanceTimersByTime(2000);
  }
  expect(state()).toBe("offline");
  drop();
  expect(state()).toBe("gone");
  vi.advanceTimersByTime(2000);
  await accept();
  expect(state()).toBe("online");
});

test("a token that the server does not know is a bad link, unless it worked before", async () => {
  const fresh = start();
  const old = start();
  await old.accept();
  for (const { drop } of [fresh, old]) drop(CLOSE.badToken);
  expect([fresh.state(), old.state(), start("").state()]).toEqual(["badLink", "gone", "badLink"]);
});
