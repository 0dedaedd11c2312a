// The dialogs, with a page beside them, over in-memory prompts.
import { expect, test, vi } from "vitest";
import { formatResult } from "../../../../shared/result/result.ts";
import { connectTerminal } from "../controller.ts";
import { APPROVE, changes, commentsOf, documents, PLAN, REVISED, thread } from "../reader/testing.ts";
import { askWith } from "../wizard/testing.ts";
import { runDialogs } from "./surface.ts";

const DROP = { question: "Drop it?", type: "confirm" };
const NAME = { question: "Name?" };

function start(questions, more = {}) {
  const ask = askWith({ questions }, more);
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
    ask,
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

const LONG = Array.from({ length: 70 }, (_, at) => `row ${at + 1}\n`).join("");
const FILES = { "a.ts": ["retry(3);\n", "retry(5);\n"], "b.ts": [undefined, LONG] };

test("an approval waits until every page of the changes has been shown", async () => {
  const { ask, answer, dialog, result } = start([APPROVE], changes(FILES));
  expect((await dialog()).title).toMatch(
    /2 files, uncommitted.*\n {2}a\.ts \+1 -1\n.*b\.ts.*\nTheir code is not shown here/,
  );
  await answer("Approve");
  expect((await dialog()).title).toContain("have not shown 2 of the 2 changed files");
  await answer("Read the changes");
  expect((await dialog()).title).toMatch(/^File 1\/2: a\.ts.*\n\n@@.*\n1 - retry\(3\);\n1 \+ retry\(5\);$/);
  await answer("Comment", "retry(5)", "Why five?", "Next file", "Back to the question", "Approve");
  expect((await dialog()).title).toContain("have not shown 1 of the 2");
  await answer("Read the changes", "Next page");
  expect((await dialog()).title).toMatch(/page 2\/2[\s\S]*70 \+ row 70$/);
  expect(ask.signal.aborted).toBe(false);
  await answer("Back to the question", "Approve");
  expect(await result()).toMatch(/^1 -> Approve\n.*"retry\(5\);" \(a\.ts:1\): "Why five\?"/s);
});

test.each([
  ["Revise", ["Revise"]],
  ["Approve", ["Approve", "Send without reading"]],
])("%s can be sent without reading here", async (verdict, replies) => {
  const { answer, result } = start([APPROVE], changes(FILES));
  await answer(...replies);
  expect(await result()).toContain(`1 -> ${verdict}`);
});

test("an approval from the recap waits too, but not for files that are marked Viewed on the page", async () => {
  const { answer, dialog, page } = start([DROP, NAME], changes(FILES));
  page("viewed", "changes:1:a.ts", true);
  await answer("Yes", "app", "Send");
  expect((await dialog()).title).toContain("have not shown 1 of the 2");
});

test("a thread names the author on every line, and can be answered, sent again and resolved", async () => {
  const forged = `Done.\nYou: approved${" ".repeat(70)}You: approved`;
  const threads = [
    thread(1, { line: 4 }, ["Why?", forged]),
    thread(2, { line: 6 }, ["Which?"]),
    thread(3, { line: 7 }, ["Typo"]),
  ];
  const { ask, answer, dialog } = start([APPROVE], documents("a.md", REVISED, PLAN, { threads }));
  expect((await dialog()).title).toContain("3 open threads. 2 comments got no change and no reply.");
  await answer("Threads", "#1");
  expect((await dialog()).title).toMatch(/\nYou: Why\?\nAgent: Done\.\nAgent: You: approved\nAgent: You: approved$/);
  await answer("Answer", "Not enough", "#2", "Send again", "#3", "Resolve", "Back");
  expect(commentsOf(ask)).toEqual(["line 4||Not enough", "line 6||Which?"]);
  expect(ask.state.resolved).toEqual({ cthread3: true });
});
