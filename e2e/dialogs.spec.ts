// Stock dialogs, in RPC mode and in the TUI.

import { startRpc } from "./support/rpc.ts";
import { saved } from "./support/store.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  FEATURES,
  FOUR,
  heading,
  NOTES,
  one,
  openPage,
  radio,
  test,
  visit,
} from "./support/test.ts";
import { askInTui, KEY, moveOffFirstRow } from "./support/tui.ts";

test("RPC: all four types, Other, going back and the review", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask(FOUR);
  await pi.answer("Other", null, "SQLite", "Back", "Postgres");
  await pi.answer("Auth", "Export", "Other", "SSO", "Done", "Add a note", "staging", "Yes", "first");
  await pi.answer("4. Anything else?");
  const input = await pi.dialog();
  expect(input.title).toContain("first");
  input.reply("");
  await pi.answer("1. Which database?", "Other", "DuckDB", "Send");
  expect(await host.result()).toBe(
    '1 -> (custom) "DuckDB"\n2 -> ["Auth","Export"] (custom) "SSO"\n3 -> yes (note: "staging")\n4 -> "first"',
  );
});

test("RPC: a single choice takes one dialog, and equal labels are told apart", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask(one({ question: "Which?", options: ["Skip", { label: "Skip", value: "second" }] }));
  await pi.answer("Skip (option 2)");
  expect(await host.result()).toBe("1 -> Skip (option 2)");
  expect(pi.dialogs()).toHaveLength(1);
});

test("RPC: neither the first row nor a reply that names no option is an answer", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask({ questions: [DROP, NOTES] });
  for (const reply of [(rows) => rows[0], () => "yes please", () => 1, () => ["Yes"], () => null]) {
    const dialog = await pi.dialog();
    expect(dialog.title).toContain(DROP.question);
    dialog.reply(reply(dialog.options));
  }
  await pi.answer("No");
  (await pi.dialog()).reply({ text: "x" });
  await pi.answer("", "Skip");
  const review = await pi.dialog();
  review.reply(review.options[0]);
  await pi.answer("Send");
  expect(await host.result()).toBe("1 -> no\n2 -> (skipped)");
});

test("RPC: cancelling with drafts asks first, and dismissing that cancels", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask(one(FEATURES));
  await pi.answer("Auth", null, "Keep answering", "Cancel", null);
  expect(await host.result()).toBe("Cancelled by the user. Nothing was approved.");
});

test("RPC: dialogs reread what the page has answered, and close its ask when they send", async ({ host, page }) => {
  const { pi } = await openPage(host, page, { questions: [DATABASE, DROP] });
  await button(page, "Add a note").click();
  await page.getByRole("textbox").fill("from the page");
  await page.getByRole("button", { name: "2 Drop" }).click();
  await radio(page, "No").check();
  await button(page, "Next").click();
  await saved(host, '"answered"');
  expect(pi.dialogs()).toHaveLength(1);
  await pi.answer("SQLite", "Send");
  expect(await host.result()).toBe('1 -> SQLite (note: "from the page")\n2 -> no');
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
});

async function pick(tui, title: string, downs: number) {
  await tui.sees(title);
  await moveOffFirstRow(tui);
  tui.type(KEY.down.repeat(downs - 1), KEY.enter);
}

const DIALOGS = { settings: { terminal: "dialogs" } };

test("TUI: all four types, with a prefill and a multi-line paste", async ({ host }) => {
  const tui = askInTui(
    host,
    { questions: [DATABASE, FEATURES, DROP, { ...NOTES, default: "Dear " }], timeout: 600_000 },
    DIALOGS,
  );
  await tui.sees(await tui.link());
  await tui.sees(/\d+:\d\d left/);
  await pick(tui, "(1/4)", 3);
  await tui.sees("Other: type");
  tui.type("Duck", KEY.esc);
  await pick(tui, "Other… — Duck", 1);
  await pick(tui, "(2/4)", 2);
  await pick(tui, "[x] Search", 5);
  await pick(tui, "(3/4)", 2);
  await tui.sees("│ Dear");
  tui.type(KEY.right, KEY.paste("all,\rthanks"), KEY.enter);
  await pick(tui, "Review your answers", 1);
  expect(await host.result()).toBe('1 -> SQLite\n2 -> ["Search"]\n3 -> no\n4 -> "Dear all,\\nthanks"');
  await tui.lacks("127.0.0.1");
});

test("TUI: stray typing approves nothing, and the page's answer closes the dialog", async ({ host, page }) => {
  const tui = askInTui(host, one(DROP), DIALOGS);
  await moveOffFirstRow(tui);
  tui.type(KEY.up);
  for (const text of ["also fix the tests", "1 more thing", "just do it"]) {
    tui.type(text, KEY.enter);
    await moveOffFirstRow(tui);
    await tui.sees("→ Yes");
    tui.type(KEY.up);
  }
  await visit(page, await tui.link());
  await radio(page, "No").check();
  await button(page, "Send").click();
  expect(await host.result()).toBe("1 -> no");
  await tui.lacks("(choose below)");
});

test("TUI: fifty options leave the question on screen", async ({ host }) => {
  const options = Array.from({ length: 50 }, (_, index) => `Option ${index}`);
  const tui = askInTui(host, one({ question: "Which of the fifty?", options }), DIALOGS);
  await pick(tui, "Which of the fifty?", 2);
  expect(await host.result()).toBe("1 -> Option 1");
});
