import { readFileSync } from "node:fs";
import {
  button,
  checkbox,
  DATABASE,
  DROP,
  expect,
  FEATURES,
  FOUR,
  heading,
  listening,
  NOTES,
  one,
  openPage,
  press,
  radio,
  SIX,
  SIX_ANSWERED,
  SIX_KEYS,
  test,
} from "../support/test.ts";

test("six questions and a change take at most 17 keys", async ({ host, page }) => {
  await openPage(host, page, SIX);
  await page.evaluate(() => addEventListener("keydown", () => Object.assign(window, { keys: (window.keys ?? 0) + 1 })));
  const keys = SIX_KEYS.map((key) => key.replace("⏎", "Enter"));
  await press(page, ...keys.slice(0, 11));
  await page.getByRole("textbox").fill("done");
  await press(page, ...keys.slice(11));
  expect(await page.evaluate(() => window.keys)).toBeLessThanOrEqual(17);
  expect(await host.result()).toBe(SIX_ANSWERED);
});

test("a changed answer is what was typed, and undo brings back what that replaced", async ({ host, page }) => {
  const rank = { ...FEATURES, type: "rank" };
  const questions = [DATABASE, DROP, { ...NOTES, default: "3000" }, rank, { question: "Token?", type: "secret" }];
  await openPage(host, page, { questions });
  await page.keyboard.type("15\nyes\n80");
  await press(page, "Control+z");
  await expect(page.getByRole("textbox")).toHaveValue("3000");
  await page.keyboard.type("\n123\nold\n2\nno\n3\n8080\n4\n21\n5\n");
  await page.getByRole("textbox").click();
  await page.keyboard.type(" new\n1\n");
  // Option+3 on a British Mac.
  await page.locator(":focus").dispatchEvent("keydown", { key: "#", code: "Digit3", altKey: true, bubbles: true });
  await page.keyboard.type("2\n\n");
  const lines = (await host.result()).split("\n");
  expect(lines.slice(0, 4)).toEqual([
    '1 -> (custom) "#2"',
    "2 -> no",
    '3 -> "8080"',
    '4 -> (ranked) ["Search","Auth"]',
  ]);
  expect(readFileSync(JSON.parse(/".*"/.exec(lines[4])[0]), "utf8")).toBe("new");
});

test("each slow click on Skip counts, and a paragraph typed after the send is kept", async ({ host, page }) => {
  await openPage(host, page, FOUR, { settings: { review: "never" } });
  for (const [clickCount, question] of [FEATURES, DROP, NOTES].entries()) {
    await button(page, "Skip").hover();
    await page.mouse.down({ clickCount: clickCount + 1 });
    await page.mouse.up({ clickCount: clickCount + 1 });
    await expect(heading(page, question.question)).toBeVisible();
    // The pause is the input under test.
    await page.waitForTimeout(400);
  }
  await page.keyboard.type("First.\n\nSecond, and more.");
  expect(await host.result()).toContain('3 -> (skipped)\n4 -> "First."');
  await expect(page.getByRole("textbox", { name: "What you wrote" })).toHaveValue("Second, and more.");
});

for (const text of ["also fix the tests", "1 more thing", "just do it"]) {
  test(`"${text}" and Enter approve nothing`, async ({ host, page }) => {
    await openPage(host, page, one(DROP));
    await page.keyboard.type(`${text}\n`);
    await expect(page.getByRole("status")).toContainText("Nothing is chosen");
    await press(page, "2", "Enter");
    expect(await host.result()).toBe(`1 -> no (note: "${text}")`);
  });
}

test("arrows, Space, letters, new lines and Esc, with the focus following", async ({ host, page }) => {
  await openPage(host, page, { questions: [DATABASE, FEATURES, { ...NOTES, default: "a" }] });
  await expect(heading(page, DATABASE.question)).toBeFocused();
  await press(page, "ArrowDown", "ArrowDown");
  await expect(radio(page, "Postgres")).toBeFocused();
  await page.keyboard.type("3 replicas?\n");
  await press(page, "ArrowDown", "ArrowDown", "Space", "ArrowDown", ..."SSO", "Escape");
  await expect(checkbox(page, "Other")).toBeFocused();
  await press(page, "Escape");
  await expect(page.getByRole("textbox")).toHaveValue("3 replicas?");
  await press(page, "Enter", "Enter", "Shift+Enter", "1", "Control+j", "c", "Enter");
  await expect(heading(page, "Review your answers")).toBeFocused();
  await press(page, "Enter");
  expect(await host.result()).toBe('1 -> (custom) "3 replicas?"\n2 -> ["Search"] (custom) "SSO"\n3 -> "a\\n1\\nc"');
});

test("Tab reaches every button, and Enter presses it", async ({ host, page }) => {
  await openPage(host, page, { questions: [DATABASE, NOTES] });
  async function tabTo(name: string) {
    for (
      let tabs = 0;
      tabs < 20 && !(await button(page, name).evaluate((element) => element === document.activeElement));
      tabs++
    ) {
      await press(page, "Tab");
    }
    await press(page, "Enter");
  }
  await press(page, "?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Shift+Enter");
  await press(page, "1", "Escape");
  await expect(radio(page, "SQLite")).not.toBeChecked();
  await tabTo("Add a note");
  await page.keyboard.type("cheap");
  await tabTo("You decide");
  await tabTo("Skip");
  await press(page, "Enter");
  expect(await host.result()).toBe('1 -> (you decide) (note: "cheap")\n2 -> (skipped)');
});

test("neither a held Enter, the Enter that ends a composition nor a double click sends", async ({ host, page }) => {
  await openPage(host, page, { questions: [DATABASE, { ...NOTES, default: "x" }] });
  await press(page, "1");
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.getByRole("textbox").dispatchEvent("keydown", { key: "Enter", isComposing: true, bubbles: true });
  await expect(heading(page, NOTES.question)).toBeVisible();
  await button(page, "Next").dblclick();
  await press(page, "1", "Enter", "2", "Enter", "Enter");
  expect(await host.result()).toBe('1 -> Postgres\n2 -> "x"');
});

test("keys in flight when the next ask appears are ignored", async ({ host, page }) => {
  const { pi } = await openPage(host, page, one(DATABASE));
  await pi.answer("SQLite");
  await pi.idle();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  pi.ask(one(DROP));
  await expect(heading(page, DROP.question)).toBeVisible();
  for (const key of ["1", "1", "1", "1", "Enter"]) {
    await page.clock.runFor(200);
    await press(page, key);
  }
  await expect(radio(page, "Yes")).not.toBeChecked();
  await page.clock.resume();
  await listening(page);
  await press(page, "2", "Enter");
  expect(await host.result(1)).toBe("1 -> no");
});

test("cancelling with drafts asks first", async ({ host, page }) => {
  await openPage(host, page, FOUR);
  await press(page, "1");
  await button(page, "Cancel").click();
  await press(page, "Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await press(page, "Escape");
  await expect(button(page, "Keep answering")).toBeFocused();
  await press(page, "Tab", "Enter");
  expect(await host.result()).toBe("Cancelled by the user. Nothing was approved.");
  await expect(heading(page, "Cancelled")).toBeVisible();
});

test("Reply instead keeps its text across a reload, and ends the ask", async ({ host, page }) => {
  await openPage(host, page, FOUR);
  await button(page, "Reply instead").click();
  await page.keyboard.type("1 wrong project");
  await page.reload();
  await button(page, "Reply instead").click();
  await button(page, "Send reply").click();
  expect(await host.result()).toContain('The user replied instead: "1 wrong project"');
});

test("200 questions: the filter, the step list and the recommendations", async ({ host, page }) => {
  const options = Array.from({ length: 50 }, (_, index) => ({ label: `Option ${index}`, recommended: index === 7 }));
  const questions = Array.from({ length: 199 }, (_, index) => ({ question: `Question ${index + 1}?`, options }));
  await openPage(host, page, { questions: [...questions, { ...DROP, default: "yes" }] });
  await page.keyboard.type("on 42");
  await expect(page.getByRole("radio")).toHaveCount(2);
  await press(page, "Enter");
  await page.getByRole("button", { name: "150 Question" }).click();
  await expect(heading(page, "Question 150?")).toBeInViewport();
  await press(page, "ArrowDown", "Enter");
  await page.getByRole("button", { name: "151 Question" }).focus();
  await press(page, "End", "Enter");
  await page.getByRole("button", { name: "Accept recommendations" }).click();
  await button(page, "Send").click();
  const lines = (await host.result()).split("\n");
  expect([0, 1, 149, 199].map((index) => lines[index])).toEqual([
    "1 -> Option 42",
    "2 -> Option 7",
    "150 -> Option 0",
    "200 -> (skipped)",
  ]);
});

test("the far end of 500 options scrolls into view, by key and by mouse", async ({ host, page }) => {
  await openPage(
    host,
    page,
    one({ question: "Which?", options: Array.from({ length: 500 }, (_, index) => `Option ${index}`) }),
  );
  await press(page, "ArrowUp", "ArrowUp");
  await expect(radio(page, "Option 499")).toBeFocused();
  await expect(radio(page, "Option 499")).toBeInViewport();
  await radio(page, "Option 250").check();
  await press(page, "Enter");
  expect(await host.result()).toBe("1 -> Option 250");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 320, height: 568 } });
  test("a whole questionnaire", async ({ host, page }) => {
    await openPage(host, page, FOUR);
    for (const target of [radio(page, "SQLite"), checkbox(page, "Export"), radio(page, "No")]) {
      await target.tap();
      await button(page, "Next").tap();
    }
    await button(page, "Skip").tap();
    await button(page, "Change Which database?").tap();
    await button(page, "You decide").tap();
    await button(page, "Send").tap();
    expect(await host.result()).toBe('1 -> (you decide)\n2 -> ["Export"]\n3 -> no\n4 -> (skipped)');
  });
});
