// A notification of Claude Code's permission prompt, with no tab and no server.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { startClaude } from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { call, until } from "../support/host.ts";
import { freePort } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { choice, joinSocket } from "../support/socket.ts";
import { expect, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

test("a prompt is notified once the keys in its terminal stop, and its link cannot allow it", async ({ host }) => {
  const receiver = await startReceiver({ status: 503 });
  host.stops.push(receiver.close);
  const port = await freePort();
  const settings = {
    permissions: "answer",
    notify: receiver.url,
    notifyAfter: 2,
    port,
    url: `http://127.0.0.1:${port}`,
  };
  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify(settings));
  const client = await createClientHome(host);
  await client.setUp("claude");
  const claude = await startClaude(host, client, [call({ command: "touch allowed" }, "Bash")]);
  await claude.sees("Do you want to proceed");
  // Longer than the eight seconds to which Linux rounds the time of a terminal's last key.
  for (let second = 0; second < 12; second++) {
    claude.type(KEY.down + KEY.up);
    await delay(1000);
  }
  expect([receiver.received, host.servers()]).toEqual([[], []]);

  const { title, body, headers } = await until(() => receiver.received[0], "a notification");
  expect([title, body]).toEqual(["Claude Code needs permission in my-project", "Allow Bash?"]);
  const phone = await joinSocket(headers.click);
  const prompt = await phone.nextAsk();
  expect(prompt).toMatchObject({ title: "Run touch allowed?", wait: { terminalOnly: true } });
  phone.edit(prompt.id, choice({ selected: [0] }));
  phone.send({ type: "ticket", ask: prompt.id, request: "a ticket" });
  // The agent answers in order, so it has passed over the two messages before this one.
  phone.send({ type: "texts", ask: prompt.id, request: "no texts", ids: [] });
  await phone.next("texts");
  expect(phone.inbox.filter((message) => /saved|updates|ticket/.test(message?.type))).toEqual([]);
  expect(existsSync(join(host.cwd, "allowed"))).toBe(false);

  claude.type(KEY.enter);
  await claude.sees(/notification through 127\.0\.0\.1:\d+ failed/);
  expect(receiver.received).toHaveLength(1);
  expect(claude.transcripts()).not.toMatch(/my-topic|#ask-/);
});
