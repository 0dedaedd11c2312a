// An idle Pi and another extension's dialog, on the page.

import { textOf } from "../../scripts/scripted-model.ts";
import { ROOT } from "../../scripts/setup.mjs";
import { earlierRows, idleRows, openLink, waitingList } from "../support/agents.ts";
import { fixture } from "../support/host.ts";
import { look } from "../support/look.ts";
import { commentOn } from "../support/review-command.ts";
import { startRpc } from "../support/rpc.ts";
import { button, expect, heading, listening, radio, test } from "../support/test.ts";

const MESSAGE = "I fixed the parser:\n\n- `parse()` keeps comments\n- Tests pass\n\nShould I fix the lexer too?";

test("an idle Pi takes a reply, shows its next message, keeps a cut-off reply and goes with its process", async ({
  host,
  page,
}, info) => {
  await page.goto(await openLink(host));
  await expect(heading(page, "No question right now")).toBeVisible();
  host.turns.push({ text: MESSAGE }, { text: "All of them." }, { text: "The lexer is fixed." });
  const pi = startRpc(host, { project: "shop" });
  pi.prompt("Fix the parser.");
  await expect(idleRows(page)).toHaveText([/Should I fix the lexer too\?.*Idle/]);
  await expect(waitingList(page)).toContainText("Waiting 0");
  await expect(heading(page, "No question right now")).toBeVisible();
  await idleRows(page).getByRole("button").click();
  await listening(page);
  await look(page, info, "idle");
  await page.setViewportSize({ width: 1280, height: 720 });
  await button(page, "Send").click();
  await expect(page.getByText("Type a reply first.")).toBeVisible();
  await commentOn(page, "Tests pass", "Which ones?");
  await button(page, "Send").click();
  await expect(page.getByRole("main")).toContainText("All of them.");
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain('"Which ones?"');
  await listening(page);
  await page.getByRole("main").getByRole("textbox").fill("Yes, please.");
  await button(page, "Send").click();
  await expect(page.getByRole("main")).toContainText("The lexer is fixed.");
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain('Reply: "Yes, please."');
  await expect(earlierRows(page)).toHaveText([/All of them\.Yes, please\./, /Should I fix the lexer too\?.*1 comment/]);

  await page.getByRole("main").getByRole("textbox").fill("And the printer");
  pi.prompt();
  await expect(heading(page, "Pi has gone on")).toBeVisible();
  await expect(page.getByRole("main").getByLabel("What you wrote")).toHaveValue("And the printer");
  await expect(earlierRows(page).first()).toHaveText(/The lexer is fixed\.Pi has gone onUnsent text/);
  await look(page, info, "gone-on", [1280]);
  await expect(idleRows(page)).toHaveText([/Understood\..*Idle/]);
  pi.child.kill("SIGKILL");
  await expect(idleRows(page)).toHaveCount(0);
});

test("another extension's dialog is shown as it is, and offers only what it can take", async ({ host, page }, info) => {
  await page.goto(await openLink(host));
  const pi = startRpc(host, { extensions: [ROOT, fixture("caller")], settings: { permissions: "answer" } });
  const title = "⚠️ Dangerous command:\n\n  rm -rf *_old* \u202e`pwd`\n\nAllow?";
  pi.prompt(`/dialog ${JSON.stringify(["select", title, ["Yes", "No"]])}`);
  await listening(page);
  await expect(page.getByRole("main")).toContainText("rm -rf *_old* ‹U+202E›`pwd`");
  await expect(page.getByRole("radio")).toHaveCount(2);
  for (const name of ["Skip", "You decide", "Reply instead", "Add a note"])
    await expect(button(page, name)).toHaveCount(0);
  await look(page, info, "dialog");
  await radio(page, "Yes").click();
  await pi.answer("No");
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  expect(host.probed("dialog")).toEqual(["No"]);

  await page.setViewportSize({ width: 1280, height: 720 });
  pi.prompt(`/dialog ${JSON.stringify(["select", "Deploy where?", ["Staging", "Production"]])}`);
  await radio(page, "Staging").click();
  await button(page, "Send").click();
  await expect(earlierRows(page).first()).toHaveText(/Deploy where\?Staging$/);
});
