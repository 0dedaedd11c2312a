import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { CODE_LINK } from "./support/agents.ts";
import { fakeCommand } from "./support/herdr.ts";
import { fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { isServing, joinSocket } from "./support/socket.ts";
import { button, DATABASE, DROP, expect, heading, one, openPage, radio, test } from "./support/test.ts";
import { KEY, openWizard } from "./support/tui.ts";

test("settings are read at each ask, and a bad one warns once", async ({ host }) => {
  const pi = startRpc(host, { settings: { page: false, review: "Always", linger: "long" } });
  pi.ask(one(DROP));
  await pi.answer("No", "Send");
  await pi.idle();
  const save = (settings) => writeFileSync(join(host.home, "ask-web.json"), JSON.stringify(settings));
  save({ page: false, review: "never", linger: "long", timeouts: false });
  pi.ask({ questions: [DROP, DATABASE], timeout: 60_000 });
  await pi.answer("No", "SQLite");
  await pi.idle(2);
  expect(pi.dialogs().at(-1).title).not.toContain("left");
  expect(pi.notices()).toEqual([expect.stringContaining("linger in ask-web.json must be")]);
  save({ rpc: false });
  pi.ask(one(DROP));
  expect(await host.result(2)).toMatch(/^No user available/);
});

test("one tab serves the next ask, and the server closes after the tab", async ({ host, page }) => {
  const { pi, link } = await openPage(host, page, one(DROP));
  await pi.answer("No");
  await expect(page.getByText("Waiting for the next question")).toBeVisible();
  await expect(page).not.toHaveTitle(/❓/);
  const icon = () => page.locator("link[rel=icon]").getAttribute("href");
  const idleIcon = await icon();
  await pi.idle();
  pi.ask(one(DATABASE));
  expect(await pi.link()).toBe(link);
  await expect(page).toHaveTitle(/❓ my-project .*Which database/);
  expect(await icon()).not.toBe(idleIcon);
  await radio(page, "SQLite").check();
  await button(page, "Send").click();
  await expect(heading(page, "Delivered")).toBeVisible();
  await page.close();
  expect(await isServing(link)).toBe(true);
  await expect.poll(() => isServing(link)).toBe(false);
});

for (const linger of [0, 1]) {
  test(`linger ${linger} closes the server under a page, which still hears that it sent`, async ({ host, page }) => {
    const { link } = await openPage(host, page, one(DROP), { settings: { linger } });
    await radio(page, "No").check();
    await button(page, "Send").click();
    await expect(page.getByText("it reconnects when an agent next asks")).toBeVisible();
    await expect(heading(page, "Delivered")).toBeVisible();
    expect(await isServing(link)).toBe(false);
  });
}

test.describe("opening", () => {
  test.skip(process.platform !== "linux", "Elsewhere the system browser is real.");
  const browser = (host) => fakeCommand(host, "my-browser", async () => [0, {}]);

  test("openCommand runs without a shell, also over SSH, and not while a page is connected", async ({ host }) => {
    const { calls, path } = await browser(host);
    const env = {
      SSH_CONNECTION: "192.0.2.1 1 192.0.2.7 22",
      PI_ASK_WEB_OPEN_COMMAND: JSON.stringify([path, "--at={url}", "$HOME;"]),
    };
    const pi = startRpc(host, { env });
    pi.ask(one(DROP));
    const link = await pi.link();
    expect(pi.notices()[0]).toContain("ssh -L");
    await expect.poll(() => calls).toEqual([[expect.stringMatching(/^--at=http.*#once-\w+$/), "$HOME;"]]);
    await (await joinSocket(link)).next("ask");
    await pi.answer("No");
    await pi.idle();
    pi.ask(one(DROP));
    await pi.link();
    await pi.answer("No");
    await pi.idle(2);
    expect(calls).toHaveLength(1);
  });

  test("open: browser uses the system's", async ({ host }) => {
    const { calls, path } = await browser(host);
    const env = {
      DISPLAY: ":99",
      BROWSER: path,
      XDG_CURRENT_DESKTOP: "X-Generic",
      XDG_DATA_DIRS: host.folder,
      XDG_DATA_HOME: host.folder,
    };
    const pi = startRpc(host, { settings: { open: "browser" }, env });
    pi.ask(one(DROP));
    await pi.link();
    await expect.poll(() => calls).toEqual([[expect.stringMatching(CODE_LINK)]]);
  });

  test("a command that is not there gives a notice, and the wizard's chord opens on request", async ({ host }) => {
    const tui = await openWizard(host, one(DROP), {
      settings: { open: "never", openCommand: ["no-such-browser", "{url}"] },
    });
    await tui.link();
    tui.type(KEY.alt("o"));
    await tui.sees(/could not be opened.*no-such-browser/s);
  });
});

for (const extensions of [
  [ROOT, fixture("bare")],
  [fixture("bare"), ROOT],
]) {
  test(`a name clash is told once, with the other package loaded ${extensions[0] === ROOT ? "last" : "first"}`, async ({
    host,
  }) => {
    const pi = startRpc(host, { extensions });
    await pi.request({ type: "new_session" });
    await until(() => host.probed("started").length > 1);
    expect(pi.notices()).toEqual([
      expect.stringMatching(/bare\.ts also provides ask_user\. Remove that package, or set toolName/),
    ]);
  });
}

test("toolName resolves a clash", async ({ host }) => {
  const pi = startRpc(host, { extensions: [fixture("bare"), ROOT], settings: { toolName: "ask_web", page: false } });
  pi.ask(one(DROP), "ask_web");
  await pi.answer("No");
  expect(await host.result()).toBe("1 -> no");
  expect(pi.notices()).toEqual([]);
});
