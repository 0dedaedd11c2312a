// The sessions and stores that 0.3 wrote open whole. These tests stay for good.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../../scripts/scripted-model.ts";
import { restoreSession } from "../support/release.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { button, example, expect, FOUR, heading, listening, NOTES, radio, test, visit } from "../support/test.ts";

const FOUR_ANSWERS = [
  "1 -> Postgres",
  '2 -> ["Auth"] (custom) "SSO" (note: "café only")',
  "3 -> no",
  '4 -> "first line\\nhalf a thou 🌱"',
].join("\n");

test.use({ viewport: { width: 1440, height: 900 } });

/** Resumes a recorded session that ends in an ask, and opens the link to all agents. */
async function resume(host, page, name: string) {
  const pi = startRpc(host, restoreSession(host, name));
  await visit(page, linkToAll(host, await pi.link()));
  return pi;
}

/** What the model got from the resumed ask. */
async function delivered(host, pi) {
  await pi.idle();
  return textOf(host.requests[0].messages.at(-1));
}

/** The lines about comments, without anything that a later release adds after the comment's text. */
const commentsIn = (result: string) => result.match(/^Comment on .*"/gm);

async function revise(page) {
  await radio(page, "Revise").click();
  await button(page, "Send").click();
}

function rewrite(host, name: string, edit: (text: string) => string) {
  const path = join(host.cwd, name);
  writeFileSync(path, edit(readFileSync(path, "utf8")));
}

test("a session that was killed in mid-answer resumes where the user was", async ({ host, page }) => {
  const pi = await resume(host, page, "killed");
  await expect(heading(page, NOTES.question)).toBeVisible();
  await button(page, "Next").click();
  await button(page, "Send").click();
  expect(await delivered(host, pi)).toContain(FOUR_ANSWERS);
});

test("a session that ended in Reply instead lists the reply, and gives its drafts to the same questions", async ({
  host,
  page,
}) => {
  const pi = startRpc(host, restoreSession(host, "replied"));
  pi.ask(FOUR);
  await visit(page, linkToAll(host, await pi.link()));
  await expect(page.getByRole("region", { name: "Earlier" })).toContainText("Why not MySQL?");
  // The new prompt has opened every question, so each must be confirmed.
  for (const { question } of FOUR.questions) {
    await expect(heading(page, question)).toBeVisible();
    await button(page, "Next").click();
  }
  await button(page, "Send").click();
  expect(await host.result(1)).toBe(FOUR_ANSWERS);
});

test("Unsent and an attached image come back", async ({ host, page }) => {
  const pi = await resume(host, page, "unsent-and-image");
  await page.getByText("Unsent (1)").click();
  await expect(page.getByRole("textbox", { name: "What you wrote" })).toHaveValue("a cancelled thought");
  await expect.poll(() => page.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(40);
  await button(page, "Send").click();
  expect(await delivered(host, pi)).toContain('1 -> "See the margin." (1 image)');
  expect(JSON.stringify(host.requests[0].messages.at(-1))).toContain("data:image/png;base64,iVBOR");
});

test("the second round of a plan keeps its marks and comments, and leads to a third", async ({ host, page }) => {
  const pi = await resume(host, page, "plan-round-2");
  await expect(page.getByText(/\d changes since your last review/)).toBeVisible();
  await expect(page.locator("tr[data-change=removed]")).toContainText("A report still reads");
  for (const text of ["Sure?", "Merge these.", "Which one?", "Good.", "Keep this."])
    await expect(page.locator(".document-body").getByText(text, { exact: true })).toBeVisible();
  await revise(page);
  expect(commentsIn(await delivered(host, pi))).toEqual([
    'Comment on "a way back" (line 4): "Sure?"',
    'Comment on "batches of 1,000, at night" (line 15): "Good."',
    'Comment on "A report still reads the column" (removed near line 39): "Keep this."',
  ]);

  rewrite(host, "plan.md", (text) => text.replace("2.1 million", "all"));
  pi.ask({ ...example("plan"), file: "plan.md" });
  await expect(page.getByText("1 change since your last review")).toBeVisible();
  await expect(page.locator(".document-body").getByText("Good.", { exact: true })).toBeVisible();
});

test("the second round of a patch keeps Viewed and its comments, and leads to a third", async ({ host, page }) => {
  const pi = await resume(host, page, "patch-round-2");
  await expect(page.getByText("3 files changed since your last review")).toBeVisible();
  await expect(page.getByText("2 / 8 viewed")).toBeVisible();
  for (const path of ["package.json", "migrations/0042_invoices.sql"])
    await expect(button(page, `Viewed ${path}`)).toHaveAttribute("aria-pressed", "true");
  for (const text of ["Redraw it.", "Settings?"])
    await expect(page.getByRole("main").getByText(text, { exact: true }).first()).toBeVisible();
  await revise(page);
  expect(commentsIn(await delivered(host, pi))).toEqual([
    'Comment on "-- One row for each invoice." (migrations/0042_invoices.sql:1): "Say why."',
    'Comment on file scripts/migrate.sh: "Why executable?"',
    'Comment on "return parseExtra(order.extra).invoices ?? [];" (src/billing/invoices.ts:13, removed): "Was this tested?"',
    'Comment on "const earlier = extra.invoices ?? [];" (src/billing/invoices.ts:18, removed): "Keep this."',
    'Comment on "let sum = 0;" (src/reports/sum-invoices.ts:6, no longer in the diff): "Who used this?"',
  ]);

  rewrite(host, "change.diff", (text) => text.replace("BATCH = 1000", "BATCH = 500"));
  pi.ask({ ...example("diff"), file: "change.diff" });
  await expect(page.getByText("1 file changed since your last review")).toBeVisible();
  await expect(page.getByText("2 / 8 viewed")).toBeVisible();
  await expect(page.getByRole("main").getByText("Was this tested?", { exact: true }).last()).toBeVisible();
});

test("a patch that has changed since the kill gets the unsent comments of 0.3 at their lines", async ({
  host,
  page,
}) => {
  const launch = restoreSession(host, "patch-round-2");
  const news = "diff --git a/NEWS b/NEWS\nnew file mode 100644\n--- /dev/null\n+++ b/NEWS\n@@ -0,0 +1 @@\n+Invoices\n";
  rewrite(host, "change.diff", (text) => news + text);
  const pi = startRpc(host, launch);
  await page.goto(await pi.link());
  await listening(page);
  await expect(page.getByText("2 / 9 viewed")).toBeVisible();
  await revise(page);
  const comments = commentsIn(await delivered(host, pi));
  expect(comments).toContain('Comment on "-- One row for each invoice." (migrations/0042_invoices.sql:1): "Say why."');
  expect(comments).toContain(
    'Comment on "const earlier = extra.invoices ?? [];" (src/billing/invoices.ts:18, removed): "Keep this."',
  );
});
