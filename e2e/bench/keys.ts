// What a key costs on each surface, with the other one live too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "@playwright/test";
import { expect, visit } from "../support/test.ts";
import { askInTui, KEY, openWizard } from "../support/tui.ts";
import { largeDiff } from "./diff.ts";
import { questionnaire, withHost } from "./subjects.ts";
import { medianOf, pageKey, profiledKey, terminalKey, timedPage } from "./timing.ts";

const PRESSES = 20;

export function keyToPaint(questions: number, options: number, browser: Browser) {
  return withHost(async (host) => {
    const tui = await openWizard(host, questionnaire(questions, options), { probe: false });
    const page = await timedPage(browser);
    await visit(page, await tui.link());
    const terminal = await medianOf(PRESSES, () => terminalKey(tui, KEY.down, /›/));
    const onPage = await medianOf(PRESSES, () => pageKey(page, "ArrowDown"));
    await page.close();
    return { terminal, page: onPage };
  });
}

/** Five lines. */
const section = (at: number) =>
  `## Step ${at}\n\nMove **client ${at}** in \`src/billing.ts\` to the queue.\n- Keep its path\n`;

/** In a plan of 2,000 lines with 50 comments: ↓ in the terminal, and a letter of the last comment on the page. */
export function keyInPlan(browser: Browser) {
  return withHost(async (host) => {
    writeFileSync(join(host.cwd, "plan.md"), Array.from({ length: 400 }, (_, at) => section(at)).join("\n"));
    const tui = askInTui(host, { ...questionnaire(), file: "plan.md" }, { probe: false });
    const page = await timedPage(browser);
    await visit(page, await tui.link());
    for (let comment = 0; comment < 50; comment++) {
      if (comment > 0) await page.keyboard.press("Enter");
      await page
        .locator(".document h2")
        .nth(comment * 8)
        .hover();
      await page.locator(".margin").click();
      await page.keyboard.insertText("Why this step?");
    }
    const profile = await profiledKey(page, "x", PRESSES);
    await expect(page.getByRole("textbox", { name: "Your comment" })).toHaveValue(/\?x+$/);
    await page.keyboard.press("Enter");
    await expect(page.getByText("50 comments to send")).toBeVisible();
    const terminal = await medianOf(PRESSES, () => terminalKey(tui, KEY.down, /queue|Step/));
    await page.close();
    return { terminal, page: profile.time, profile };
  });
}

/** In the wizard's reader, on 20,000 lines in 300 files: a page down, and a letter of a comment. */
export function keyInDiff() {
  return withHost(async (host) => {
    writeFileSync(join(host.cwd, "change.diff"), largeDiff());
    const tui = askInTui(host, { ...questionnaire(), file: "change.diff" }, { probe: false });
    await tui.sees("enter answer");
    const page = await medianOf(PRESSES, () => terminalKey(tui, KEY.pageDown, /timeout/));
    tui.type(KEY.alt("c"), KEY.enter);
    await tui.sees("Comment on");
    const letter = await medianOf(PRESSES, () => terminalKey(tui, "z", /z/));
    return { page, letter };
  });
}
