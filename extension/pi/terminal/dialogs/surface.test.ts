// The dialogs, with a page beside them, over in-memory prompts.
import { expect, test, vi } from "vitest";
import { createAsk } from "../../../../server/store/testing.ts";
import { repairArguments } from "../../../../shared/repair/index.ts";
import { formatResult } from "../../../../shared/result/result.ts";
import { connectTerminal } from "../controller.ts";
import { runDialogs } from "./surface.ts";

const DROP = { question: "Drop it?", type: "confirm" };
const NAME = { question: "Name?" };

function start(questions) {
  const ask = createAsk(repairArguments({ questions }), { hasRecap: questions.length > 1 });
  const dialogs = [];
  const open = (fields) => new Promise((resolve) => dialogs.push({ ...fields, resolve }));
  void runDialogs(
    { ask, controller: connectTerminal(ask), closed: ask.signal },
    {
      choose: (title, rows) => open({ title, rows }),
      write: (title) => open({ title }),
      masks: true,
      pageSize: () => 99,
    },
  );
  const dialog = () => vi.waitUntil(() => dialogs[0], { interval: 1 });
  let edits = 0;
  return {
    dialog,
    async answer(...replies) {
      for (const reply of replies) {
        const { rows, resolve } = await dialog();
        dialogs.shift();
        resolve(rows ? rows.find(([label]) => label.includes(reply))[1] : reply);
      }
      if (replies.at(-1) !== "Send") await Promise.race([dialog().catch(() => {}), ask.outcome]);
    },
    page(field, of, given) {
      const value = field === "choice" ? { state: "answered", selected: given, other: false } : given;
      ask.edit([
        {
          change: { field, of, value },
          revision: `page/${++edits}`,
          seen: ask.state.revisions[`${field} ${of}`] ?? "",
        },
      ]);
    },
    result: async () => formatResult(ask.questions, await ask.outcome).content[0].text,
  };
}

test("a recap that the page has changed is refused, and then shows the change", async () => {
  const { answer, dialog, page, result } = start([DROP, NAME]);
  await answer("Yes", "app");
  page("choice", 0, [1]);
  await answer("Send");
  const { title, rows } = await dialog();
  expect(title).toContain("answer 1 was just changed elsewhere");
  expect(rows[1][0]).toBe("1. Drop it? → No");
  await answer("Send");
  expect(await result()).toBe('1 -> no\n2 -> "app"');
});

test("a note from the page goes with the dialog's choice", async () => {
  const { answer, page, result } = start([DROP]);
  page("note", 0, "staging only");
  await answer("Yes");
  expect(await result()).toBe('1 -> yes (note: "staging only")');
});

test("the dialog's note goes with the page's choice", async () => {
  const { answer, page, result } = start([DROP, NAME]);
  await answer("Add a note");
  page("choice", 0, [1]);
  await answer("not yet", "No ✓", "app", "Send");
  expect(await result()).toBe('1 -> no (note: "not yet")\n2 -> "app"');
});

test("a choice made on an outdated dialog loses, and sends nothing", async () => {
  const { answer, dialog, page } = start([DROP]);
  page("choice", 0, [1]);
  await answer("Yes");
  expect((await dialog()).rows.slice(0, 2).map(([label]) => label)).toEqual(["Yes", "No ✓"]);
});

test("text that loses is in Unsent, and can be used", async () => {
  const { answer, dialog, page, result } = start([NAME, DROP]);
  page("text", 0, "theirs");
  await answer("mine");
  expect((await dialog()).title).toContain("Your answer to question 1 was changed elsewhere first");
  await answer("Unsent (1)… — mine", "changed elsewhere first: mine", "Use", "theirs and mine", "No", "Send");
  expect(await result()).toBe('1 -> "theirs and mine"\n2 -> no');
});

test("an answer whose text is cleared elsewhere is not an answer", async () => {
  const { answer, page, result } = start([NAME, DROP]);
  await answer("app");
  page("text", 0, "");
  await answer("No", "Send");
  expect(await result()).toBe("1 -> (skipped)\n2 -> no");
});
