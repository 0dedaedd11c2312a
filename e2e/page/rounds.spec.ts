// A plan that is commented on, revised and asked about again.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { withoutNumbers } from "../support/comments.ts";
import { look } from "../support/look.ts";
import { comment, send } from "../support/reading.ts";
import { button, DATABASE, DROP, example, expect, listening, openPage, press, radio, test } from "../support/test.ts";

const REVIEW = example("plan");
const textOf = (name: string) => readFileSync(join(ROOT, "examples", name), "utf8");

test("a second round marks what changed and which comments were ignored, and a file that changes holds the send", async ({
  host,
  page,
}) => {
  cpSync(join(ROOT, "examples"), join(host.cwd, "examples"), { recursive: true });
  const write = (text: string) => writeFileSync(join(host.cwd, "examples", "plan.md"), text);
  const { pi } = await openPage(host, page, REVIEW);
  await comment(page, "Sure?", "a way back");
  await comment(page, "Wait a week.", "read from the table.", "same evening", true);
  await comment(page, "Merge these.", "Add the table", "invoices_dual_write");
  await comment(page, "Which one?", "last night's backup");
  await send(page, "Revise");
  expect(withoutNumbers(await host.result()).split("\n")).toEqual([
    "1 -> Revise",
    'Comment on "a way back" (line 4): "Sure?"',
    expect.stringMatching(
      /^Comment on "Add the table invoices, .* flag invoices_dual_write" \(lines 13-14\): "Merge these."$/,
    ),
    'Comment on "Drop the old column the same evening" (line 17): "Wait a week."',
    'Comment on "last night\'s backup" (line 20): "Which one?"',
  ]);

  write(textOf("plan-revised.md"));
  pi.ask(REVIEW);
  await expect(page.getByText("6 changes since your last review")).toBeVisible();
  await listening(page);
  await expect(page.locator("li:has(> [data-change=changed])").first().locator("del, ins")).toHaveText([
    "5,000",
    "1,000",
  ]);
  await expect(page.locator("tr[data-change=removed]")).toContainText("A report still reads");
  await expect(page.locator(".thread-status")).toHaveText([/^Not changed/, /^Not changed/, /^Changed/, /^Changed/]);
  await expect(page.getByText("Until step 5")).not.toBeInViewport();
  await page.evaluate(() => scrollTo(0, 0));
  await press(page, "[");
  await expect(page.getByText("Until step 5")).toBeInViewport();
  await look(page, test.info(), "round", [1440, 360]);

  await button(page, "Send again").first().click();
  await comment(page, "Good.", "batches of", ", at night");
  await comment(page, "Keep this.", "A report still reads the column");
  await expect(page.locator("tr[data-change=removed] + .threads")).toContainText("Keep this.");
  await comment(page, "How?", "Log all 312");
  await expect(page.locator("tr.threads .thread").first()).toBeInViewport({ ratio: 1 });
  write(textOf("plan-revised.md").replace("2.1 million", "all").replace("## Steps", "New.\n\n## Steps"));
  await send(page, "Approve");
  await expect(page.getByText("Not sent: the file changed on disk. 2 changes since your last review")).toBeInViewport();
  await expect(radio(page, "Approve")).not.toBeChecked();
  await page.mouse.wheel(0, 500);
  await expect.poll(() => page.evaluate(() => history.state.top)).toBeGreaterThan(400);
  await page.reload();
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(400);
  await expect(page.getByText("Not sent: the file changed on disk")).toBeVisible();
  await expect(page.locator(".thread.sent")).toHaveCount(4);
  await send(page, "Approve");
  expect(withoutNumbers(await host.result(1)).split("\n")).toEqual([
    "1 -> Approve",
    'Comment on "a way back" (line 4): "Sure?"',
    'Comment on "batches of 1,000, at night" (line 17): "Good."',
    'Comment on "Log all 312" (line 41): "How?"',
    'Comment on "A report still reads the column" (removed near line 41): "Keep this."',
  ]);
  // Herdr's count reaches zero after each call, and not while the held ask gives way to the new one.
  const counts = [];
  for (const active of host.blocked()) counts.push((counts.at(-1) ?? 0) + (active ? 1 : -1));
  expect(counts.filter((count) => count <= 0)).toEqual([0, 0]);
});

test("a short context takes a comment by the button, and is folded above later questions", async ({ host, page }) => {
  await openPage(host, page, {
    context: "Keep it 7 days, then archive 7 days.\nThen stop.\nOr not.",
    questions: [DATABASE, DROP],
  });
  await comment(page, "Too short.", "7 days");
  await comment(page, "Why?", "Or not");
  await radio(page, "SQLite").click();
  await press(page, "Enter");
  await expect(page.getByText("Then stop.")).toBeHidden();
  const name = page.getByText("Context", { exact: true }).filter({ visible: true });
  await name.click();
  await expect(page.getByText("Then stop.")).toBeVisible();
  await expect(name).toHaveCount(1);
  await name.click();
  await expect(page.getByText("Then stop.")).toBeHidden();
  await press(page, "Alt+m");
  await expect(page.getByText("Then stop.")).toBeVisible();
  await name.click();
  await expect(page.getByText("Then stop.")).toBeHidden();
  await page.getByText("2 comments to send").click();
  await page.getByRole("button", { name: "Why?" }).click();
  await expect(page.locator(".thread", { hasText: "Why?" })).toBeInViewport();
  await press(page, "Enter", "2", "Enter", "Enter");
  expect(withoutNumbers(await host.result())).toBe(
    '1 -> SQLite\n2 -> no\nComment on "archive 7 days" (line 1): "Too short."\nComment on "Or not" (line 3): "Why?"',
  );
});

test("a long plan is drawn to its end, where new text that is too long to format is marked", async ({ host, page }) => {
  const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
  const steps = lines(400, (at) => `## Step ${at}\n`);
  const review = { ...REVIEW, file: "plan.md" };
  writeFileSync(join(host.cwd, "plan.md"), steps);
  const { pi } = await openPage(host, page, review);
  await send(page, "Revise");
  await host.result();
  writeFileSync(
    join(host.cwd, "plan.md"),
    `${steps}\n~~~\n${lines(600, (at) => `row ${at};`)}\n${"x".repeat(5001)}\n~~~`,
  );
  pi.ask(review);
  await expect(page.getByText("1 change since your last review")).toBeVisible();
  await listening(page);
  await expect(page.locator("[data-change=added]", { hasText: "row 300;" })).toBeAttached();
  await page.getByText("Outline").click();
  await button(page, "Step 399").click();
  await expect(page.getByRole("heading", { name: "Step 399" })).toBeInViewport();
  await comment(page, "Why?", "row 300;");
  await send(page, "Revise");
  expect(withoutNumbers(await host.result(1))).toBe('1 -> Revise\nComment on "row 300;" (line 1102): "Why?"');
});
