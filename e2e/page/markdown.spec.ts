// The model's markdown on the page.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HIDDEN_WORD, HIDING_PLACES } from "../../shared/markdown/testing.ts";
import { button, DROP, expect, heading, one, openPage, test } from "../support/test.ts";

/** Under the question's first line. */
const saying = (markdown: string) => one({ ...DROP, question: `Go on?\n${markdown}` });
const widthOf = async (locator) => (await locator.boundingBox()).width;

test("text stays as written", async ({ host, page }) => {
  const paths = String.raw`Deletes pkg/__init__.py and dist/**/*.map under C:\proj\_old\.cache`;
  const body = [
    paths,
    "これは**「重要」**です",
    "> [!WARNING]\n> Careful",
    "```diff\n--- TODO\n+done\n```",
    "## Two\n### Three",
  ];
  await openPage(host, page, one({ ...DROP, question: `Run **production** on src/**/*.ts?\n${body.join("\n\n")}` }));
  await expect(heading(page, "Run production on src/**/*.ts?").locator("strong")).toHaveText("production");
  await expect(page.locator(".prose strong")).toHaveText("「重要」");
  await expect(page.getByText(paths)).toBeVisible();
  await expect(page.locator(".callout p")).toHaveText(["Warning", "Careful"]);
  await expect(page.locator(".removed")).toHaveText("--- TODO");
  const sizes = await page.locator(".prose h2").evaluateAll((all) => all.map((it) => getComputedStyle(it).fontSize));
  expect(new Set(sizes).size).toBe(2);
});

test("a narrow pane shows every column of a table, and Arabic faces one way", async ({ host, page }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  const table = `| File | 理由 | Lines |\n|-|-|-|\n| ${"packages/billing/".repeat(6)} | 再試行の間隔を変更します | 12 |`;
  await openPage(host, page, one({ ...DROP, question: `Go on?\n${table}`, context: "- API الجديدة\n- الخطة الثانية" }));
  await expect(page.getByRole("cell", { name: "12" })).toBeInViewport({ ratio: 0.95 });
  expect(await widthOf(page.getByRole("cell", { name: "再試行" }))).toBeGreaterThan(70);
  for (const text of ["API", "الخطة"]) await expect(page.getByText(text)).toHaveCSS("direction", "rtl");
});

test("an image enlarges to its actual size, also one with only a viewBox and a space in its name", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 800 });
  writeFileSync(join(host.cwd, "my shot.svg"), '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1440 900"/>');
  await openPage(host, page, saying("See.[^1]\n\n[^1]: ![shot](my shot.svg)"));
  await page.getByRole("img", { name: "shot" }).click();
  expect(await widthOf(page.getByRole("dialog").getByRole("img"))).toBe(1440);
  expect(await page.locator(".actual-size").evaluate((box) => box.scrollWidth - box.clientWidth)).toBeGreaterThan(1000);
});

test("what is too much to format is plain and says so, and a huge label is folded", async ({ host, page }) => {
  const question = `Go on?\n**Bold**\n\n${"- ".repeat(5000)}end`;
  await openPage(host, page, one({ question, options: [`${"x".repeat(5000)}tail`, "Two"] }));
  await expect(page.getByText("shown as plain text")).toBeVisible();
  await expect(page.locator(".prose strong")).toHaveText("Bold");
  await expect(page.locator(".plain")).toContainText("end");
  await expect(page.getByText("4,004 more characters")).toBeVisible();
  await button(page, "Show all").click();
  await expect(page.getByText(/xtail/)).toBeVisible();
});

test("a long text that waits behind a heavy one is formatted once it is near the screen", async ({ host, page }) => {
  const context = `**Last** ${"word ".repeat(100)}`;
  await openPage(host, page, one({ ...DROP, question: `Go on?\n${"- *a* b\n".repeat(1000)}`, context }));
  await page.getByText("word word").scrollIntoViewIfNeeded();
  await expect(page.locator(".prose strong")).toHaveText("Last");
});

test("a document shows the text that markdown usually hides", async ({ host, page }) => {
  const places = Object.values(HIDING_PLACES).map((text, at) => text.replace(HIDDEN_WORD, `${HIDDEN_WORD}${at}x`));
  writeFileSync(join(host.cwd, "plan.md"), places.join("\n\n"));
  writeFileSync(join(host.cwd, "shot.svg"), '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"/>');
  await openPage(host, page, { ...one({ question: "Go?", type: "confirm" }), file: "plan.md" });
  await expect(page.getByRole("img")).toHaveCount(2);
  for (const at of places.keys())
    await expect(page.locator(".prose")).toContainText(`${HIDDEN_WORD}${at}x`, { useInnerText: true });
});
