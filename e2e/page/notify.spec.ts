// Calling back a user who is away.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { askIn, COMMAND, earlierRows, kill, liveServer, waitingList } from "../support/agents.ts";
import { call, LINK_MS, poll, until } from "../support/host.ts";
import { startHttpsProxy } from "../support/https-proxy.ts";
import { run } from "../support/install.ts";
import { freePort } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { createRepository } from "../support/repository.ts";
import { startRpc } from "../support/rpc.ts";
import { isServing, joinSocket } from "../support/socket.ts";
import { button, DATABASE, DROP, expect, heading, NOTES, one, test, visit } from "../support/test.ts";
import { startTui } from "../support/tui.ts";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, ignoreHTTPSErrors: true });

async function receiverFor(host, manner?) {
  const receiver = await startReceiver(manner);
  host.stops.push(receiver.close);
  return receiver;
}

test("each ask is notified once, with a link that opens it alone, outlasts the server, and ends with it", async ({
  host,
  page,
  context,
}, info) => {
  const { url: notify, received } = await receiverFor(host);
  const port = await freePort();
  const url = await startHttpsProxy(host, port, { path: "/ask/" });
  const launch = (project: string) => ({ project, settings: { port, url, notify, notifyAfter: 0.2 } });
  const shop = startRpc(host, launch("お店"));
  const blog = startRpc(host, launch("blog"));
  shop.askAs(one(NOTES));
  await until(() => received[0], "a notification");
  await shop.answer("An earlier answer");
  await shop.idle();
  const title = "@データベースはどれ?";
  shop.askAs(one({ ...DATABASE, question: `${title}\nThe second line` }, { context: "A private document" }));
  blog.askAs(one(DROP));
  await until(() => received.length === 3, "three notifications");
  const notification = received.find(({ body }) => body === title);
  expect(notification).toMatchObject({ method: "POST", path: "/my-topic", title: "Pi asks in お店" });
  expect(JSON.stringify(received)).not.toMatch(/private document|second line/);
  const link = notification.headers.click;

  const { pid } = await liveServer(host);
  await kill(pid);
  await until(() => isServing(`http://127.0.0.1:${port}/`), "the next server");
  let heard = "";
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      heard += payload;
    }),
  );
  // The agent tells the new server of its link just after that server has started.
  await expect(async () => {
    await page.goto("about:blank");
    await page.goto(link);
    await expect(heading(page, title)).toBeVisible({ timeout: 5000 });
  }).toPass();
  await expect(waitingList(page)).toHaveCount(0);
  await page.getByText("Postgres").tap();
  await page.screenshot({ path: info.outputPath("phone.png") });
  await button(page, "Send").tap();
  expect(await shop.result(1)).toBe("1 -> Postgres");
  await expect(heading(page, "Delivered")).toBeVisible();
  await shop.idle(2);
  shop.askAs(one({ question: "A later question?" }));
  await until(() => received[3], "the next notification");
  expect(heard).toContain("A private document");
  expect(heard).not.toMatch(/blog|users table|earlier answer|later question|Prompt \d/);

  const stranger = await context.newPage();
  await stranger.goto(link);
  await expect(heading(stranger, "This link no longer works")).toBeVisible();
  expect(await stranger.content()).not.toContain("Postgres");
  expect(received.map(({ body }) => body).sort()).toEqual([title, "A later question?", NOTES.question, DROP.question]);
});

test("keys in any tab hold a notification back, and the open tab alone does not", async ({ host, page }) => {
  const { url: notify, received } = await receiverFor(host);
  const shop = await askIn(host, "shop", one(NOTES));
  await visit(page, shop.link);
  const blog = startRpc(host, { project: "blog", settings: { notify, notifyAfter: 3 } });
  blog.askAs(one(DROP));
  let askedAt: number | undefined;
  void blog.link().then(() => {
    askedAt = performance.now();
  });
  await poll(async () => {
    await page.keyboard.press("Shift");
    return received[0] || performance.now() > askedAt + 5000;
  });
  expect(received).toEqual([]);
  const { title, headers } = await until(() => received[0], "a notification");
  expect([title, headers.click]).toEqual(["Pi asks in blog", undefined]);
});

test("with no server, a receiver that fails gives one warning, and the asks go on", async ({ host }) => {
  const { url: notify, received } = await receiverFor(host, { status: 500 });
  const pi = startRpc(host, { settings: { page: false, notify, notifyAfter: 0 } });
  for (const turn of [0, 1]) {
    pi.askAs(one(NOTES));
    await until(() => received[turn] && pi.notices()[0], "a notification and its warning");
    await pi.answer("done");
    expect(await pi.result(turn)).toBe('1 -> "done"');
    await pi.idle(turn + 1);
  }
  expect(pi.notices()).toEqual([expect.stringMatching(/127\.0\.0\.1:\d+ failed: it answered with the status 500\.$/)]);
  expect(host.servers()).toEqual([]);
});

test("the command sends a test, and says what is wrong if it cannot", async ({ host }) => {
  const { url: notify, received, close } = await receiverFor(host);
  const command = () => run(process.execPath, [COMMAND, "notify"], host.cwd, host.env);
  await expect(command()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('Set "notify" in') });
  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify({ notify }));
  expect((await command()).stdout).toMatch(/^Sent a test/);
  expect(received).toMatchObject([{ title: "A test from pi-ask-web" }]);
  close();
  await expect(command()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("ECONNREFUSED") });
});

test("from Pi's terminal, the link to a review of changes reads only its files, and Earlier keeps them", async ({
  host,
  page,
}) => {
  const { url: notify, received } = await receiverFor(host);
  const port = await freePort();
  const { git, write } = createRepository(host);
  write("secret.txt", "Not part of the change");
  git("add", "secret.txt");
  git("commit", "--quiet", "-m", "Add a file");
  host.turns.push(call(one({ question: "Ship it?", type: "confirm" }, { changes: "uncommitted" })));
  const settings = { port, url: `http://127.0.0.1:${port}`, notify, notifyAfter: 1 };
  const tui = startTui(host, { settings, args: ["Review."] });
  const link = (await until(() => received[0], "a notification", LINK_MS)).headers.click;

  const reader = await joinSocket(link);
  const { id } = await reader.nextAsk();
  reader.send({ type: "review", ask: id, changes: "branch" });
  reader.send({
    type: "texts",
    ask: id,
    request: "other",
    ids: [git("rev-parse", "HEAD:secret.txt"), "../../secret.txt"],
  });
  expect((await reader.next("texts")).texts).toEqual([{ error: expect.any(String) }, { error: expect.any(String) }]);
  expect(reader.inbox.filter((message) => message?.type === "review")).toEqual([]);

  await visit(page, link);
  await expect(page.getByRole("main")).toContainText("retry(3)");
  await page.getByText("No", { exact: true }).tap();
  await button(page, "Send").tap();
  expect(await host.result()).toContain("1 -> no");

  const [{ tokens }] = host.servers();
  tui.kill("SIGKILL");
  await page.goto("about:blank");
  await page.goto(`${settings.url}/#${Object.values(tokens)[0].all}`);
  await waitingList(page)
    .getByRole("button", { name: /^Waiting/ })
    .tap();
  await earlierRows(page).tap();
  await expect(page.getByRole("main")).toContainText(/You answeredNo.*retry\(1\).*retry\(3\)/s);
});
