// On the page, the model gets what the user meant.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { call } from "../support/host.ts";
import {
  button,
  COUNTRIES,
  checkbox,
  DATABASE,
  DROP,
  expect,
  FEATURES,
  heading,
  listening,
  MONTHS,
  NOTES,
  one,
  openPage,
  picture,
  press,
  radio,
  TICKETS,
  test,
} from "../support/test.ts";

const status = (page) => page.getByRole("status");

test("a run of keys is read as a whole", async ({ host, page }) => {
  await openPage(host, page, { questions: [DROP, DATABASE, MONTHS, FEATURES, DATABASE, TICKETS, COUNTRIES] });
  await page.keyboard.type("15\n");
  await expect(status(page)).toContainText("Nothing is chosen");
  await page.keyboard.type("2\n4096\n");
  await press(page, "ArrowUp");
  await page.keyboard.type("16\n2FA\n2");
  // The pause is the input under test.
  await pause(1200);
  await page.keyboard.type("batch it\n153\n");
  await expect(radio(page, "#153")).toBeChecked();
  await press(page, "Enter");
  await checkbox(page, "Albania").check();
  await page.keyboard.type("cote\n");
  await expect(page.getByText("2 chosen: Albania, Côte d’Ivoire")).toBeVisible();
  await page.keyboard.type("\nno, see PR 345\n");
  await expect(status(page)).toContainText("Not sent");
  await expect(page.getByRole("textbox")).toHaveValue("no, see PR 345");
  await press(page, "1", "Enter", "ArrowUp", "Escape", "6", "Enter");
  await expect(radio(page, "#153")).toBeInViewport();
  await press(page, ..."29", "Escape", "Escape", "x");
  await button(page, "Send").click();
  expect((await host.result()).split("\n")).toEqual([
    '1 -> no (note: "15")',
    '2 -> (custom) "4096"',
    '3 -> (custom) "16"',
    '4 -> [] (custom) "2FA"',
    '5 -> Postgres (note: "batch it")',
    "6 -> #153",
    '7 -> ["Albania","Côte d’Ivoire"]',
  ]);
});

test("with 30 questions, Review stays in view, 13 names its row, and the review keeps its place", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 640 });
  const questions = Array.from({ length: 30 }, (_, index) => ({
    question: `Step ${index + 1}?`,
    options: ["`a`", `b${index}`, "c"],
  }));
  await openPage(host, page, { questions });
  await expect(button(page, "Review")).toBeInViewport();
  await button(page, "Review").click();
  await press(page, "1", "3");
  await expect(page.locator(".recap [aria-current]")).toContainText("Step 13?");
  await press(page, "Enter", "1", "Enter");
  await expect(page.locator("#row-12 code")).toBeInViewport();
  await press(page, "Enter");
  expect((await host.result()).split("\n").filter((line) => !line.includes("skipped"))).toEqual(["13 -> `a`"]);
});

test("what a step shows is what it sends", async ({ host, page }) => {
  await openPage(host, page, { questions: [NOTES, DATABASE, DROP] });
  await page.keyboard.type("kept");
  await button(page, "Skip").click();
  await button(page, "Back").click();
  await button(page, "Next").click();
  await page.keyboard.type("Duck");
  await radio(page, "SQLite").check();
  await page.getByRole("textbox").click();
  await expect(radio(page, "Other")).toBeChecked();
  await press(page, "Enter", "ArrowUp");
  await button(page, "Review").click();
  await expect(page.getByText("1 answer is still open")).toBeVisible();
  await button(page, "Send").click();
  await press(page, "2", "Enter", "Enter");
  expect(await host.result()).toBe('1 -> "kept"\n2 -> (custom) "Duck"\n3 -> no');
});

test("a double click acts once, also when the next ask comes between its clicks", async ({ host, page }) => {
  const { pi } = await openPage(host, page, { questions: [DROP, DATABASE, FEATURES, NOTES] });
  host.turns.push(call(one(DATABASE)), call(one(NOTES)));
  await radio(page, "No").check();
  await button(page, "Next").dblclick();
  await button(page, "Skip").dblclick();
  await button(page, "You decide").dblclick();
  await page.getByRole("textbox").fill("x");
  await button(page, "Next").dblclick();
  await button(page, "Change Drop the users table?").dblclick();
  await expect(radio(page, "No")).toBeChecked();
  await button(page, "Next").click();
  for (const [name, next] of [
    ["Send", DATABASE],
    ["Cancel", NOTES],
  ] as const) {
    await button(page, name).click();
    await expect(heading(page, next.question)).toBeVisible();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await expect(status(page)).toHaveText("");
  }
  await page.getByRole("textbox").fill("read");
  await button(page, "Send").click();
  await pi.idle();
  expect(host.results()).toEqual([
    '1 -> no\n2 -> (skipped)\n3 -> (you decide)\n4 -> "x"',
    expect.stringMatching(/^Cancelled/),
    '1 -> "read"',
  ]);
});

/** Has the question appear in the middle of a sentence, with the page's clock stopped. */
async function interruptTyping(host, page, question) {
  const { pi } = await openPage(host, page, one(DATABASE));
  await pi.answer("SQLite");
  await pi.idle();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  await page.keyboard.type("no wait, ");
  pi.ask(one(question));
  await expect(status(page)).toContainText("Waiting while you type");
  return pi;
}

test("a sentence that an ask interrupts answers nothing, and is offered back", async ({ host, page }) => {
  await interruptTyping(host, page, { ...NOTES, default: "none" });
  await page.keyboard.type("go back to step ");
  await page.clock.runFor(450);
  await press(page, "1", "Enter", "ArrowDown");
  await listening(page);
  const keptIn = (part) => page.getByRole(part).getByRole("textbox", { name: "What you wrote" });
  await expect(keptIn("main")).toHaveValue("no wait,");
  await expect(keptIn("contentinfo")).toHaveValue("go back to step 1");
  await press(page, "End", "!", "Enter");
  expect(await host.result(1)).toBe('1 -> "none!"');
});

test("a sentence that is held back is offered too if the ask ends first", async ({ host, page }) => {
  const pi = await interruptTyping(host, page, DROP);
  await page.keyboard.type("keep the table");
  await pi.answer("No");
  await page.clock.resume();
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "What you wrote" })).toHaveValue("keep the table");
});

test("dialogs and images neither choose, close nor remove by accident", async ({ host, page }) => {
  const buffer = await picture(page, 40, 30);
  writeFileSync(join(host.cwd, "a.png"), buffer);
  await openPage(
    host,
    page,
    one({ question: "Which?", options: ["A", { label: "B", description: "![shot](a.png)" }] }),
  );
  await radio(page, "A").check();
  await page.getByRole("img", { name: "shot" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.mouse.click(2, 2);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await button(page, "Reply instead").click();
  await page.getByRole("textbox").hover();
  await page.mouse.down();
  await page.mouse.move(2, 2);
  await page.mouse.up();
  await button(page, "Keep answering").click();
  await page
    .locator("input[type=file]")
    .setInputFiles(["1.png", "2.png"].map((name) => ({ name, mimeType: "image/png", buffer })));
  await expect(button(page, "Remove 2.png")).toBeVisible();
  await button(page, "Remove 1.png").dblclick();
  await button(page, "Send").click();
  expect(await host.result()).toBe("1 -> A (1 image)");
});

test("a send waits for an image that is still being attached, and shows that", async ({ host, page }) => {
  const buffer = await picture(page, 3000, 2000);
  await openPage(host, page, one(NOTES));
  await page.evaluate(() => {
    const decode = createImageBitmap;
    window.createImageBitmap = (image) =>
      new Promise((resolve) => Object.assign(window, { finish: () => resolve(decode(image)) }));
  });
  await page.locator("input[type=file]").setInputFiles({ name: "big.png", mimeType: "image/png", buffer });
  await page.keyboard.type("see\n");
  await expect(status(page)).toContainText("Waiting for the image");
  await page.waitForFunction(() => window.finish);
  await page.evaluate(() => window.finish());
  expect(await host.result()).toBe('1 -> "see" (1 image)');
});

test("a long list is one Tab stop, and keeps its question and filter in view", async ({ host, page }) => {
  await openPage(host, page, one({ ...TICKETS, type: "multiselect" }));
  await press(page, "ArrowUp", "ArrowUp");
  for (const part of [checkbox(page, "#300"), heading(page, TICKETS.question), page.getByRole("searchbox")])
    await expect(part).toBeInViewport();
  await press(page, "ArrowUp", "Tab");
  await expect(button(page, "Add a note")).toBeFocused();
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 320, height: 568 } });
  test("the keyboard's Enter adds a line", async ({ host, page }) => {
    await openPage(host, page, one(NOTES));
    await page.keyboard.type("a\nb");
    await button(page, "Send").tap();
    expect(await host.result()).toBe('1 -> "a\\nb"');
  });
});
