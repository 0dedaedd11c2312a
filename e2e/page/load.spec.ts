// The server's real process, under a crowd of agents and under clients that do not read.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { createClient } from "../../server/client/client.ts";
import { toFrames } from "../../shared/protocol/frames.ts";
import { askIn, kill, liveServer } from "../support/agents.ts";
import { until } from "../support/host.ts";
import { joinSocket } from "../support/socket.ts";
import { button, expect, NOTES, one, test } from "../support/test.ts";

test("200 agents return to one server, on the same port and with the same links, after it is killed", async ({
  host,
}) => {
  const folder = join(host.home, "ask-web");
  const failures = [];
  const links = Array.from({ length: 200 }, (_, index) => {
    const client = createClient({ joined() {}, received: () => true, left() {} });
    const heard = [];
    host.stops.push(client.close);
    client.hold({
      ...{ folder, port: 0, session: `session ${index}`, starts: true, linger: 60 },
      reached: ({ port, tokens }) => heard.push(`${port}#${tokens.own}`),
      failed: (error) => failures.push(error),
    });
    return heard;
  });
  const allHeard = (times) =>
    until(() => failures.length > 0 || links.every(({ length }) => length >= times), "links", 60_000);
  await allHeard(1);
  const { pid, port } = await liveServer(host);
  await kill(pid);
  await allHeard(2);
  expect(failures).toEqual([]);
  expect(links.filter(([before, ...after]) => !before.startsWith(`${port}#`) || after.join() !== before)).toEqual([]);
  await expect.poll(() => readdirSync(folder).filter((name) => name.startsWith("server-"))).toHaveLength(1);
});

test("an agent that is busy for four seconds as it dials gets the same server", async ({ host }) => {
  const reach = (session: string) =>
    new Promise((reached, failed) => {
      const client = createClient({ joined() {}, received: () => true, left() {} });
      host.stops.push(client.close);
      client.hold({ folder: join(host.home, "ask-web"), port: 0, session, starts: true, linger: 60, reached, failed });
    });
  await reach("first");
  const { pid, port } = await liveServer(host);
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (frame) {
    if (frame.includes('"type":"agent"')) {
      WebSocket.prototype.send = send;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);
    }
    send.call(this, frame);
  };
  expect(await reach("busy")).toMatchObject({ port });
  expect([WebSocket.prototype.send, host.servers()]).toMatchObject([send, [{ pid }]]);
});

test("the server stays under 200 MB, cuts off whoever does not read, and nothing is lost", async ({ host, page }) => {
  test.skip(process.platform !== "linux", "It reads the peak from /proc.");
  test.setTimeout(300_000);
  writeFileSync(join(host.cwd, "big.png"), Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), randomBytes(3e6)]));
  const { pi, link } = await askIn(host, "my-project", one(NOTES, { context: "![big](big.png)" }));
  const { pid } = await liveServer(host);
  const expectBounded = (after: string) => {
    const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1000;
    expect(peak, after).toBeLessThan(200);
  };
  /** Sends about this many characters of a message that never ends, as fast as the server takes them. */
  async function sendUnfinished({ socket, agent }, millions: number) {
    for (const frame of toFrames({ agent, text: "x".repeat(millions * 1e6) }).slice(0, -1))
      await new Promise((sent) => socket.send(frame, sent));
  }

  const deaf = await joinSocket(link, "deaf");
  const { id: ask } = (await deaf.next("ask")).ask;
  deaf.socket.pause();
  for (let count = 0; count < 150; count++) deaf.send({ type: "fetch", ask, kind: "file", source: "big.png" });
  // A paused socket notices that it was closed only when it writes.
  await until(() => {
    deaf.send({ type: "active", ask, step: 0 });
    return deaf.socket.readyState === deaf.socket.CLOSED;
  }, "the page to be cut off");
  await page.goto(link);
  // The ask comes after the images that the agent had queued for the page that was cut off.
  await expect(page.locator("main[data-listening=true]")).toBeVisible({ timeout: 120_000 });
  expectBounded("a page that does not read");

  const talkers = await Promise.all(Array.from({ length: 8 }, (_, index) => joinSocket(link, `talker ${index}`)));
  // On a busy machine the agent can be cut off first, and then forgets what it had got. So the talkers go on.
  await until(async () => {
    await Promise.all(talkers.map((talker) => sendUnfinished(talker, 30)));
    return talkers.some(({ socket }) => socket.readyState === socket.CLOSED);
  }, "a talker to be cut off");
  for (const { socket } of talkers) socket.terminate();
  expectBounded("eight unfinished messages");

  const flooder = await joinSocket(link, "flooder");
  pi.child.kill("SIGSTOP");
  await page.getByRole("textbox").fill("typed while it slept");
  for (let round = 0; round < 8; round++) await sendUnfinished(flooder, 30);
  flooder.socket.close();
  await once(flooder.socket, "close");
  expectBounded("a suspended agent");
  pi.child.kill("SIGCONT");
  const watcher = await joinSocket(link, "watcher");
  await watcher.next("ask");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await button(page, "Send").click();
  expect(await pi.result()).toBe('1 -> "typed while it slept"');
  expect((await liveServer(host)).pid).toBe(pid);
});
