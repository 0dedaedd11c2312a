// The terminal wizard, on a real pseudo-terminal.
import { ROOT } from "../scripts/setup.mjs";
import { fixture } from "./support/host.ts";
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
  radio,
  SIX,
  SIX_ANSWERED,
  SIX_KEYS,
  test,
  visit,
} from "./support/test.ts";
import { KEY, openWizard } from "./support/tui.ts";

const { enter, esc, down, tab } = KEY;

test("six questions and a change take 17 keys, and the transcript shows the answers", async ({ host }) => {
  const tui = await openWizard(host, SIX);
  await tui.sees(/Ask me\.[\s\S]*Question 1\/6 ━/);
  const link = await tui.link();
  expect(tui.raw()).toContain(`\x1b]8;;${link}`);
  const keys = SIX_KEYS.map((key) => key.replace("⏎", enter));
  tui.type(...keys.slice(0, 11), "done", ...keys.slice(11));
  expect(await host.result()).toBe(SIX_ANSWERED);
  await tui.sees("Which features? → Auth, Export");
  await tui.lacks("127.0.0.1");
  expect(host.blocked()).toEqual([true, false]);
});

test("Other, a note, You decide, Skip, the filter and the recommendations", async ({ host }) => {
  const months = { question: "Which month?", options: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ") };
  const advised = {
    question: "Which host?",
    options: ["Fly", { label: "Render", description: "Simple", recommended: true }, "Heroku"],
  };
  const tui = await openWizard(host, { questions: [DATABASE, FEATURES, NOTES, months, advised, DROP] });
  tui.type("3 replicas", KEY.ctrlJ, "in the EU", KEY.alt("c"), "why not", enter, KEY.alt("a"), KEY.alt("s"), "no");
  await tui.sees(/1–1 of 1[\s\S]*Nov/);
  tui.type(down, enter);
  await tui.sees(/Render Recommended\s+│ +Simple/);
  tui.type(KEY.right, KEY.left, tab, KEY.backTab, tab, tab, KEY.alt("a"));
  await tui.sees("Which host? → Render");
  tui.type(enter);
  expect((await host.result()).split("\n")).toEqual([
    '1 -> (custom) "3 replicas\\nin the EU" (note: "why not")',
    "2 -> (you decide)",
    "3 -> (skipped)",
    "4 -> Nov",
    "5 -> Render",
    "6 -> (skipped)",
  ]);
});

test("a long paste reaches the model whole, without its escape sequences", async ({ host }) => {
  const tui = await openWizard(host, one({ ...NOTES, question: "Paste \x1b]0;from-model\x07it", default: "Log: " }));
  const lines = Array.from({ length: 300 }, (_, index) => `line\t${index} 語🎉`);
  tui.type(KEY.right, KEY.paste(`${lines.join("\r")}\x1b]0;from-paste\x07`), enter);
  expect(await host.result()).toBe(`1 -> ${JSON.stringify(`Log: ${lines.join("\n")}`)}`);
  await tui.sees("Understood.");
  expect(tui.raw() + JSON.stringify(host.probed("blocked"))).not.toMatch(/from-model|from-paste/);
});

for (const text of ["also fix the tests", "1 more thing", "just do it"]) {
  test(`"${text}" and Enter approve nothing`, async ({ host }) => {
    const tui = await openWizard(host, one(DROP));
    tui.type(text, enter);
    await tui.sees("Nothing is chosen yet");
    tui.type("2", enter);
    expect(await host.result()).toBe(`1 -> no (note: "${text}")`);
  });
}

test("keys in flight when the ask appears are ignored", async ({ host }) => {
  const launch = { extensions: [ROOT, fixture("typist")], env: { KEYS_IN_FLIGHT: `1${enter}` } };
  const tui = await openWizard(host, one(DROP), launch);
  await tui.sees("○ Yes");
  tui.type("2", enter);
  expect(await host.result()).toBe("1 -> no");
});

test("a held Enter does not run on through the review", async ({ host }) => {
  const tui = await openWizard(host, { questions: [DROP, { ...NOTES, default: "none" }] });
  tui.type("1", enter.repeat(30), KEY.right, " more", enter);
  await tui.sees("→ none more");
  tui.type("1", enter, "2", enter, enter);
  expect(await host.result()).toBe('1 -> no\n2 -> "none more"');
});

test("Esc goes back a layer at a time and offers to cancel; Ctrl+C does not ask", async ({ host }) => {
  const tui = await openWizard(host, FOUR);
  tui.type("1", enter, "SSO");
  for (const [key, then] of [
    [esc, "Other… SSO"],
    [esc, "Question 1/4"],
    [esc, "Cancel these questions?"],
    [esc, "● SQLite"],
  ]) {
    tui.type(key);
    await tui.sees(then);
  }
  tui.type(KEY.ctrlC);
  expect(await host.result()).toBe("Cancelled by the user. Nothing was approved.");
});

test("Reply instead ends the ask with a message", async ({ host }) => {
  const tui = await openWizard(host, FOUR);
  tui.type("1", KEY.alt("r"), "Wrong project", enter);
  expect(await host.result()).toBe(
    'Cancelled by the user. Nothing was approved.\nThe user replied instead: "Wrong project"\n' +
      'They were on question 1, "Which database?", at the option "SQLite". ' +
      "Their answers so far are kept for when you ask again, after your reply.",
  );
});

test("edits show on the other surface, and either can finish", { tag: "@smoke" }, async ({ host, page }) => {
  const tui = await openWizard(host, { questions: [DATABASE, NOTES] });
  await visit(page, await tui.link());
  tui.type("2");
  await expect(radio(page, "Postgres")).toBeChecked();
  await radio(page, "SQLite").check();
  await tui.sees("● SQLite");
  tui.type(enter, "begun here");
  await button(page, "Next").click();
  await expect(page.getByRole("textbox")).toHaveValue("begun here");
  await page.getByRole("textbox").fill("begun here, ended there");
  await tui.sees("begun here, ended there");
  await button(page, "Next").click();
  await button(page, "Send").click();
  expect(await host.result()).toBe('1 -> SQLite\n2 -> "begun here, ended there"');
  await tui.lacks("Question 2/2");

  await tui.askAgain(one(DROP));
  await expect(heading(page, DROP.question)).toBeVisible();
  await tui.listening();
  tui.type("2", enter);
  await expect(heading(page, "Answered elsewhere")).toBeVisible();
});

test("context and previews scroll, also while typing, and the cursor sits at the caret", async ({ host }) => {
  const context = Array.from({ length: 40 }, (_, index) => `- **fact** ${index}`).join("\n");
  const options = [
    { label: "A", preview: "**first** preview" },
    { label: "B", preview: "second preview" },
  ];
  const tui = await openWizard(host, one({ question: "Which?", options, context }), { cols: 40, rows: 24 });
  tui.type("1");
  await tui.sees("first preview");
  tui.type(KEY.alt("c"), "語x", KEY.left, KEY.pageUp.repeat(12));
  await tui.sees(/- fact 0[\s\S]*│ 語x/);
  const { active } = tui.terminal.buffer;
  await expect
    .poll(() =>
      active
        .getLine(active.baseY + active.cursorY)
        .getCell(active.cursorX)
        .getChars(),
    )
    .toBe("x");
  tui.type("\x1b[1;3B".repeat(3));
  await tui.lacks("fact 0");
});

test("it stays whole from 100 columns down to 30 by 12", async ({ host }) => {
  const tui = await openWizard(
    host,
    one({ question: "どのデータベース🎉?", options: ["x".repeat(60), "最後👩‍👩‍👧"] }, { timeout: 600_000 }),
  );
  tui.resize(30, 12);
  await tui.sees(/Question 1\/1 .* \d+:\d\d\n.*127\.0\.0\.1[\s\S]*どのデータベース[\s\S]*enter send/);
  tui.type("2");
  await tui.sees("● 最後");
  tui.type(enter);
  expect(await host.result()).toBe("1 -> 最後👩‍👩‍👧");
});

for (const [name, launch, rung] of [
  ["by default", {}, 1],
  ["with bell off", { settings: { bell: false } }, 0],
] as const) {
  test(`the bell rings ${rung} times ${name}`, async ({ host }) => {
    expect((await openWizard(host, FOUR, launch)).bells()).toBe(rung);
  });
}

test("it reports a blocked program status", async ({ host }) => {
  test.skip(host.line === "old", "The old Pi has no program status.");
  const tui = await openWizard(host, one(DROP), { env: { PI_PROGRAM_STATUS: "1" } });
  expect(tui.raw()).toMatch(/\]7501;state=blocked[^\\]*kind=question/);
});

test("over SSH it shows the forward, and opens no browser", async ({ host }) => {
  const env = { SSH_CONNECTION: "192.0.2.1 50000 192.0.2.7 2222", USER: "ada", DISPLAY: ":0" };
  const tui = await openWizard(host, one(DROP), { env });
  const { port } = new URL(await tui.link());
  await tui.sees(`ssh -L ${port}:127.0.0.1:${port} -p 2222 ada@192.0.2.7`);
  tui.type(KEY.alt("o"));
  await tui.sees("No browser here");
});
