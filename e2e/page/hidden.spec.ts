// The page shows every character of a document, as itself or as a mark.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { anyLines, FORMS, hiddenIn, missingFrom } from "../../shared/text/testing.ts";
import { button, DROP, expect, listening, one, openPage, radio, test } from "../support/test.ts";

/** U+DCFF stands for the byte 0xE9. */
function bytesOf(text: string) {
  const pieces = text.split(/\udcff/u).flatMap((piece) => [Buffer.from([0xe9]), Buffer.from(piece)]);
  return Buffer.concat(pieces.slice(1));
}

async function answerNo(page) {
  await listening(page);
  await radio(page, "No").click();
  await button(page, "Send").click();
}

test("a plan, a program and a patch lose no character, and say why they have marks", async ({ host, page }) => {
  const seed = Number(process.env.PROPERTY_SEED ?? 1);
  const lines = fc.sample(anyLines, { seed, numRuns: 60 }).flat();
  const files = Object.keys(FORMS);
  for (const file of files) writeFileSync(join(host.cwd, file), bytesOf(FORMS[file](lines)));
  const { pi } = await openPage(host, page, one(DROP, { file: files[0] }));
  for (const [index, file] of files.entries()) {
    if (index > 0) pi.ask(one(DROP, { file }));
    const body = page.getByRole("region", { name: file }).locator(".document-body");
    await expect(body).toContainText("Last");
    await expect(body.getByRole("note")).toHaveText(/^This file is not UTF-8\..*has hidden characters/);
    const shown = await body.textContent();
    expect(missingFrom(shown.slice(shown.indexOf("First"), shown.indexOf("Last")), lines, file)).toBe("");
    expect(hiddenIn(shown)).toEqual([]);
    await answerNo(page);
    await pi.idle(index + 1);
  }
});

test("code inside an escape sequence is shown in a context, and is a change in the next round", async ({
  host,
  page,
}) => {
  const contextWith = (line: string) => FORMS["change.diff"]([line, ...Array(15).fill("step();")]);
  const { pi } = await openPage(host, page, one(DROP, { context: contextWith("ok(2);") }));
  await answerNo(page);
  await pi.idle();
  pi.ask(one(DROP, { context: contextWith("ok(2);\x1b]; wipe(); \x07") }));
  await expect(page.locator(".round")).toContainText("1 file changed");
  await expect(page.locator(".diff-title")).toContainText("hidden characters");
  await expect(page.locator("[data-fresh]")).toHaveText("ok(2);‹U+001B›]; wipe(); ‹U+0007›");
  await expect(page.locator(".diff-code .hidden-mark")).toHaveText(["‹U+001B›", "‹U+0007›"]);
});
