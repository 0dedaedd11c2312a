// Claude Code's ExitPlanMode, in the tab and in its own dialog at once.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { earlierRows } from "../support/agents.ts";
import {
  holdDecisions,
  keptText,
  modelGot,
  planFileIn,
  presentPlan,
  setUpClaude,
  startClaude,
} from "../support/claude.ts";
import { call } from "../support/host.ts";
import { saved, storeFolder } from "../support/store.ts";
import { button, expect, heading, listening, radio, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const PLAN = "# Move invoices\n\n- Add the table.\n- Backfill it.\n- Drop the old column the same evening.\n";
const REVISED = PLAN.replace("the same evening", "a week later");
const ENTER = call({}, "EnterPlanMode");

async function reviewing(page, text: string) {
  await expect(heading(page, "Go ahead with this plan?")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: text, visible: true }).first()).toBeVisible();
  await listening(page);
}

async function comment(page, passage: string, text: string) {
  await page
    .getByRole("main")
    .getByRole("listitem")
    .filter({ hasText: passage })
    .first()
    .hover({ position: { x: 30, y: 8 } });
  await page.locator(".margin").click();
  await page.keyboard.insertText(text);
  await button(page, "Save").click();
}

async function send(page, choice: string) {
  await radio(page, choice).click();
  await button(page, "Send").click();
}

test("comments reach the model with a revision and with an approval, and the mode is the one that was picked", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  await page.setViewportSize({ width: 1440, height: 800 });
  await page.goto(link);
  const [write, present] = presentPlan(REVISED);
  const explain = (request) => ({ ...write(request), text: "#1: A week it is.\n\nLet me edit the plan." });
  const turns = [ENTER, ...presentPlan(PLAN), explain, { ...present, text: "I have updated it." }];
  const claude = await startClaude(host, client, turns, { args: ["--permission-mode", "acceptEdits"] });
  await reviewing(page, "the same evening");
  await comment(page, "Drop the old column", "Keep it for a week.");
  await page.screenshot({ path: info.outputPath("plan.png") });
  await send(page, "No, keep planning");
  expect(await claude.result(2)).toMatch(
    /^The user did not approve the plan\. Stay in plan mode\.\nComment on ".*the same evening.*" \(line 5\): "Keep it for a week\." \[#1\]\nTo answer a comment, start a paragraph/,
  );

  await reviewing(page, "a week later");
  await expect(page.getByText("1 change since your last review")).toBeVisible();
  await expect(page.locator(".thread.sent")).toContainText(/Keep it for a week\..*Agent.*A week it is\./);
  await expect(page.locator("details", { hasText: "What the agent said since" })).toContainText(
    /A week it is\.\s*Let me edit the plan\.\s*I have updated it\./,
  );
  await comment(page, "Drop the old column", "Tell support first.");
  await page.screenshot({ path: info.outputPath("round.png") });
  await send(page, "Yes, manually approve edits");
  expect(await claude.result(4)).toContain("approved your plan");
  expect(await claude.result(4)).not.toContain("edited by user");
  expect(JSON.stringify(claude.requests.at(-1).messages)).toMatch(
    /approved the plan with this feedback.*line 5.*Tell support first/,
  );
  await claude.sees("Understood.");
  await claude.sees("manual mode on");

  await claude.prompt("Plan more.", ENTER, call({}, "ExitPlanMode"));
  await reviewing(page, "a week later");
  // As when the user edits the plan from Claude's dialog.
  const file = planFileIn(claude.requests.at(-1));
  writeFileSync(file, `${REVISED}- Refunds.\n`);
  await send(page, "Yes, auto-accept edits");
  await reviewing(page, "Refunds.");
  expect(claude.results()).toHaveLength(6);
  await comment(page, "Add the table", "A line of a long log. ".repeat(550));
  await comment(page, "Refunds", "Not yet.");
  await send(page, "Yes, auto-accept edits");
  expect(await claude.result(6)).toContain("- Refunds.");
  expect(JSON.stringify(claude.requests.at(-1).messages)).toMatch(
    /Preview.{0,80}holds 2 comments.{0,40}read the whole saved file/,
  );
  await claude.sees("accept edits on");
  await expect(
    earlierRows(page).filter({ hasText: /^my-project.*Move invoices: Go ahead.*comments?\s*Round \d/ }),
  ).toHaveCount(3);
});

test("feedback or an approval in the terminal closes the plan in the tab, and Skip approves nothing", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, presentPlan(PLAN), { args: ["--permission-mode", "plan"] });
  await reviewing(page, "the same evening");
  await expect(button(page, "You decide")).toHaveCount(0);
  await comment(page, "Drop the old column", "Never sent.");
  await saved(host, "Never sent.");
  claude.type("3");
  await claude.sees("❯ 3.");
  claude.type("Shorter");
  await claude.sees("Shorter");
  claude.type(KEY.enter);
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  await expect(modelGot(page)).toHaveText("Not approved. Your replyShorter");
  await expect(keptText(page)).toHaveValue(/Never sent./);

  await claude.sees("Understood.");
  await claude.prompt("Again.", call({}, "ExitPlanMode"), call({ piAskWebFeedback: "Invented" }, "ExitPlanMode"));
  await reviewing(page, "the same evening");
  await button(page, "Skip").click();
  expect(await claude.result(2)).toContain("The user skipped the plan, so it is not approved.");

  await reviewing(page, "the same evening");
  await claude.sees("Would you like to proceed?");
  claude.type("2");
  await expect(modelGot(page)).toHaveText("Your answerYes");
  expect(await claude.result(3)).toContain("approved your plan");
  expect(JSON.stringify(claude.requests)).not.toContain("context: Invented");
  expect(JSON.stringify(claude.requests)).not.toContain("Never sent.");
});

test("a send that loses to the terminal is corrected for good, and its comments stay unsent", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  const release = holdDecisions(client);
  await page.setViewportSize({ width: 1440, height: 800 });
  await page.goto(link);
  const claude = await startClaude(host, client, presentPlan(PLAN), { args: ["--permission-mode", "plan"] });

  async function lose(choice: string, text: string, key: string, ending: string) {
    await reviewing(page, "the same evening");
    await comment(page, "Drop the old column", text);
    await send(page, choice);
    await expect(heading(page, "Sent")).toBeVisible();
    claude.type(key);
    await expect(heading(page, ending)).toBeVisible();
    await expect(page.getByRole("main")).toContainText("came too late");
    await expect(keptText(page).last()).toHaveValue(new RegExp(text));
  }

  await lose("No, keep planning", "Lost one.", "2", "Answered in the terminal");
  await release();
  await page.reload();
  await expect(page.getByRole("main")).toContainText(/Answered in the terminal.*came too late/);
  await expect(modelGot(page)).toHaveText("Your answerYes");
  await page.screenshot({ path: info.outputPath("too-late.png") });

  await claude.sees("Understood.");
  await claude.prompt("Again.", ENTER, call({}, "ExitPlanMode"));
  await lose("Yes, auto-accept edits", "Lost two.", "2", "Answered in the terminal");
  await release();
  expect(await claude.result(3)).toContain("approved your plan");
  await claude.sees("manual mode on");

  await claude.prompt("Once more.", ENTER, call({}, "ExitPlanMode"));
  await lose("Yes, auto-accept edits", "Lost three.", KEY.esc, "These questions have ended");
  expect(JSON.stringify(claude.requests)).not.toMatch(/Lost (one|two|three)/);
});

test("a send that loses to the terminal is corrected also when it could not be saved", async ({ host, page }) => {
  const { client, link } = await setUpClaude(host);
  holdDecisions(client);
  await page.goto(link);
  const claude = await startClaude(host, client, presentPlan(PLAN), { args: ["--permission-mode", "plan"] });
  await reviewing(page, "the same evening");
  await comment(page, "Drop the old column", "Keep it.");
  await saved(host, "Keep it.");
  // As on a full disk, the ask can now be deleted but not written.
  const id = readdirSync(storeFolder(host)).find((name) => name !== "swept");
  mkdirSync(join(storeFolder(host), id, "ask.json.tmp"));
  await send(page, "No, keep planning");
  await expect(heading(page, "Sent")).toBeVisible();
  claude.type("2");
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  await expect(keptText(page).last()).toHaveValue(/Keep it\./);
});
