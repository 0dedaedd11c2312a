// One tab for all agents.

import { setTimeout as pause } from "node:timers/promises";
import axe from "axe-core";
import { earlierRows, rows, waitingList } from "../support/agents.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { saved } from "../support/store.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  heading,
  listening,
  NOTES,
  one,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";
import { openWizard } from "../support/tui.ts";
import { forwardPort } from "../support/tunnel.ts";

async function ask(host, project: string, args: object, launch = {}) {
  const pi = startRpc(host, { project, ...launch });
  pi.askAs(args);
  return { pi, link: await pi.link() };
}

test("the TUI's link lists every ask, oldest first, and none interrupts another", async ({
  host,
  page,
  context,
}, info) => {
  const tui = await openWizard(host, { questions: [DATABASE, NOTES] });
  await visit(page, await tui.link());
  await page.keyboard.type("2\nhalf");
  const shop = await ask(host, "shop", one(DROP));
  const blog = await ask(host, "blog", one({ question: "Which title?" }));
  await expect(rows(page)).toHaveText([
    /my-project.*Anything else\?now1 of 2 done/,
    /shop.*Drop the/,
    /blog.*Which title/,
  ]);
  await expect(page).toHaveTitle(/^\(3\) ❓ my-project/);
  expect(decodeURIComponent(await page.locator("link[rel=icon]").getAttribute("href"))).toContain(">3<");
  await page.keyboard.type(" a thought");

  await press(page, "Alt+k");
  await page.getByRole("textbox", { name: "Which title?" }).fill("Hello");
  await press(page, "Enter");
  expect(await blog.pi.result()).toBe('1 -> "Hello"');
  await expect(page.getByRole("textbox")).toHaveValue("half a thought");
  blog.pi.child.kill("SIGKILL");
  await expect(earlierRows(page)).toHaveText([/blog.*Which title\?Hello/]);
  for (const [width, colorScheme] of [
    [1280, "light"],
    [360, "dark"],
  ] as const) {
    await page.setViewportSize({ width, height: 720 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (width < 900) await waitingList(page).getByRole("button", { name: "Waiting" }).click();
    await page.evaluate(axe.source);
    expect((await page.evaluate(() => axe.run())).violations).toEqual([]);
    await page.screenshot({ path: info.outputPath(`${width}.png`) });
  }

  const alone = await context.newPage();
  await visit(alone, shop.link);
  await expect(heading(alone, DROP.question)).toBeVisible();
  await expect(waitingList(alone)).toHaveCount(0);
  await page.getByRole("button", { name: DROP.question }).click();
  await radio(page, "No").check();
  await page.reload();
  await button(page, "Send").click();
  expect(await shop.pi.result()).toBe("1 -> no");
});

test("a notification names the project and question, and leads to the ask", async ({ host, page, context }) => {
  await context.addInitScript(() => {
    window.notified = [];
    window.Notification = class {
      static permission = "default";
      static requestPermission = async () => "granted";
      constructor(title, { body }) {
        if (title.startsWith("android")) throw new TypeError("Illegal constructor");
        window.notified.push(Object.assign(this, { title, body }));
      }
      close() {}
    };
    document.hasFocus = () => false;
  });
  await visit(page, linkToAll(host, (await ask(host, "shop", one(NOTES))).link));
  await button(page, "Desktop notifications").click();
  await ask(host, "blog", one(DROP));
  await expect
    .poll(() => page.evaluate(() => window.notified.map(({ title, body }) => [title, body])))
    .toEqual([["blog asks", DROP.question]]);
  await page.evaluate(() => window.notified[0].onclick());
  await expect(heading(page, DROP.question)).toBeVisible();
  // A tab that holds a lock is not put to sleep.
  expect((await page.evaluate(() => navigator.locks.query())).held).toHaveLength(1);
  await ask(host, "android", one(DROP));
  await expect(button(page, "Desktop notifications")).toHaveAttribute("aria-pressed", "false");
  await expect(rows(page)).toHaveCount(3);
});

test("a killed agent's ask returns when it is resumed, with what was typed meanwhile", async ({ host, page }) => {
  const { pi, link } = await ask(host, "shop", one(NOTES));
  await visit(page, link);
  await page.keyboard.type("half a thou");
  await saved(host, "half a thou");
  pi.child.kill("SIGKILL");
  await expect(page.getByRole("alert")).toContainText("This agent has gone");
  await page.keyboard.type("ght, finished");
  startRpc(host, { project: "shop", args: ["-c"] });
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByRole("textbox", { name: NOTES.question })).toHaveValue("half a thought, finished");
});

test("a killed agent's ask can be dismissed, which keeps its text and shows the next", async ({ host, page }, info) => {
  const shop = await ask(host, "shop", one(NOTES));
  await ask(host, "blog", one(DROP));
  await visit(page, linkToAll(host, shop.link));
  await page.keyboard.type("half a thought");
  shop.pi.child.kill("SIGKILL");
  await expect(rows(page).first()).toContainText("Agent gone");
  await page.screenshot({ path: info.outputPath("gone.png") });
  await button(page, "Dismiss the ask of shop").click();
  await expect(rows(page)).toHaveText([/blog/]);
  await expect(heading(page, DROP.question)).toBeVisible();
  await expect(page.locator("main").getByRole("textbox", { name: "What you wrote" })).toHaveValue(/half a thought/);
});

test("a tab that was offline hears how its ask ended, and sees the next without another tab opening", async ({
  host,
  page,
}) => {
  const first = await ask(host, "shop", one(NOTES));
  const tunnel = await forwardPort(host, linkToAll(host, first.link));
  await visit(page, tunnel.link);
  tunnel.cut();
  await first.pi.answer("from the terminal");
  await first.pi.idle();
  // The outage is the input: longer than the server stays after a tab that was closed.
  await pause(6000);
  tunnel.mend();
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
  await expect(page.getByRole("definition")).toHaveText("from the terminal");
  const { pi } = await ask(host, "blog", one(DROP), { settings: { openCommand: ["no-such-browser", "{url}"] } });
  await listening(page);
  await press(page, "2", "Enter");
  await pi.idle();
  expect(pi.notices().join()).not.toContain("could not be opened");
});
