// On the page, a typo, a change of mind or a tap too many sends nothing that the user did not mean.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "../../scripts/setup.mjs";
import { askIn, rows } from "../support/agents.ts";
import { linkToAll } from "../support/socket.ts";
import { saved, storedText } from "../support/store.ts";
import {
  button,
  DATABASE,
  DROP,
  example,
  expect,
  FEATURES,
  heading,
  listening,
  NOTES,
  one,
  openPage,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";

/** Long enough to end a run of keys. The pause is the input under test. */
const PAUSE_MS = 1200;
const PLAN = { question: "The plan?", options: ["✅ Approve", "Revise", "Reject"] };

test("erasing a typo undoes it, and words take an approval back", async ({ host, page }) => {
  const retry = { question: "Retry after?" };
  await openPage(host, page, { questions: [DROP, DATABASE, FEATURES, DROP, PLAN, DATABASE, retry] });
  const { keyboard } = page;
  await press(page, "y");
  await pause(PAUSE_MS);
  await press(page, "m");
  await expect(radio(page, "Yes")).not.toBeChecked();
  await press(page, "Backspace");
  await expect(radio(page, "Yes")).toBeChecked();
  await press(page, "n", "Enter");

  await keyboard.type("wrong");
  await press(page, "ControlOrMeta+Backspace", "2", "Enter", "1", "e", "Backspace", "3", "Enter");

  await radio(page, "Yes").click();
  await keyboard.type("no, keep it\n");
  await expect(page.getByRole("status")).toContainText("Nothing is chosen");
  await press(page, "n");
  await expect(page.getByRole("status")).toContainText("Your note stays");
  await press(page, "Enter");

  await radio(page, "Approve").click();
  await keyboard.type("hold on");
  await expect(radio(page, "Other")).toBeChecked();
  await page.getByRole("textbox").click();
  await press(page, "ControlOrMeta+a", "Delete");
  await expect(radio(page, "Approve")).toBeChecked();
  await press(page, "F2");
  await keyboard.type("on Monday\n");

  // An input method opens Other, and its text is then erased.
  await page.locator("#heading").dispatchEvent("keydown", { key: "Process", isComposing: true });
  await expect(page.getByRole("textbox")).toBeFocused();
  await keyboard.insertText("日本");
  await press(page, "Backspace", "Backspace", "1", "Enter");

  await keyboard.type("30 s\n7\n60 s\nx");
  await page.getByRole("button", { name: "Discard" }).focus();
  await press(page, "Enter");
  await expect(page.locator("summary:focus-visible")).toHaveText("Unsent (0)");
  await press(page, "Enter");
  await expect(button(page, "Send")).toHaveAttribute("aria-busy", "false");
  await button(page, "Send").click();
  expect((await host.result()).split("\n")).toEqual([
    "1 -> no",
    "2 -> Postgres",
    '3 -> ["Auth","Export"]',
    '4 -> no (note: "no, keep it")',
    '5 -> ✅ Approve (note: "on Monday")',
    "6 -> SQLite",
    '7 -> "60 s"',
  ]);
});

test("You decide follows clicks in a list, a digit too many spoils no row, and an early secret is kept nowhere", async ({
  host,
  page,
}) => {
  const list = (options) => [1, 2, 3, 4].map((number) => ({ question: `${options[0]} ${number}?`, options }));
  const token = { question: "Token?", type: "secret", when: { question: 1, is: "yes" } };
  await openPage(host, page, { questions: [DROP, token, ...list(["Fix", "Later"]), ...list(["Keep", "Drop"]), NOTES] });
  await press(page, "y");
  await page.locator(":focus").evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "sk-Zq7X");
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole("status")).toContainText("in case it was the secret");
  await expect(page.getByRole("textbox")).toHaveCount(0);
  await press(page, "n", "Enter");
  for (const row of [0, 1, 2]) await radio(page, "Fix").nth(row).click();
  await button(page, "You decide").click();
  await button(page, "Next").click();
  await page.keyboard.type("12121\ndone");
  await saved(host, "done");
  expect(storedText(host)).not.toContain("sk-Zq7X");
  await press(page, "Enter", "Enter");
  expect((await host.result()).replace(/^\d+ -> /gm, "").split("\n")).toEqual([
    ...["no", "(not asked)"],
    ...["Fix", "Fix", "Fix", "(you decide)"],
    ...["Keep", "Drop", "Keep", "Drop"],
    '"done"',
  ]);
});

test("a dialog gives the keys back to the diff, and Send shows Enter only where Enter sends", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 900 });
  writeFileSync(join(host.cwd, "change.diff"), readFileSync(join(ROOT, "examples", "invoices.diff")));
  await openPage(host, page, { ...example("diff"), file: "change.diff" });
  const enterSign = button(page, "Send").locator(".key");
  await expect(enterSign).toBeHidden();
  for (const [name, sideBySide] of [
    ["Keys", 0],
    ["Reply instead", 1],
  ] as const) {
    await button(page, name).click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await press(page, "Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
    await press(page, "s");
    await expect(page.locator(".side-by-side")).toHaveCount(sideBySide);
  }
  await press(page, "Enter", "2");
  await expect(enterSign).toBeVisible();
  await button(page, "Send: Revise").click();
  expect(await host.result()).toBe("1 -> Revise");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true });
  test("a second tap on Send does not send the ask that comes next", async ({ host, page }) => {
    const first = await askIn(host, "shop", one(DROP));
    await visit(page, linkToAll(host, first.link));
    await radio(page, "Yes").tap();
    const second = await askIn(host, "blog", one(DATABASE));
    await rows(page).filter({ hasText: "blog" }).getByRole("button").first().tap();
    await radio(page, "Postgres").tap();
    const { x, y, width, height } = await button(page, "Send: Postgres").boundingBox();
    // The taps carry their own times, so a busy machine cannot stretch the gap between them.
    const browser = await page.context().newCDPSession(page);
    async function tapSend(milliseconds: number) {
      const timestamp = milliseconds / 1000;
      const touchPoints = [{ x: x + width - 20, y: y + height / 2 }];
      await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
      await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    }
    const start = Date.now();
    await tapSend(start);
    await expect(heading(page, DROP.question)).toBeVisible();
    await tapSend(start + 480);
    await listening(page);
    await radio(page, "No").tap();
    await button(page, "Send: No").tap();
    expect([await first.pi.result(), await second.pi.result()]).toEqual(["1 -> no", "1 -> Postgres"]);
  });
});
