import { rows } from "../support/agents.ts";
// Nothing is lost or overruled between surfaces, or over a bad line.

import { call, gate } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { saved } from "../support/store.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  FEATURES,
  heading,
  listening,
  NOTES,
  one,
  openPage,
  press,
  radio,
  test,
  visit,
  WARPED,
} from "../support/test.ts";
import { KEY, openWizard } from "../support/tui.ts";
import { forwardPort } from "../support/tunnel.ts";

const answer = (page) => page.getByRole("textbox", { name: NOTES.question });
const offered = (page) => page.getByRole("textbox", { name: "What you wrote" });

async function openBoth(host, page, args) {
  const tui = await openWizard(host, args);
  const tunnel = await forwardPort(host, await tui.link());
  await visit(page, tunnel.link);
  return { tui, tunnel };
}

async function cut(tunnel, ...pages) {
  tunnel.cut();
  for (const page of pages) await expect(page.getByRole("alert")).toContainText("cannot be reached");
}

for (const stall of ["held bytes", "a suspended Pi", "bytes held after the ticket"]) {
  test(`a send stalled by ${stall} never arrives once the page has given up`, async ({ host, page }) => {
    test.skip(stall === "a suspended Pi" && process.platform === "win32", "Windows has no SIGSTOP.");
    const { tui, tunnel } = await openBoth(host, page, one(DROP));
    await radio(page, "Yes").check();
    await tui.sees("● Yes");
    if (stall === "a suspended Pi") tui.kill("SIGSTOP");
    else tunnel.hold(stall === "held bytes" ? undefined : '"type":"ticket"');
    await button(page, "Send").click();
    await expect(button(page, "Send")).toHaveAttribute("aria-busy", "true");
    await radio(page, "No").click();
    await expect(radio(page, "Yes")).toBeChecked();
    await expect(page.getByRole("status")).toContainText(stall.includes("ticket") ? "may or may not" : "Not sent");
    await radio(page, "No").check();
    if (stall === "a suspended Pi") tui.kill("SIGCONT");
    else tunnel.mend();
    await tui.sees("● No");
    await expect(page.getByRole("status")).not.toContainText("may or may not");
    await button(page, "Send").click();
    expect(await host.result()).toBe("1 -> no");
  });
}

test("a choice made offline loses to a newer one, and the page says why", async ({ host, page }) => {
  const { tui, tunnel } = await openBoth(host, page, one(DROP));
  await cut(tunnel, page);
  await radio(page, "Yes").check();
  await button(page, "Send").click();
  await button(page, "Keys").click();
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await press(page, "Escape");
  tui.type("2", KEY.alt("c"), "not yet");
  await tui.sees("not yet");
  tunnel.mend();
  await expect(page.getByRole("status")).toContainText("Your answer to question 1 was changed elsewhere first");
  await button(page, "Send").click();
  expect(await host.result()).toBe('1 -> no (note: "not yet")');
});

test("a closed tab's offline text goes to Unsent, and is not put over a newer answer", async ({
  host,
  page,
  context,
}) => {
  const { tui, tunnel } = await openBoth(host, page, one(NOTES));
  const place = await answer(page).boundingBox();
  await cut(tunnel, page);
  await answer(page).fill("Use");
  expect(await answer(page).boundingBox()).toEqual(place);
  await page.close();
  tui.type("a long answer");
  await tui.sees("a long answer");
  tunnel.mend();
  const reopened = await context.newPage();
  await visit(reopened, tunnel.link);
  await expect(offered(reopened)).toHaveValue("Use");
  await press(reopened, "Enter");
  expect(await host.result()).toBe('1 -> "a long answer"');
});

test("two offline tabs edit different questions and close, and both edits arrive", async ({ host, page, context }) => {
  const { tunnel } = await openBoth(host, page, { questions: [DATABASE, NOTES] });
  const second = await context.newPage();
  await visit(second, tunnel.link);
  await cut(tunnel, page, second);
  await press(page, "2", "Enter");
  await second.getByRole("button", { name: "2 Anything" }).click();
  await answer(second).fill("soon");
  await Promise.all([page.close(), second.close()]);
  tunnel.mend();
  const third = await context.newPage();
  await visit(third, tunnel.link);
  await press(third, "Enter", "Enter", "Enter");
  expect(await host.result()).toBe('1 -> Postgres\n2 -> "soon"');
});

test("two asks that time out in a row each keep their text, and the model gets none of it", async ({ host, page }) => {
  const timed = one(NOTES, { timeout: 3_600_000 });
  const pi = startRpc(host, WARPED);
  host.turns.push({ calls: [...call(timed).calls, ...call(one({ question: "Next?" }, { timeout: 3_600_000 })).calls] });
  pi.prompt();
  await visit(page, await pi.link());
  await page.keyboard.type("half a thou");
  await saved(host, "a thou");
  await host.warp(3_600_000);
  await rows(page).getByText("Next?").click();
  await page.getByRole("textbox", { name: "Next?" }).click();
  await page.keyboard.type("zzz");
  await saved(host, "zzz");
  await host.warp(3_600_000);
  await pi.idle();
  await page.reload();
  for (const [name, text] of Object.entries({ "Anything else?": "half a thou", "Next?": "zzz" })) {
    await rows(page).getByText(name).click();
    await expect(page.getByText("Pi went on without an answer.")).toBeVisible();
    await expect(page.getByRole("textbox", { name })).toHaveValue(text);
  }
  expect(JSON.stringify(host.requests)).not.toMatch(/half a thou|zzz/);
});

test("Reply instead asks about an option: the answers wait, and the reply is in view on both surfaces", async ({
  host,
  page,
}) => {
  const args = {
    questions: [
      { ...DATABASE, options: [...DATABASE.options, "MySQL"] },
      FEATURES,
      { question: "Which host?", options: ["Fly", "Render"] },
      DROP,
      NOTES,
    ],
  };
  const { tui } = await openBoth(host, page, args);
  const answer = gate();
  host.turns.push({
    text: "Render is a **managed** host.",
    ...call(args),
    wait: answer.opened,
  });
  await press(page, "2", "Enter", "1", "Enter", "2");
  await button(page, "Reply instead").click();
  await page.keyboard.type("What is Render?\n");
  await expect(heading(page, "Reply sent")).toBeVisible();
  await expect(offered(page)).toHaveValue(/Postgres[\s\S]*Auth[\s\S]*Render/);
  expect(await host.result()).toContain(
    'question 3, "Which host?", at the option "Render". Their answers so far are kept',
  );
  answer.open();
  await expect(page.getByText("Render is a managed host.")).toBeVisible();
  await expect(page.getByText("Restored: 3 answers (1 to confirm).")).toBeVisible();
  await tui.sees(/Question 3\/5[\s\S]*The agent replied:\s+Render is a managed host\.\s+Which host\?[\s\S]*● Render/);
  await listening(page);
  await press(page, "Enter", "2", "Enter", "x", "Enter", "Enter");
  expect(await host.result(1)).toBe('1 -> Postgres\n2 -> ["Auth"]\n3 -> Render\n4 -> no\n5 -> "x"');
});

test("the same labels about something else are each seen again, and can be cleared", async ({ host, page }) => {
  const questions = [DATABASE, FEATURES];
  const { pi } = await openPage(host, page, { questions, context: "Staging" });
  await press(page, "2", "Enter", "1", "Enter");
  await saved(host, '"step":2');
  await pi.request({ type: "abort" });
  await pi.idle();
  pi.ask({ questions, context: "Production" });
  await expect(radio(page, "Postgres")).toBeChecked();
  await listening(page);
  await button(page, "Clear them").click();
  await expect(radio(page, "Postgres")).not.toBeChecked();
  await expect(offered(page)).toHaveValue("Which database? Postgres\nWhich features? Auth");
});
