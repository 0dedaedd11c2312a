// Reviewing a plan or a diff, with comments.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { ROOT } from "../../scripts/setup.mjs";
import { withoutNumbers } from "../support/comments.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import {
  button,
  DROP,
  example,
  expect,
  heading,
  NOTES,
  one,
  openPage,
  picture,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";

const REVIEW = example("plan");
const box = (page) => page.getByRole("textbox", { name: "Your comment" });

function openPlan(host, page) {
  cpSync(join(ROOT, "examples"), join(host.cwd, "examples"), { recursive: true });
  return openPage(host, page, REVIEW);
}

function select(locator, words: string) {
  return locator.evaluate((element, wanted) => {
    const node = [...element.childNodes].find((child) => child.data?.includes(wanted));
    const at = node.data.indexOf(wanted);
    element.scrollIntoView({ block: "center" });
    getSelection().setBaseAndExtent(node, at, node, at + wanted.length);
  }, words);
}

test("a plan opens at its top, takes comments by mouse and keyboard, and they reach the model", async ({
  host,
  page,
}, info) => {
  test.slow();
  await page.setViewportSize({ width: 1440, height: 800 });
  await openPlan(host, page);
  await expect(page.getByRole("heading", { name: "Move invoices" })).toBeInViewport();
  await press(page, "ArrowDown", "ArrowDown");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  await expect(radio(page, "Approve")).not.toBeChecked();

  await select(page.getByText("Drop the old column"), "the same evening");
  await button(page, "Comment").click();
  await page.keyboard.type("Keep it for a week.");
  await button(page, "Save").click();
  await page.getByText("return db.invoices").hover();
  await page.locator(".margin").click();
  await page.keyboard.type("1 query per order?\n");
  await page.getByText("Outline").click();
  await button(page, "Left out").click();
  await expect(page.getByRole("heading", { name: "Left out" })).toBeInViewport();
  await expect(heading(page, "Go ahead")).toBeInViewport();
  await page.evaluate(() => scrollTo(0, 0));
  await press(page, "Alt+m", "ArrowDown", "Enter", ..."gone", "Escape");
  await page.reload();
  await expect(page.getByText("3 comments to send")).toBeVisible();
  await expect(page.locator(".thread").first()).toContainText("Invoices live as JSON");
  await button(page, "Remove").first().click();

  for (const [width, colorScheme] of [
    [1440, "light"],
    [800, "dark"],
    [360, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page
      .locator(".thread")
      .first()
      .evaluate((thread) => thread.scrollIntoView({ block: "center" }));
    await page.evaluate(axe.source);
    expect((await page.evaluate(() => axe.run())).violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    await page.screenshot({ path: info.outputPath(`${width}.png`) });
  }

  await button(page, "Edit").last().click();
  await page.keyboard.type(" Batch it.");
  await button(page, "Go ahead with this plan?").click();
  await expect(radio(page, "Revise")).toBeInViewport();
  await press(page, "2", "Enter");
  expect(withoutNumbers(await host.result()).split("\n")).toEqual([
    "1 -> Revise",
    'Comment on "the same evening" (line 17): "Keep it for a week."',
    expect.stringMatching(/^Comment on "\+ {2}return db\.invoices.*" \(line 28\): "1 query per order\? Batch it\."$/),
  ]);
});

test("keys in a plan and in its comments never reach the answer", async ({ host, page }) => {
  await openPlan(host, page);
  await expect(page.locator(".document-body[data-leads]")).toBeFocused();
  await page.keyboard.type("/redirect\n");
  await expect(page.getByRole("textbox", { name: "What you wrote" })).toHaveValue("/redirect");
  await expect(heading(page, "Go ahead")).toBeFocused();
  await press(page, "1");
  await select(page.getByText("Drop the old column"), "the same evening");
  await page.keyboard.type("2 days later");
  await press(page, "Control+Enter", "2", "Alt+g");
  await expect(page.locator(".thread .given")).toHaveText("2 days later");
  await press(page, "Enter", "Enter");
  expect(withoutNumbers(await host.result())).toBe(
    '1 -> Approve\nComment on "the same evening" (line 17): "2 days later"',
  );
});

test("each ask keeps its scroll position", async ({ host, page }) => {
  const { link } = await openPlan(host, page);
  startRpc(host, { project: "shop" }).askAs(one(DROP));
  await page.goto("about:blank");
  await visit(page, linkToAll(host, link));
  const row = (name: string) => page.getByRole("navigation", { name: "Waiting" }).getByRole("button", { name });
  await expect(row(DROP.question)).toBeVisible({ timeout: 20_000 });
  await expect(page.getByRole("img", { name: "Diagram" })).toBeVisible();
  await page.evaluate(() => scrollTo(0, 400));
  await row(DROP.question).click();
  await expect(heading(page, DROP.question)).toBeInViewport();
  await row("Go ahead").click();
  await expect(page.getByRole("img", { name: "Diagram" })).toBeVisible();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(400);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });
  test("a line of a diff file takes a comment, which goes with a reply", async ({ host, page }) => {
    const diff = ["a", "b", "c"].map(
      (name) => `--- a/${name}.ts\r\n+++ b/${name}.ts\r\n@@ -1 +1 @@\r\n-old ${name}\r\n+new ${name} é\r\n`,
    );
    writeFileSync(join(host.cwd, "change.patch"), Buffer.from(`\ufeff${diff.join("")}`, "utf16le"));
    await openPage(host, page, one(DROP, { file: "change.patch" }));
    await button(page, "3 files").tap();
    await page.getByRole("navigation").getByText("b.ts").tap();
    await button(page, "Comment").tap();
    await page.getByText("new b").tap();
    await box(page).fill("Why?");
    await page.locator(".to-question").tap();
    await button(page, "Reply instead").tap();
    await page.getByRole("textbox", { name: "Your message" }).fill("See my comment");
    await button(page, "Send reply").tap();
    expect(
      withoutNumbers(await host.result())
        .split("\n")
        .at(-1),
    ).toBe('Comment on "new b é" (b.ts:1): "Why?"');
  });
});

test("a file that cannot be shown is refused by name, before anything is", async ({ host, page }) => {
  const files = { "shot.png": await picture(page, 40, 30), "big.md": "x".repeat(1_100_000), "blank.md": "\n" };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(host.cwd, name), contents);
  mkdirSync(join(host.cwd, "plans"));
  const pi = startRpc(host);
  const faults = {
    "none.md": "does not exist",
    plans: "is not a regular file",
    "shot.png": "is binary",
    "big.md": "is over 1 MB",
    "blank.md": "is empty",
  };
  for (const [index, [file, fault]] of Object.entries(faults).entries()) {
    pi.ask(one(NOTES, { file }));
    expect(await host.result(index)).toContain(`file "${file}" ${fault}.`);
    await pi.idle(index + 1);
  }
  expect([...pi.dialogs(), ...pi.notices(), ...host.blocked()]).toEqual([]);
});

test("Compare has every option and keeps its names in view, and a narrow pane shows the chosen preview", async ({
  host,
  page,
}) => {
  const preview = Array.from({ length: 80 }, (_, index) => `- point ${index}`).join("\n");
  await openPage(
    host,
    page,
    one({ question: "Which?", options: [{ label: "A", preview }, { label: "B", preview }, ..."CD"] }),
  );
  await button(page, "Compare").click();
  await expect(page.getByRole("article")).toHaveCount(4);
  await page.getByRole("dialog").getByText("point 70").first().scrollIntoViewIfNeeded();
  for (const part of [button(page, "Close"), page.getByRole("heading", { name: "A", exact: true })])
    await expect(part).toBeInViewport();
  await press(page, "Escape");
  await page.setViewportSize({ width: 360, height: 560 });
  await radio(page, "B").check();
  for (const part of [radio(page, "B"), page.getByText("point 0")]) await expect(part).toBeInViewport();
});

test("with images.blockImages on, the page says so", async ({ host, page }) => {
  writeFileSync(join(host.home, "settings.json"), JSON.stringify({ images: { blockImages: true } }));
  await openPage(host, page, one(NOTES));
  await expect(page.getByRole("main")).toContainText("images.blockImages");
});

test("a GIF reaches the model as a PNG, and images stop at 8 MB", async ({ host, page }) => {
  test.slow();
  await openPage(host, page, one(NOTES));
  const gif = Buffer.from("R0lGODlhAQABAIAAAP///wAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==", "base64");
  // A small image with 3.3 MB after its end, which no decoder minds.
  const heavy = Buffer.concat([await picture(page, 4, 4), Buffer.alloc(3_300_000)]);
  const files = [gif, heavy, heavy, heavy].map((buffer, index) => ({
    name: `${index}.img`,
    mimeType: "image/png",
    buffer,
  }));
  await page.locator("input[type=file]").setInputFiles(files);
  await expect(page.getByRole("img")).toHaveCount(4);
  await button(page, "Send").click();
  await host.result();
  const sizes = JSON.stringify(host.requests.at(-1))
    .split("data:image/png;base64,")
    .slice(1)
    .map((rest) => rest.indexOf('"') * 0.75);
  expect(sizes.map((size) => size > 3_000_000)).toEqual([false, true, true, false]);
});
