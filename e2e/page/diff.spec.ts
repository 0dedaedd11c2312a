// Reviewing a diff like a pull request.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { largeDiff } from "../bench/diff.ts";
import { checkLooks, entry, header, numbers, row, save, send } from "../support/diff-page.ts";
import { button, example, expect, listening, openPage, press, test } from "../support/test.ts";

const DIFF = readFileSync(join(ROOT, "examples", "invoices.diff"), "utf8");
const REVIEW = { ...example("diff"), file: "change.diff" };
const INVOICES = "src/billing/invoices.ts";

const write = (host, text: string) => writeFileSync(join(host.cwd, "change.diff"), text);
const painted = (page, name: string) => page.locator(`.diff-code .${name}`).allTextContents();

test.use({ viewport: { width: 1440, height: 900 } });

test("a diff lists every file, takes comments by mouse, and its next round shows what changed", async ({
  host,
  page,
}) => {
  test.slow();
  write(host, DIFF);
  const { pi } = await openPage(host, page, REVIEW);
  await expect(page.locator(".diff-title")).toHaveText([
    /^assets\/schema.png\s*binary$/,
    /^migrations\/0042_invoices.sql\+7\s*added$/,
    /^package-lock.json\+1 −1lock file$/,
    /^package.json\+1 −1$/,
    /^scripts\/migrate.sh\s*mode 100644 → 100755, now executable$/,
    /^src\/billing\/backfill.ts\+17\s*added$/,
    /^src\/billing\/invoices.ts\+9 −4$/,
    /^src\/billing\/legacy-extra.ts\+1\s*renamed from src\/billing\/extra.ts$/,
    /^src\/reports\/sum-invoices.ts\s*−9deleted$/,
  ]);
  await expect(page.locator(".diff-entry")).toHaveCount(9);
  // Beside the tree, each side would have fewer than 80 columns.
  await expect(button(page, "Unified")).toHaveAttribute("aria-pressed", "true");
  await page.setViewportSize({ width: 1920, height: 900 });
  await expect(button(page, "Side by side")).toHaveAttribute("aria-pressed", "true");
  await expect(button(page, "Lines of package-lock.json")).toHaveAttribute("aria-expanded", "false");
  await button(page, "Viewed package.json").click();
  await expect(row(page, '"pg"')).toBeHidden();
  await button(page, "Comment on assets/schema.png").click();
  await save(page, "Redraw it.");
  await numbers(page, "const BATCH").click();
  await numbers(page, "const MAX_LAG_MS").click({ modifiers: ["Shift"] });
  await save(page, "Settings?");
  await button(page, "Viewed src/billing/backfill.ts").click();

  await entry(page, "invoices.ts").click();
  await expect.poll(() => painted(page, "words-added")).toContain("legacy-");
  expect(await painted(page, "token-keyword")).toContain("import");
  await numbers(page, "const earlier", "old").dragTo(numbers(page, "await db.orders.update", "old"));
  await save(page, "Keep this.");
  await numbers(page, "db.transaction").click();
  await page.keyboard.type("Half ");
  await checkLooks(page, "first", [
    ["dark", 800],
    ["light", 360],
    ["light", 1440],
  ]);
  await save(page, "written.");
  await page.mouse.wheel(0, 150);
  await expect(header(page, INVOICES)).toBeInViewport({ ratio: 1 });
  await button(page, `Viewed ${INVOICES}`).click();

  await page.reload();
  await expect(page.getByText("3 / 9 viewed")).toBeVisible();
  await page.getByText("4 comments to send").click();
  await page.locator(".comments").getByText("Keep this.").click();
  await expect(page.locator(".thread", { hasText: "Keep this." })).toBeInViewport();
  await press(page, "1");
  await expect(page.locator("input:checked")).toHaveCount(0);
  expect(await send(host, page)).toEqual([
    'Comment on file assets/schema.png: "Redraw it."',
    'Comment on "const BATCH = 5000; … const MAX_LAG_MS = 2000;" (src/billing/backfill.ts:5-6): "Settings?"',
    expect.stringMatching(
      /^Comment on "const earlier = extra.* … await db.orders.*" \(\S+:18-21, removed\): "Keep this."$/,
    ),
    `Comment on "await db.transaction(async (tx) => {" (${INVOICES}:23): "Half written."`,
  ]);

  const added = "diff --git a/NEWS b/NEWS\nnew file mode 100644\n--- /dev/null\n+++ b/NEWS\n@@ -0,0 +1 @@\n+Invoices\n";
  write(host, DIFF.replace("BATCH = 5000", "BATCH = 1000").replace(/diff --git a\/src\/reports.*/s, added));
  pi.ask(REVIEW);
  await expect(page.getByText("3 files changed since your last review")).toBeVisible();
  await listening(page);
  await expect(page.locator(".diff-tree .diff-tag")).toHaveText(["changed", "new", "gone"]);
  await expect(page.locator(".diff-gone")).toContainText("src/reports/sum-invoices.ts");
  await expect(header(page, INVOICES)).toContainText("unchanged");
  await expect(page.getByText("2 / 9 viewed")).toBeVisible();
  await expect(page.locator(".thread.sent", { hasText: "Keep this." })).toBeVisible();
  await press(page, "]");
  await expect(page.locator("[data-fresh] > .diff-code")).toHaveText("const BATCH = 1000;");
  await expect(page.locator(".diff-dropped")).toContainText("const BATCH = 5000;");
  await expect(page.locator("[data-fresh]")).toBeInViewport();
  await press(page, "]");
  await expect(header(page, "NEWS")).toBeInViewport();
  await checkLooks(page, "second", [
    ["dark", 1440],
    ["light", 800],
    ["dark", 360],
  ]);
});

test("a long diff is reviewed by keys that never reach the answer, and its search finds any line", async ({
  host,
  page,
}) => {
  write(host, `${largeDiff(20)}${DIFF}`);
  await openPage(host, page, REVIEW);
  const current = page.locator(".diff-tree [aria-current] bdi");
  await press(page, "n", "n", "p", "v");
  await expect(current).toHaveText("file2.ts");
  await expect(button(page, "Viewed src/part0/file1.ts")).toHaveAttribute("aria-pressed", "true");
  await press(page, "x", "n", "s");
  await expect(button(page, "Lines of src/part0/file2.ts")).toHaveAttribute("aria-expanded", "false");
  await expect(button(page, "Side by side")).toHaveAttribute("aria-pressed", "true");
  await press(page, "s");
  await page.mouse.move(900, 400);
  await page.mouse.wheel(0, 1700);
  await expect(current).toHaveText("file4.ts");

  await press(page, "/");
  await page.keyboard.type("1 part1 7");
  await expect(page.getByText("1 of 29 files")).toBeVisible();
  await press(page, "Enter", "Alt+m", "ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter");
  await save(page, "2 lines");
  await press(page, "1", "Escape");
  await expect(page.locator("input:checked")).toHaveCount(0);

  await press(page, "ControlOrMeta+f");
  await page.keyboard.type("LOCKFILEversion");
  await expect(button(page, "Lines of package-lock.json")).toHaveAttribute("aria-expanded", "true");
  await expect(row(page, "lockfileVersion")).toBeInViewport();
  await press(page, "ControlOrMeta+a");
  await page.keyboard.type("replicaLag");
  await expect(page.locator("[data-found] .is-match").last()).toBeInViewport();
  await press(page, "Escape");
  expect(await page.evaluate(() => find("replicaLag", true, false, true))).toBe(true);
  await page.keyboard.type("Cache it.");
  await press(page, "Enter", ..."very");
  await expect(page.getByLabel("What you wrote").last()).toHaveValue(/very$/);
  await expect(page.getByText("1 / 29 viewed")).toBeVisible();

  // In one column, a selection that starts on the unchanged line above is still about the removed line.
  await row(page, "const earlier", "old").evaluate((removed) => {
    const above = removed.parentElement.previousElementSibling.lastElementChild;
    getSelection().setBaseAndExtent(above.lastChild, 0, removed.lastChild, removed.lastChild.childNodes.length);
  });
  await press(page, "Alt+m");
  await save(page, "Why?");
  expect(await send(host, page)).toEqual([
    expect.stringContaining('Comment on "const timeout = 5000;" (src/part1/file17.ts:4, removed): "2 lines"'),
    'Comment on "replicaLag" (src/billing/backfill.ts:11): "Cache it."',
    expect.stringMatching(/^Comment on "const earlier = extra.*:18, removed\): "Why\?" Also selected, unchanged: "/),
  ]);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } });
  test("a diff in a context takes a tapped line and a dragged range", async ({ host, page }) => {
    await openPage(host, page, {
      ...REVIEW,
      file: undefined,
      context: `The change:\n\n\`\`\`diff\n${DIFF}\`\`\`\n\nWell?`,
    });
    await button(page, "9 files").tap();
    await checkLooks(page, "tree", [["light", 360]]);
    await expect(button(page, "Side by side")).toBeVisible();
    // A short diff is drawn whole, folded files too, so the browser's own find reaches every line.
    await expect(row(page, "lockfileVersion")).toBeAttached();
    await entry(page, "backfill.ts").tap();
    await expect(page.locator(".diff-tree")).toBeHidden();
    const touch = await page.context().newCDPSession(page);
    for (const [type, text] of [
      ["touchStart", "as pause"],
      ["touchMove", "legacy-extra"],
    ] as const) {
      const { x, y } = await numbers(page, text).first().boundingBox();
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + 15, y: y + 10 }] });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(page.locator(".thread textarea")).toBeFocused();
    await page.keyboard.type("Sort these.");
    await numbers(page, "const BATCH").tap();
    await page.keyboard.type("Why?");
    await page.screenshot({ path: test.info().outputPath("touch.png") });
    expect(await send(host, page)).toEqual([
      expect.stringContaining('(src/billing/backfill.ts:1-3): "Sort these."'),
      'Comment on "const BATCH = 5000;" (src/billing/backfill.ts:5): "Why?"',
    ]);
  });
});

test("a copy has the selected lines that were never drawn", async ({ host, page, context }) => {
  const lines = Array.from({ length: 1500 }, (_, at) => (at % 40 === 38 ? "" : `  step(${at});`));
  write(host, `--- /dev/null\n+++ b/a.ts\n@@ -0,0 +1,1500 @@\n${lines.map((line) => `+${line}\n`).join("")}`);
  await context.grantPermissions(["clipboard-read"]);
  await openPage(host, page, REVIEW);
  await row(page, "step(0);")
    .locator(".diff-code")
    .click({ position: { x: 1, y: 5 } });
  await page.keyboard.press("End");
  await row(page, "step(1499);")
    .locator(".diff-code")
    .click({ modifiers: ["Shift"] });
  await expect(row(page, "step(700);")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+c");
  expect((await page.evaluate(() => navigator.clipboard.readText())).trim()).toBe(lines.join("\n").trim());
});

test("a selection that ends at a line break does not take in the next line, in one column or two", async ({
  host,
  page,
}) => {
  write(host, "--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1,4 @@\n+one();\n two();\n+three();\n four();\n");
  await openPage(host, page, REVIEW);
  for (const [layout, text] of [
    ["Unified", "one();"],
    ["Side by side", "three();"],
  ]) {
    await button(page, layout).click();
    await row(page, text).locator(".diff-code").click({ clickCount: 3 });
    await press(page, "Alt+m");
    await save(page, "Why?");
  }
  expect(await send(host, page)).toEqual([
    'Comment on "one();" (a.ts:1): "Why?"',
    'Comment on "three();" (a.ts:3): "Why?"',
  ]);
});
