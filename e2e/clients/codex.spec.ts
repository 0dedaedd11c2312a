import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { rows } from "../support/agents.ts";
import { createClientHome } from "../support/clients.ts";
import { createCodex } from "../support/codex.ts";
import { callsTool, callsToolFromScript, says } from "../support/codex-model.ts";
import { LINK_MS, until } from "../support/host.ts";
import { openTab } from "../support/open-tab.ts";
import { freePort } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { restoreConfig } from "../support/release.ts";
import { choice, joinSocket } from "../support/socket.ts";
import { button, DATABASE, DROP, expect, heading, listening, NOTES, one, radio, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

/** Longer than Codex waits for a script. Set it to 310 to outlast its default `tool_timeout_sec` too. */
const WAIT_MS = Number(process.env.CODEX_WAIT_SECONDS ?? 32) * 1000;

test("Codex waits past its default limits, because of the keys that set-up writes", async ({ host, page }) => {
  test.setTimeout(WAIT_MS + 90_000);
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  await codex.setUp();
  // With a tab there is no form, which would stop Codex's clock.
  await openTab(host, page);
  codex.turns.push(callsTool(one(DATABASE)));
  const tui = codex.start();
  await expect(heading(page, DATABASE.question)).toBeVisible();
  const waited = delay(WAIT_MS);

  // Meanwhile a second Codex has one of those keys changed, and a third lacks the other.
  async function execWith(name, change, turn) {
    const other = await createCodex(host, client, name);
    await other.setUp();
    writeFileSync(other.config, change(readFileSync(other.config, "utf8")));
    other.turns.push(turn);
    other.exec();
    return other;
  }
  const [short, plain] = await Promise.all([
    execWith("short", (text) => text.replace(/(tool_timeout_sec =).*/, "$1 3"), callsTool(one(DROP))),
    execWith("plain", (text) => text.replace(/omit_tools_from.*/, ""), callsToolFromScript(one(DROP))),
  ]);
  expect(await short.result()).toMatch(/timed out awaiting tools\/call/);
  expect(await plain.result()).toMatch(/^Script completed.*Timed out before the user sent an answer/s);
  // Codex cancelled the first call before our own limit, which ends its ask. The second ask outlives its call.
  await expect(rows(page)).toHaveText([/Which database/, /Drop the users table.*Agent went on/]);

  await waited;
  expect(codex.requests).toHaveLength(1);
  await radio(page, "Postgres").click();
  await button(page, "Send").click();
  expect(await codex.result()).toMatch(/\n1 -> Postgres$/);
  await tui.sees("Understood.");
  expect(tui.raw()).not.toContain("Answer on the page");
});

test("with no tab, Codex shows the link to its user alone, and exec has no user", async ({ host }) => {
  const codex = await createCodex(host, await createClientHome(host));
  const before = readFileSync(codex.config, "utf8");
  expect((await codex.setUp()).stdout).toContain(`Wrote to ${codex.config}`);
  codex.turns.push(callsTool(one(DROP)));
  await codex.exec().exited;
  expect(await codex.result()).toContain("No user available");
  expect(host.servers()).toEqual([]);

  codex.requests.length = 0;
  codex.turns.push(callsTool(one(DATABASE)), callsTool(one(DROP)));
  const tui = codex.start();
  const link = await tui.link();
  const tab = await joinSocket(link);
  const { ask } = await tab.next("ask");
  tui.type(KEY.enter);
  await tui.lacks("Answer on the page");
  await tab.answer(ask.id, choice({ selected: [0] }));
  expect(await codex.result()).toMatch(/\n1 -> SQLite$/);
  await tab.next("ended");

  await tab.next("ask");
  tui.type(KEY.esc);
  expect((await tab.next("ended")).ended).toMatchObject({ title: DROP.question, status: "aborted" });
  expect(codex.transcripts()).toContain("1 -> SQLite");
  expect(codex.transcripts() + JSON.stringify(codex.requests)).not.toContain(link.split("#")[1]);

  expect((await codex.setUp()).stdout).toContain("Nothing changed");
  await codex.setUp("--remove");
  const after = readFileSync(codex.config, "utf8");
  expect(after).not.toContain("pi-ask-web");
  expect(after).toContain(before);
});

test("with notifications, exec waits for a user who has no tab", async ({ host }) => {
  const receiver = await startReceiver();
  host.stops.push(receiver.close);
  const port = await freePort();
  const settings = { notify: receiver.url, notifyAfter: 1, port, url: `http://127.0.0.1:${port}` };
  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify(settings));
  const codex = await createCodex(host, await createClientHome(host));
  await codex.setUp();
  codex.turns.push(callsTool(one(DATABASE)));
  codex.exec();
  const { headers } = await until(() => receiver.received[0], "a notification", LINK_MS);
  const phone = await joinSocket(headers.click);
  await phone.answer((await phone.nextAsk()).id, choice({ selected: [1] }));
  expect(await codex.result()).toMatch(/\n1 -> Postgres$/);
});

test("a late answer reaches Codex's model, also one that is sent while Codex is gone", async ({ host, page }) => {
  test.setTimeout(150_000);
  // The configuration of 0.3 does not pass on the home folder, which is not the usual one here.
  const codex = await createCodex(host, await createClientHome(host), "elsewhere");
  const scriptedModel = readFileSync(codex.config, "utf8");
  restoreConfig("codex-config.toml", codex.config, (text) => `${scriptedModel}\n${text}`);
  await openTab(host, page);
  const readsLateAnswer = () => callsTool({}, "ask_user_late_answer");
  codex.turns.push(callsTool(one(NOTES, { timeout: 1000 })), says("I went on."));
  codex.turns.push(readsLateAnswer(), callsTool(one(DATABASE)), readsLateAnswer());
  const tui = codex.start();
  expect(await codex.result()).toContain("Timed out");
  await tui.sees("I went on.");
  await page.getByRole("textbox", { name: NOTES.question }).fill("Keep the old rows");
  await button(page, "Send").click();
  expect(await codex.result(1)).toMatch(/\nLate answer .*\nQuestion 1, "Anything else\?": "Keep the old rows"$/);
  const queued = codex.requests.at(-1).input.findLast(({ role }) => role === "user").content[0].text;
  expect(queued).toContain("Call the tool ask_user_late_answer");
  expect(queued).not.toMatch(/old rows|Anything else/);

  await expect(heading(page, DATABASE.question)).toBeVisible();
  tui.kill("SIGKILL");
  await expect(page.getByText("This agent has gone.")).toBeVisible();
  await listening(page);
  await radio(page, "Postgres").click();
  await button(page, "Send").click();
  await expect(page.getByRole("main")).toContainText("It waits for you to resume its thread in Codex.");
  codex.resume();
  await expect.poll(() => codex.results().at(-1), { timeout: LINK_MS }).toMatch(/"Which database\?": Postgres$/);
  await expect(heading(page, "Handed over")).toBeVisible();
  expect(codex.results().filter((result) => result.includes("Late answer"))).toHaveLength(2);
});
