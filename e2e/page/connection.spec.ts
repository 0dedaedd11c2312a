import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { startRpc } from "../support/rpc.ts";
import { joinSocket } from "../support/socket.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  heading,
  NOTES,
  one,
  openPage,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";
import { forwardPort } from "../support/tunnel.ts";

const answer = (page) => page.getByRole("textbox", { name: NOTES.question });

async function openForwarded(host, page, args) {
  const pi = startRpc(host);
  pi.ask(args);
  const link = await pi.link();
  const tunnel = await forwardPort(host, link);
  await visit(page, tunnel.link);
  return { pi, link, tunnel };
}

test("a reload, a second tab and a closed tab keep every draft, and cancel nothing", async ({
  host,
  page,
  context,
}) => {
  const { link } = await openPage(host, page, { questions: [DATABASE, NOTES] });
  await press(page, "2", "Enter", ..."one");
  await page.reload();
  await expect(answer(page)).toHaveValue("one");
  const second = await context.newPage();
  await visit(second, link);
  await press(second, ..." two");
  await expect(answer(page)).toHaveValue("one two");
  await Promise.all([page.close(), second.close()]);
  const third = await context.newPage();
  await visit(third, link);
  await press(third, "Enter", "Enter");
  expect(await host.result()).toBe('1 -> Postgres\n2 -> "one two"');
});

for (const fault of ["cut", "freeze"] as const) {
  test(`edits made during a ${fault} arrive on reconnect, and a send is never queued`, async ({ host, page }) => {
    const { link, tunnel } = await openForwarded(host, page, one(NOTES));
    const watcher = await joinSocket(link);
    tunnel[fault]();
    await answer(page).fill("typed offline");
    await expect(page.getByRole("alert")).toContainText("cannot be reached");
    await button(page, "Send").click();
    await expect(page.getByRole("status")).toContainText("Not sent");
    tunnel.mend();
    expect((await watcher.next("updates")).updates[0].change).toEqual({ field: "text", of: 0, value: "typed offline" });
    await expect(page.getByRole("alert")).toHaveCount(0);
    await answer(page).fill("then changed");
    await button(page, "Send").click();
    expect(await host.result()).toBe('1 -> "then changed"');
  });
}

test("a later question's preview shows although the line is cut", async ({ host, page }) => {
  const options = [{ label: "Flat", preview: "One **folder**" }, "Nested"];
  const { tunnel } = await openForwarded(host, page, { questions: [DATABASE, { question: "Which layout?", options }] });
  tunnel.cut();
  await expect(page.getByRole("alert")).toBeVisible();
  await press(page, "2", "Enter", "1");
  await expect(page.locator("main strong")).toHaveText("folder");
});

test("the text to copy while offline follows the typing", async ({ host, page }) => {
  const { tunnel } = await openForwarded(host, page, one(NOTES));
  await page.keyboard.type("half a thou");
  tunnel.cut();
  await expect(page.getByRole("alert")).toBeVisible();
  await page.keyboard.type("ght, finished");
  await expect(page.getByRole("textbox", { name: "What you wrote" })).toHaveValue(/half a thought, finished/);
});

test("offline edits outlive their tab", async ({ host, page, context }) => {
  const { tunnel } = await openForwarded(host, page, one(NOTES));
  tunnel.cut();
  await expect(page.getByRole("alert")).toBeVisible();
  await answer(page).fill("typed offline");
  await page.close();
  tunnel.mend();
  const reopened = await context.newPage();
  await visit(reopened, tunnel.link);
  await press(reopened, "Enter");
  expect(await host.result()).toBe('1 -> "typed offline"');
  expect(await reopened.evaluate(() => localStorage.length)).toBe(0);
});

test("a page whose send is held up does not say Sent, and is told that it lost", async ({ host, page }) => {
  const { pi, link, tunnel } = await openForwarded(host, page, one(NOTES));
  await (await joinSocket(link)).next("ask");
  tunnel.freeze();
  await answer(page).fill("mine");
  await button(page, "Send").click();
  await expect(button(page, "Send")).toHaveAttribute("aria-busy", "true");
  await pi.answer("theirs");
  expect(await host.result()).toBe('1 -> "theirs"');
  tunnel.mend();
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
  await expect(page.getByRole("definition")).toHaveText("theirs");
  await expect(page.getByRole("textbox")).toHaveValue(/mine/);
});

test("when Pi and its server are killed, the page says so and offers the text", async ({ host, page, context }) => {
  await context.grantPermissions(["clipboard-read"]);
  await page.clock.install();
  const { pi } = await openPage(host, page, one(NOTES));
  await answer(page).fill("a long thought");
  pi.child.kill("SIGKILL");
  await pi.exited;
  process.kill(host.servers()[0].pid, "SIGKILL");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("a long thought");
  await expect(async () => {
    await page.clock.runFor(2000);
    expect(await page.getByRole("alert").textContent()).toContain("Pi is gone");
  }).toPass({ intervals: [10] });
  await expect(answer(page)).toHaveValue("a long thought");
});

test("a bad link says so, and a new fragment is picked up", async ({ host, page }) => {
  const { link } = await openPage(host, page, one(DROP));
  for (const fragment of ["#WrongWrongWron", ""]) {
    await page.goto(link.split("#")[0] + fragment);
    await expect(heading(page, "This link does not work")).toBeVisible();
  }
  await page.goto(link);
  await expect(heading(page, DROP.question)).toBeVisible();
});

test("it works in a frame of a loopback origin, and names its project, branch and session", async ({ host, page }) => {
  execFileSync("git", ["init", "-q", "-b", "fix/login"], { cwd: host.cwd });
  const pi = startRpc(host);
  await pi.request({ type: "set_session_name", name: "Login bug" });
  pi.ask(one(DROP));
  const html = `<iframe width="360" height="600" src="${await pi.link()}"></iframe>`;
  const outer = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await once(outer.listen(0, "127.0.0.1"), "listening");
  host.stops.push(() => outer.close().closeAllConnections());
  await page.goto(`http://localhost:${outer.address().port}`);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("banner")).toHaveText(/my-project.*fix\/login.*Login bug/);
  await radio(frame, "No").check();
  await button(frame, "Send").click();
  expect(await host.result()).toBe("1 -> no");
});
