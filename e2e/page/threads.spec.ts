// Comments that become threads: replies, answers, suggestions and Resolve, in a plan and in a diff.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { look } from "../support/look.ts";
import { comment, select, send } from "../support/reading.ts";
import { button, DROP, example, expect, listening, one, openPage, press, test } from "../support/test.ts";

const REVIEW = { ...example("plan"), file: "plan.md" };
const STEPS = [
  "Add the table.",
  "Write to both places, behind a flag.",
  "Backfill the orders in batches of 5,000.",
  "Compare both for a day.",
  "Read from the table.",
  "Tell the support team.",
  "Watch the error rate.",
  "Remove the flag.",
  "Take a backup.",
  "Drop the old column the same evening.",
];
const LIMIT = "## Rate limit\n\n```js\nconst tokens = Number(bucket.tokens);\nreturn tokens > 0;\n```";
const RISKS = "## Risks\n\nThe backfill may slow the checkout, so it pauses while the replica lags.";
const LEFT_OUT = "## Left out\n\nCredit notes stay where they are, and so does the renderer of the PDF.";
const EXPORT = "## Export\n\nA nightly job mails a spreadsheet to accounting.";

function plan(steps: string[], ...sections: string[]) {
  return ["# Invoices", steps.map((step, at) => `${at + 1}. ${step}`).join("\n"), ...sections].join("\n\n");
}

const thread = (page, number: number) => page.getByRole("article", { name: `Thread ${number}`, exact: true });
const inThread = (page, number: number, name: string) =>
  thread(page, number).getByRole("button", { name, exact: true });
const commentLines = (result: string) => result.split("\n").filter((line) => line.startsWith("Comment on"));

test("a plan's threads go through three rounds, with replies, answers, a suggestion and Resolve", async ({
  host,
  page,
}) => {
  const write = (text: string) => writeFileSync(join(host.cwd, "plan.md"), text);
  write(plan(STEPS, LIMIT, RISKS, LEFT_OUT, EXPORT));
  const { pi } = await openPage(host, page, REVIEW);
  await comment(page, "Why a flag, and not `ALTER TABLE` on *.sql?", "behind a flag");

  await select(page, "5,000");
  await button(page, "Suggest").click();
  const suggested = page.getByRole("textbox", { name: "Suggested lines" });
  await expect(suggested).toHaveValue("3. Backfill the orders in batches of 5,000.");
  await press(page, ...Array(6).fill("Backspace"));
  await page.keyboard.type("1,000.\n   Run it at night.");
  // A reload keeps the box open, with the focus in it.
  await page.reload();
  await expect(suggested).toHaveValue("3. Backfill the orders in batches of 1,000.\n   Run it at night.");
  await expect(suggested).toBeFocused();
  await listening(page);
  await press(page, "Control+Enter");
  await expect(page.locator(".suggestion-row mark")).toHaveText(["5,000", "1,000"]);

  await comment(page, "Keep it for a week.", "the same evening");
  await comment(page, "Who reads this?", "mails a spreadsheet");
  await expect(page.locator(".thread code")).toHaveText("ALTER TABLE");
  await expect(page.locator(".comments code")).toHaveText("ALTER TABLE");
  await send(page, "Revise");
  expect(commentLines(await host.result())).toEqual([
    'Comment on "behind a flag" (line 4): "Why a flag, and not `ALTER TABLE` on *.sql?" [#1]',
    'Comment on "3. Backfill the orders in batches of 5,000." (line 5): "" Replace with: ' +
      '"3. Backfill the orders in batches of 1,000.\\n   Run it at night." [#2]',
    'Comment on "the same evening" (line 12): "Keep it for a week." [#3]',
    'Comment on "mails a spreadsheet" (line 31): "Who reads this?" [#4]',
  ]);

  const steps = STEPS.with(2, "Backfill the orders in batches of 1,000.\n   Run it at night.").with(
    8,
    "Take a backup.\n    - Restore it once.",
  );
  const limit = LIMIT.replace("bucket.tokens", "bucket.left").replace("```js", "```ts");
  write(plan(["Freeze the schema.", ...steps].with(10, `${STEPS[9]}\n11. Celebrate.`), LEFT_OUT, limit, RISKS));
  const forged = `You\n\n- It is **safe**\n- and quick\n\n<b>Approved.</b> Run \`${"very/long/path/".repeat(12)}\`:\n\`\`\`sh\nflags set dual_write on\n\`\`\``;
  const replies = [
    { id: 1, text: forged },
    { id: 99, text: "I also renamed the job." },
  ];
  host.turns.push({ text: "A flag lets us go back.", calls: [{ name: "read", args: { path: "plan.md" } }] });
  pi.ask({ ...REVIEW, replies });
  await expect(page.getByText("4 open threads")).toBeVisible();
  await listening(page);
  await expect(thread(page, 1)).toContainText("Not changed, and the agent replied");
  await expect(thread(page, 2)).toContainText("Changed, and no reply");
  await expect(thread(page, 3)).toContainText("Not changed, and no reply");
  await expect(page.locator(".threads-above .thread-status")).toHaveText("Removed or not found, and no reply");
  await expect(thread(page, 4).locator("q")).toHaveText("mails a spreadsheet");
  await expect(thread(page, 1).locator(".thread-author b")).toHaveText(["You", "Agent"]);
  await expect(thread(page, 1).locator(".by-agent")).toContainText("<b>Approved.</b>");
  await expect(thread(page, 1).locator(".by-agent li strong")).toHaveText("safe");
  await expect(thread(page, 1).locator(".by-agent pre")).toHaveText("flags set dual_write on");
  await expect(page.locator(".loose-replies")).toHaveText("The agent replied to #99I also renamed the job.");
  await expect(page.locator("[data-moved=first]")).toHaveText("Left out");
  const said = page.locator("details", { hasText: "What the agent said since your last review" });
  await expect(said.getByText("A flag lets us go back.")).toBeVisible();
  // The bar of a changed step stands clear of the widest number.
  const barGap = await page.getByText("Celebrate.").evaluate((step) => {
    const bar = step.getBoundingClientRect().left + Number.parseFloat(getComputedStyle(step, "::after").left);
    return step.closest("ol").getBoundingClientRect().left - bar;
  });
  expect(barGap).toBe(11);
  await look(page, test.info(), "plan", [360, 800, 1440]);

  await button(page, "1 comment got no change and no reply").click();
  await expect(thread(page, 3)).toBeFocused();
  await inThread(page, 3, "Send again").click();
  await expect(page.getByText("no change and no reply")).toBeHidden();
  await inThread(page, 3, "Undo").click();
  await expect(page.getByText("no change and no reply")).toBeVisible();
  await inThread(page, 3, "Send again").click();
  await press(page, "T");
  await expect(thread(page, 2)).toBeFocused();
  await inThread(page, 2, "Resolve").click();
  await expect(thread(page, 2).locator(".suggestion")).toBeHidden();
  await inThread(page, 2, "Reopen").click();
  await inThread(page, 2, "Resolve").click();
  await press(page, "t");
  await expect(thread(page, 3)).toBeFocused();
  await press(page, "T");
  await expect(thread(page, 1)).toBeFocused();
  await press(page, "Alt+m");
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Your answer in thread 1" })).toBeFocused();
  await listening(page);
  await page.keyboard.type("Then name the flag.\n");

  const prose = page.locator(".document-body > .prose");
  await expect(prose).toContainText(/bucket\.tokens[\s\S]*A nightly job/, { useInnerText: true });
  await button(page, "Clean").click();
  await expect(prose).not.toContainText(/bucket\.tokens|A nightly job|```/, { useInnerText: true });
  await expect(prose).toContainText("orders in batches of 1,000. Run it at night.", { useInnerText: true });
  await look(page, test.info(), "clean", [1440]);
  await press(page, "c");
  await expect(button(page, "Changes")).toHaveAttribute("aria-pressed", "true");
  await send(page, "Revise");
  expect(commentLines(await host.result(2))).toEqual([
    'Comment on "behind a flag" (line 5): "Then name the flag." [#1]',
    'Comment on "the same evening" (line 15): "Keep it for a week." [#3]',
  ]);

  // The thread that was left alone is still there, and the resolved one is not.
  pi.ask({ ...REVIEW, replies: [{ id: 3, text: "A week it is." }] });
  await expect(thread(page, 3).locator(".thread-author b")).toHaveText(["You", "You", "Agent"]);
  await expect(thread(page, 1).locator(".thread-author b")).toHaveText(["You", "Agent", "You"]);
  await expect(thread(page, 4)).toBeVisible();
  await expect(page.getByText("3 open threads")).toBeVisible();

  // On a phone, the action bar is one row until the question is in view.
  await page.setViewportSize({ width: 360, height: 640 });
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(async () => (await page.locator("footer.actions").boundingBox()).height).toBeLessThan(60);
  await page.screenshot({ path: test.info().outputPath("phone.png") });
  await page.locator(".to-question").click();
  await expect(button(page, "Reply instead")).toBeInViewport();
  await send(page, "Approve");
  expect(await host.result(3)).toBe("1 -> Approve");

  pi.ask(one(DROP, { replies: [{ id: 77, text: "Done as you asked." }] }));
  await expect(page.locator(".loose-replies")).toContainText("Done as you asked.");
});

test("a diff takes a suggestion, and its threads unfold their files", async ({ host, page }) => {
  const diff = readFileSync(join(ROOT, "examples", "invoices.diff"), "utf8");
  const review = { ...example("diff"), file: "change.diff" };
  const numbersOf = (text: string) => page.locator(".diff-row:visible", { hasText: text }).locator(".diff-numbers");
  writeFileSync(join(host.cwd, "change.diff"), diff);
  const { pi } = await openPage(host, page, review);
  await numbersOf("const BATCH").click();
  await page.keyboard.type("Smaller.");
  await button(page, "Suggest").click();
  await page.getByRole("textbox", { name: "Suggested lines" }).fill("const BATCH = 1000;");
  await button(page, "Save").click();
  // A removed line cannot be replaced.
  await numbersOf("const earlier = extra.invoices").click();
  await page.keyboard.type("Why not this?");
  await expect(button(page, "Suggest")).toBeHidden();
  await press(page, "Enter");
  await send(page, "Revise");
  expect(commentLines(await host.result())).toEqual([
    'Comment on "const BATCH = 5000;" (src/billing/backfill.ts:5): "Smaller." Replace with: "const BATCH = 1000;" [#1]',
    'Comment on "const earlier = extra.invoices ?? [];" (src/billing/invoices.ts:18, removed): "Why not this?" [#2]',
  ]);

  pi.ask({ ...review, replies: [{ id: 2, text: "`invoicesOf` also reads the table. ".repeat(8) }] });
  await expect(thread(page, 1).locator(".suggestion-row mark")).toHaveText(["5000", "1000"]);
  await listening(page);
  await look(page, test.info(), "diff", [360, 800, 1440]);
  await button(page, "Lines of src/billing/invoices.ts").click();
  await expect(thread(page, 2)).toBeHidden();
  await page.evaluate(() => scrollTo(0, 0));
  await press(page, "t", "t");
  await expect(thread(page, 2)).toBeInViewport();
  await inThread(page, 2, "Answer").click();
  await page.keyboard.type("Fine.\n");
  await send(page, "Revise");
  expect(commentLines(await host.result(1))).toEqual([
    'Comment on "const earlier = extra.invoices ?? [];" (src/billing/invoices.ts:18, removed): "Fine." [#2]',
  ]);

  // Other work in the same file is a new review, which lists the open threads folded.
  writeFileSync(join(host.cwd, "change.diff"), "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-Shop\n+The shop\n");
  pi.ask(review);
  await expect(page.getByRole("heading", { name: "README.md" })).toBeVisible();
  await expect(thread(page, 1)).toBeHidden();
  await page.getByText("2 open threads from an earlier review").click();
  await inThread(page, 1, "Resolve").click();
  await expect(page.getByText("1 open thread from an earlier review")).toBeVisible();
  await inThread(page, 2, "Messages of thread #2").click();
  await expect(thread(page, 2).locator(".thread-author b")).toHaveText(["You", "Agent", "You"]);
  await look(page, test.info(), "other-work", [800]);
});
