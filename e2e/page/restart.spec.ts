// An ask is the same ask after its agent has been killed, and nothing typed meanwhile is lost.
import { textOf } from "../../scripts/scripted-model.ts";
import { call } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { saved, storedText } from "../support/store.ts";
import {
  button,
  DROP,
  example,
  expect,
  heading,
  listening,
  NOTES,
  one,
  openPage,
  press,
  test,
  visit,
} from "../support/test.ts";
import { KEY, openWizard, startTui } from "../support/tui.ts";
import { forwardPort } from "../support/tunnel.ts";

const answer = (page) => page.getByRole("textbox", { name: NOTES.question });
const unsent = (page) => page.locator("main, footer").getByRole("list", { name: "Unsent" });
const RESUME = { args: ["-c"] };

test("a sentence survives each signal and a reload, and its ask keeps the screen beside another's", async ({
  host,
  page,
}) => {
  test.skip(process.platform === "win32", "Windows has no such signals.");
  test.slow();
  let tui = await openWizard(host, one(NOTES));
  await visit(page, await tui.link());
  const other = startRpc(host, { project: "blog" });
  other.askAs(one(DROP));
  await expect(page.getByRole("navigation", { name: "Waiting" })).toContainText(DROP.question);
  let sentence = "";
  for (const signal of ["SIGKILL", "SIGTERM", "SIGHUP"]) {
    await answer(page).click();
    await page.keyboard.type(`before ${signal}, `);
    tui.kill(signal);
    await tui.exited;
    await expect(page.getByRole("alert")).toContainText("This agent has gone");
    await page.keyboard.type("after it. ");
    sentence += `before ${signal}, after it. `;
    if (signal === "SIGTERM") await page.reload();
    await expect(answer(page)).toHaveValue(sentence);
    tui = startTui(host, RESUME);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await tui.sees(`${signal}, after it.`);
    await expect(answer(page)).toHaveValue(sentence);
  }
  await button(page, "Send").click();
  await tui.sees("Understood.");
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain(`1 -> "${sentence}"`);
});

test("text from a tab that closed offline is delivered by another, and Unsent survives a reload", async ({
  host,
  page,
  context,
}, info) => {
  const tui = await openWizard(host, { questions: [NOTES, { question: "Who else?" }] }, { cols: 60, rows: 24 });
  const tunnel = await forwardPort(host, await tui.link());
  const closing = await context.newPage();
  for (const tab of [page, closing]) await visit(tab, tunnel.link);
  tunnel.cut();
  await expect(closing.getByRole("alert")).toBeVisible();
  await closing.keyboard.type("from the train\nKim and Sam");
  await closing.close();
  tui.type("from the desk");
  await saved(host, "from the desk");
  tunnel.mend();

  await saved(host, "Kim and Sam");
  await page.reload();
  await expect(unsent(page)).toContainText("Your answer to question 1 was changed elsewhere first");
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1280, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 720 });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: info.outputPath(`unsent-${width}.png`) });
  }
  await tui.sees(/elsewhere first:\s+“from\s+the\s+train”\s+Alt\+U\s+opens\s+Unsent/);
  tui.type(KEY.alt("u"));
  await tui.sees(/\[Use\] +Copy +Discard\s+from the train/);
  tui.type(KEY.enter);
  await expect(unsent(page)).toHaveCount(0);
  await listening(page);
  await page.getByRole("button", { name: /^1 Anything/ }).click();
  await expect(answer(page)).toHaveValue("from the desk\nfrom the train");

  await button(page, "Cancel").click();
  await button(page, "Yes, cancel").click();
  await page.reload();
  await expect(unsent(page).getByRole("listitem")).toHaveCount(2);
  await page.screenshot({ path: info.outputPath("cancelled.png") });
  tunnel.cut();
  await expect(button(page, "Discard").first()).toBeDisabled();
  tunnel.mend();
  await button(page, "Discard").first().click();
  await expect.poll(() => storedText(host)).not.toContain("Kim and Sam");
  tui.kill("SIGKILL");
  await tui.exited;
  await button(page, "Clear").click();
  await button(page, "Delete").click();
  await expect(heading(page, "No question right now")).toBeVisible();
  expect(storedText(host)).not.toContain("from the");
});

test("a long address in Unsent leaves its buttons on a narrow screen", async ({ host, page }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  await openPage(host, page, one(NOTES));
  await answer(page).fill(`https://example.invalid/${"long/".repeat(12)}address`);
  await button(page, "Cancel").click();
  await button(page, "Yes, cancel").click();
  for (const name of ["Copy", "Discard", "Clear"]) await expect(button(page, name)).toBeInViewport({ ratio: 1 });
});

test("a link to one agent sees nothing that another has stored", async ({ host, page }) => {
  const blog = startRpc(host, { project: "blog" });
  blog.askAs(one({ question: "The blog's name?" }));
  await blog.answer("crux");
  await blog.idle();
  const { link } = await openPage(host, page, one(DROP));
  const heard = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => heard.push(payload)));
  await page.reload();
  await listening(page);
  expect(heard.join()).not.toContain("crux");
  await page.goto(linkToAll(host, link));
  await expect.poll(() => heard.join()).toContain("crux");
});

test("after Reply instead on the tenth row of a list, the reply and the row are in view", async ({
  host,
  page,
}, info) => {
  const args = { questions: example("triage").questions.slice(0, 12) };
  await page.setViewportSize({ width: 900, height: 600 });
  const tui = await openWizard(host, args, { cols: 80, rows: 24 });
  host.turns.push({ text: "That one is only a matter of style.", ...call(args) });
  await visit(page, await tui.link());
  await press(page, ..."123123123");
  await button(page, "Reply instead").click();
  await page.keyboard.type("Does this one matter?\n");
  await expect(page.getByText("Restored: 9 answers.")).toBeVisible();
  await page.screenshot({ path: info.outputPath("reply.png") });
  await expect(page.getByText("only a matter of style")).toBeInViewport();
  await expect(page.locator(".item").nth(9)).toBeInViewport();
  await tui.sees(/The agent replied:\s+That one is only a matter of style[\s\S]*›/);
});
