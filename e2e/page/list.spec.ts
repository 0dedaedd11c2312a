// What the list says about each agent.

import { ROOT } from "../../scripts/setup.mjs";
import { askIn, COMMAND, earlierRows, kill, listedAgents, liveServer, rows, waitingList } from "../support/agents.ts";
import { fixture } from "../support/host.ts";
import { look } from "../support/look.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  heading,
  NOTES,
  one,
  picture,
  radio,
  test,
  visit,
  WARPED,
} from "../support/test.ts";
import { startTerminal } from "../support/tui.ts";

test("another agent's ask and timeout move no button, and the timeout is announced at every width", async ({
  host,
  page,
  context,
}, info) => {
  const first = await askIn(host, "shop", one(DATABASE));
  const phone = await context.newPage();
  await phone.setViewportSize({ width: 360, height: 720 });
  const pages = [page, phone];
  for (const one of pages) await visit(one, linkToAll(host, first.link));
  const places = () =>
    Promise.all(pages.flatMap((one) => [button(one, "Send"), radio(one, "Postgres")].map((it) => it.boundingBox())));
  const before = await places();
  const second = startRpc(host, { project: "shop", extensions: [...WARPED.extensions, fixture("caller")] });
  await second.request({ type: "set_session_name", name: "Tidy the schema" });
  // The model's ask would stay open after its timeout. An API caller's ends.
  second.prompt(`/call ${JSON.stringify({ one: { ...DROP, timeout: 600_000 } })}`);
  await expect(listedAgents(page)).toHaveText([/shop #\w{6}Pi · Prompt 0/, /shop #\w{6}Pi · Tidy the schema/]);
  await expect(rows(page)).toHaveText([/Which database\?now/, /Drop the users table\?\d+:\d\d left/]);
  await expect(waitingList(phone)).toContainText("Waiting 2");
  expect(await places()).toEqual(before);
  await page.screenshot({ path: info.outputPath("two.png") });
  await host.warp(601_000);
  for (const one of pages) await expect(button(one, "Timed out: shop")).toBeInViewport();
  expect(await places()).toEqual(before);
  await page.reload();
  await expect(button(page, "Timed out: shop")).toBeVisible();
  await look(page, info, "news");
  await button(page, "Timed out: shop").click();
  await expect(button(page, "Clear")).toBeVisible();
  await page.screenshot({ path: info.outputPath("unfolded.png") });
});

test("another extension's dialog is listed and counted once a server runs, and starts none", async ({
  host,
  page,
}, info) => {
  test.skip(host.line === "old", "The old Pi reports no dialogs.");
  const pi = startRpc(host, { project: "shop", extensions: [ROOT, fixture("caller")] });
  const show = () => pi.send({ type: "prompt", message: '/dialog ["confirm", "Allow rm -rf build?"]' });
  show();
  const dialog = await pi.dialog();
  expect(host.servers()).toEqual([]);
  await page.goto(await startTerminal(host, { args: [COMMAND, "open"], cwd: host.cwd, env: host.env }).link());
  await expect(rows(page)).toHaveText([/shop.*Allow rm -rf build\?nowWaits in its terminal/]);
  await expect(waitingList(page)).toContainText("Waiting 1");
  await expect(page).toHaveTitle(/❓ shop.*Allow rm/);
  await look(page, info, "dialog");
  dialog.dismiss();
  await expect(waitingList(page)).toContainText("Waiting 0");

  show();
  await expect(rows(page)).toHaveCount(1);
  const { pid } = await liveServer(host);
  await kill(pid);
  await expect(page.getByText("it reconnects when an agent next asks")).toBeVisible();
  await askIn(host, "blog", one(DROP));
  await expect(rows(page)).toHaveText([/shop.*Waits in its terminal/, /blog/]);
});

test("a stalled send is marked, and a prose answer to Reply instead is shown", async ({ host, page }, info) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  const shop = await askIn(host, "shop", one(NOTES));
  await askIn(host, "blog", one(DROP));
  await visit(page, linkToAll(host, shop.link));
  shop.pi.child.kill("SIGSTOP");
  await page.getByRole("textbox").fill("Nothing");
  await button(page, "Send").click();
  // J is where QWERTY has C, as on Dvorak.
  await page.dispatchEvent("body", "keydown", { key: "j", code: "KeyC", altKey: true });
  await expect(heading(page, DROP.question)).toBeVisible();
  await expect(rows(page).first()).toContainText("Not sent");
  await button(page, "Not sent: shop").click();
  shop.pi.child.kill("SIGCONT");

  host.turns.push({ text: "Because **the schema** changed." });
  await button(page, "Reply instead").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Why do you ask?");
  await page.keyboard.press("Enter");
  await button(page, "Pi replied: shop").click();
  await expect(page.getByRole("region", { name: "The agent's reply" })).toHaveText("Because the schema changed.");
  await button(page, "Back").click();
  await expect(heading(page, DROP.question)).toBeVisible();
  await button(page, "Skip").click();
  await expect(heading(page, "Delivered")).toBeVisible();
  await page.reload();
  await expect(earlierRows(page)).toHaveText([/blog.*Skipped/, /shop.*Replied: Why do you ask/]);
  await look(page, info, "prose");
});

test("a send that waits behind an image for a suspended agent expires, and is not sent when it wakes", async ({
  host,
  page,
}) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  const { pi, link } = await askIn(host, "shop", one(NOTES));
  await page.clock.install();
  await visit(page, link);
  pi.child.kill("SIGSTOP");
  await page.getByRole("textbox").fill("first");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: await picture(page, 40, 40) });
  await expect(page.locator("main img")).toBeVisible();
  await button(page, "Send").click();
  await expect(button(page, "Send")).toHaveAttribute("aria-busy", "true");
  // One jump fires each timer once, so the connection does not count it as silence.
  await page.clock.fastForward(20_000);
  await expect(page.getByRole("status")).toContainText("Not sent");
  pi.child.kill("SIGCONT");
  await page.getByRole("textbox").fill("second");
  await button(page, "Send").click();
  expect(await pi.result()).toContain('1 -> "second"');
});

test("after a restart, an ask that was answered while the server was down no longer waits", async ({ host, page }) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  // Without a session file, only the agent knows how its ask ended.
  const { pi, link } = await askIn(host, "shop", one(NOTES), { args: ["--no-session"] });
  await visit(page, linkToAll(host, link));
  const { pid } = await liveServer(host);
  process.kill(pid, "SIGSTOP");
  await pi.answer("in the terminal");
  await pi.idle();
  await kill(pid);
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
  await expect(waitingList(page)).toContainText("Waiting 0");
  await expect(page.locator("body")).not.toContainText("gone");
});
