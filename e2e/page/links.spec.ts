// Which server an agent finds, and what each kind of link opens.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { writeRecord } from "../../server/record.ts";
import { askIn, CODE_LINK, COMMAND, kill, liveServer, rows, waitingList } from "../support/agents.ts";
import { fakeCommand } from "../support/herdr.ts";
import { fixture, until } from "../support/host.ts";
import { run } from "../support/install.ts";
import { isServing, joinSocket, linkToAll } from "../support/socket.ts";
import { button, DROP, expect, heading, NOTES, one, test, visit } from "../support/test.ts";

test.skip(process.platform !== "linux", "Elsewhere the system browser is real.");

test("the command gives $BROWSER a code that opens one tab, which can reload, and prints no link to a pipe", async ({
  host,
  page,
  context,
}) => {
  const command = (env = {}) =>
    run(process.execPath, [COMMAND, "open"], host.cwd, { ...host.env, BROWSER: "", ...env });
  const { link } = await askIn(host, "shop", one(DROP));
  await expect(command()).rejects.toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("in a terminal"),
  });
  // The system's opener fails too, as it does on a display that has gone.
  const system = { DISPLAY: ":77", XDG_CURRENT_DESKTOP: "X-Generic", XDG_DATA_DIRS: host.cwd, XDG_DATA_HOME: host.cwd };
  const failing = () => command({ ...system, BROWSER: "false" });
  // On a busy machine, it can take longer to fail than the command waits.
  await expect(() => expect(failing()).rejects.toMatchObject({ code: 1, stdout: "" })).toPass({ timeout: 60_000 });
  const browser = await fakeCommand(host, "my-browser", async () => [0, {}]);
  expect(await command({ BROWSER: browser.path })).toMatchObject({ stdout: "Opened in your browser.\n", stderr: "" });
  const [launched] = await until(() => browser.calls[0], "the browser");
  expect(launched).toMatch(CODE_LINK);
  await visit(page, launched);
  await expect(rows(page)).toHaveText([/shop/]);
  const second = await context.newPage();
  await second.goto(launched);
  await expect(heading(second, "This link has been used")).toBeVisible();

  const { pid } = await liveServer(host);
  await kill(pid);
  await until(() => isServing(link), "the next server");
  await page.reload();
  await expect(heading(page, DROP.question)).toBeVisible();
  expect(page.url()).toBe(launched);
});

test("another host name and a noisy NODE_OPTIONS still give one server, which remembers its port", async ({ host }) => {
  const env = { NODE_OPTIONS: "--require ./preload.cjs" };
  writeFileSync(join(host.cwd, "preload.cjs"), 'console.log("loaded");');
  const first = await askIn(host, "my-project", one(NOTES), { env, settings: { linger: 0 } });
  const second = await askIn(host, "shop", one(NOTES), { extensions: [fixture("new-network"), ROOT] });
  expect(new URL(second.link).port).toBe(new URL(first.link).port);
  for (const { pi } of [first, second]) await pi.answer("done");
  await until(() => host.servers().length === 0, "the server to exit");
  await first.pi.idle();
  first.pi.askAs(one(NOTES));
  // It had no tab when it exited, so the old token is void.
  const before = new URL(first.link);
  const after = new URL(await first.pi.link());
  expect([after.port === before.port, after.hash === before.hash]).toEqual([true, false]);
});

test("an agent that asks while its server exits gives out only the next server's link", async ({ host }) => {
  const { pi, link } = await askIn(host, "shop", one(NOTES));
  const tab = await joinSocket(link);
  await pi.answer("done");
  await pi.idle();
  // The server stops between recording its exit and closing its sockets.
  const { pid, file, port, build } = await liveServer(host);
  process.kill(pid, "SIGSTOP");
  writeRecord(file, { port, build, tab: false, tokens: {} });
  pi.askAs(one(DROP));
  await pi.dialog();
  await pi.request({ type: "get_state" });
  await kill(pid);
  expect(await pi.link()).not.toBe(link);
  tab.socket.terminate();
});

test("a one-agent link receives nothing of another agent's asks, endings or unsent text", async ({
  host,
  page,
  context,
}) => {
  const [shop, blog] = await Promise.all([
    askIn(host, "shop", one(DROP)),
    askIn(host, "blog", one({ question: "Which title?" })),
  ]);
  const alone = await context.newPage();
  let heard = "";
  alone.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      heard += payload;
    }),
  );
  await visit(alone, shop.link);
  await visit(page, linkToAll(host, blog.link));
  await page.getByRole("textbox").fill("A private thought");
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  await blog.pi.answer(null);
  await expect(waitingList(page)).toContainText("Unsent text");
  blog.pi.askAs(one({ question: "Which theme?" }));
  await expect(rows(page)).toHaveCount(2);
  await kill(blog.pi.child.pid);
  await expect(rows(page).last()).toContainText("Agent gone");
  await alone.reload();
  await expect(heading(alone, DROP.question)).toBeVisible();
  expect(heard).toContain("shop");
  expect(heard + (await alone.content())).not.toMatch(/blog|Which title|Which theme|private thought/);
});

test("two processes on one session keep their own links, whichever reaches a new server first", async ({
  host,
  context,
}) => {
  const first = await askIn(host, "shop", one(DROP));
  await first.pi.answer("No");
  await first.pi.idle();
  const second = await askIn(host, "shop", one({ question: "Second?" }), { args: ["-c"] });
  first.pi.askAs(one({ question: "First?" }));
  await first.pi.link();
  const firstPage = await context.newPage();
  const secondPage = await context.newPage();
  await visit(firstPage, first.link);
  await visit(secondPage, second.link);
  const { pid } = await liveServer(host);
  first.pi.child.kill("SIGSTOP");
  await kill(pid);
  await until(() => isServing(first.link), "the next server");
  await secondPage.reload();
  await expect(heading(secondPage, "Second?")).toBeVisible();
  first.pi.child.kill("SIGCONT");
  await firstPage.reload();
  await firstPage.getByRole("textbox", { name: "First?" }).fill("one");
  await button(firstPage, "Send").click();
  expect(await first.pi.result(1)).toBe('1 -> "one"');
  await expect(heading(secondPage, "Second?")).toBeVisible();
});
