// Another extension opens a dialog in the middle of an ask.
import { ROOT } from "../scripts/setup.mjs";
import { fixture } from "./support/host.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { DROP, expect, NOTES, one, test } from "./support/test.ts";
import { askInTui, KEY, moveOffFirstRow, openWizard } from "./support/tui.ts";

const WITH_INTRUDER = { extensions: [ROOT, fixture("intruder")] };

async function intrude(tui) {
  tui.type("\x11");
  await tui.sees("Update the plugins?");
}

test("the wizard comes back with its drafts", async ({ host }) => {
  const tui = await openWizard(host, one(NOTES), WITH_INTRUDER);
  tui.type("half a");
  await intrude(tui);
  tui.type(KEY.enter);
  await tui.lacks("Update the plugins?");
  await tui.listening();
  tui.type(" thought", KEY.enter);
  expect(await host.result()).toBe('1 -> "half a thought"');
  expect(host.probed("intruder")).toEqual(["Later"]);
  await tui.sees("Understood.");
  tui.type("typing works");
  await tui.sees("typing works");
});

test("an answer from the page leaves the other dialog open", async ({ host }) => {
  const tui = await openWizard(host, one(DROP), WITH_INTRUDER);
  const page = await joinSocket(await tui.link());
  await intrude(tui);
  await page.answer((await page.next("ask")).ask.id, choice({ selected: [1] }));
  await tui.sees(/Understood\.[\s\S]*Update the plugins\?/);
  tui.type(KEY.down, KEY.enter);
  await expect.poll(() => host.probed("intruder")).toEqual(["Now"]);
  tui.type("typing works");
  await tui.sees("typing works");
});

test("stock dialogs come back too", async ({ host }) => {
  const tui = askInTui(host, { questions: [DROP, NOTES] }, { ...WITH_INTRUDER, settings: { terminal: "dialogs" } });
  await moveOffFirstRow(tui);
  tui.type(KEY.up);
  await intrude(tui);
  tui.type(KEY.enter);
  await tui.lacks("Update the plugins?");
  await moveOffFirstRow(tui);
  tui.type(KEY.down, KEY.enter);
  await tui.sees(NOTES.question);
  await tui.sees("enter next");
  tui.type("half a");
  await intrude(tui);
  tui.type(KEY.enter);
  await tui.lacks("Update the plugins?");
  await tui.sees("│ half a");
  tui.type(" thought", KEY.enter);
  await moveOffFirstRow(tui);
  tui.type(KEY.enter);
  expect(await host.result()).toBe('1 -> no\n2 -> "half a thought"');
});
