// The page of an ask whose call has ended, and what becomes of keys that are typed across an ending.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { textOf } from "../../scripts/scripted-model.ts";
import { ROOT } from "../../scripts/setup.mjs";
import { askIn, rows, waitingList } from "../support/agents.ts";
import { fixture, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { isServing, linkToAll } from "../support/socket.ts";
import { saved, storedText } from "../support/store.ts";
import { button, DROP, expect, heading, NOTES, one, openPage, test, visit, WARPED } from "../support/test.ts";

const HOUR = 3_600_000;
const box = (page, name = NOTES.question) => page.getByRole("textbox", { name });
const kept = (page) => page.getByRole("main").getByRole("textbox", { name: "What you wrote" });

async function look(page, name: string) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1280, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 720 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.screenshot({ path: test.info().outputPath(`${name}-${width}.png`) });
    expect(await page.evaluate(async () => (await axe.run()).violations.map(({ id }) => id))).toEqual([]);
  }
}

test("an ask stays after its timeout, and an answer for a killed Pi can be taken back until the resume delivers it", async ({
  host,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { pi } = await openPage(host, page, one(NOTES, { timeout: HOUR }), WARPED);
  host.turns.push({ text: "No answer, so I **keep** the table." });
  await page.keyboard.type("do not ");
  await saved(host, "do not ");
  await host.warp(2 * HOUR);
  expect(await host.result()).toMatch(/^Timed out/);
  await expect(page.getByText("Pi went on without an answer.")).toBeVisible();
  await expect(page.getByRole("timer")).toHaveCount(0);
  await page.keyboard.type("keep it");
  await expect(page.getByText("No answer, so I keep the table.")).toBeVisible();
  await look(page, "went-on");

  pi.child.kill("SIGKILL");
  await expect(page.getByText(/You can still send your answer, which then waits for/)).toBeVisible();
  await button(page, "Send").click();
  await expect(heading(page, "Sent")).toBeVisible();
  await expect(page.getByText(/Pi does not have your answer yet. It waits for/)).toBeVisible();
  await look(page, "sent");
  await button(page, "Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("Anything else?\ndo not keep it");
  await page.reload();
  await button(page, "Take back").click();
  await expect(box(page)).toHaveValue("do not keep it");
  await box(page).fill("drop it");
  await button(page, "Send").click();
  await expect(heading(page, "Sent")).toBeVisible();

  startRpc(host, { args: ["-c"] });
  await expect(heading(page, "Delivered")).toBeVisible();
  await expect(button(page, "Take back")).toHaveCount(0);
  const late = () => host.requests.at(-1).messages.filter((message) => textOf(message).startsWith("Late answer"));
  expect((await until(() => late().length && late())).map(textOf)).toEqual([
    expect.stringMatching(/\nQuestion 1, "Anything else\?": "drop it"$/),
  ]);
});

test("keys that are typed across an abort, or on the agent's reply, go to Unsent and not to another agent", async ({
  host,
  page,
}) => {
  const shop = await askIn(host, "shop", one(NOTES));
  await visit(page, linkToAll(host, shop.link));
  const blog = await askIn(host, "blog", one({ question: "Which title?" }));
  await expect(rows(page)).toHaveCount(2);

  await page.keyboard.type("do not ");
  shop.pi.send({ type: "abort" });
  const ended = page.getByText("These questions have ended.");
  let text = "do not ";
  for (; !(await ended.isVisible()); text += "ever ") await page.keyboard.type("ever ");
  await page.keyboard.type("drop ");
  await expect(box(page)).toHaveValue(`${text}drop `);
  await expect(heading(page, "These questions have ended")).toBeVisible();
  await page.keyboard.type("the table\n");
  await expect(kept(page).first()).toHaveValue("the table");
  await expect(kept(page).last()).toHaveValue(`${text}drop `);

  await rows(page).getByText("Which title?").click();
  await expect(box(page, "Which title?")).toHaveValue("");
  // The link to all agents would go on to the idle agent's message, which has a box for the keys.
  await page.goto("about:blank");
  await visit(page, blog.link);
  host.turns.push({ text: "Because the feed needs one." });
  await button(page, "Reply instead").click();
  await page.keyboard.type("Why?\n");
  await expect(heading(page, "Pi replied")).toBeVisible();
  await page.keyboard.type("then call it Crux");
  await page.reload();
  await expect(kept(page).first()).toHaveValue("then call it Crux");
});

test("the asks of a killed and of a suspended agent are listed in a new tab", async ({ host, page }) => {
  test.skip(process.platform === "win32", "Windows has no SIGSTOP.");
  const shop = await askIn(host, "shop", one(NOTES));
  shop.pi.child.kill("SIGKILL");
  await until(async () => !(await isServing(shop.link)), "the server to exit");
  const blog = await askIn(host, "blog", one(DROP));
  await visit(page, linkToAll(host, blog.link));
  await expect(rows(page)).toHaveText([/Anything else.*Agent gone/, /Drop the users table/]);

  blog.pi.child.kill("SIGSTOP");
  await page.reload();
  await expect(waitingList(page).getByRole("heading", { name: "Waiting 1" })).toBeVisible();
  await page.getByRole("radio", { name: "No" }).click();
  blog.pi.child.kill("SIGCONT");
  await button(page, "Send").click();
  expect(await blog.pi.result()).toBe("1 -> no");
});

test("the page says when the disk is full, and erased text is gone once there is room again", async ({
  host,
  page,
}) => {
  const full = join(host.home, "disk-full");
  await openPage(host, page, one(NOTES), { extensions: [ROOT, fixture("full-disk")] });
  await box(page).fill("first thought");
  await saved(host, "first thought");
  writeFileSync(full, "");
  await box(page).fill("second thought");
  await expect(page.getByRole("alert")).toContainText("cannot be saved (the disk is full)");
  await button(page, "Cancel").click();
  await button(page, "Yes, cancel").click();
  await expect(heading(page, "Cancelled")).toBeVisible();
  await expect(page.getByRole("alert")).toBeVisible();
  rmSync(full);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(storedText(host)).toContain("second thought");
  expect(storedText(host)).not.toContain("first thought");
});
