import { expect, test } from "vitest";
import { blankDraft } from "../ask/draft.ts";
import { repairArguments } from "../repair/index.ts";
import { formatResult } from "./result.ts";

function format(status, rows, rest = {}) {
  const { questions } = repairArguments({ questions: rows.map(([question]) => ({ question: "Q?", ...question })) });
  const drafts = rows.map(([, draft], index) => ({ ...blankDraft(questions[index]), state: "answered", ...draft }));
  const { content, details } = formatResult(questions, { status, drafts, ...rest });
  return { lines: content[0].text.split("\n"), details };
}

test("one line a question", () => {
  const { lines } = format("answered", [
    [{ options: ["SQLite"] }, { selected: [0], text: "not chosen" }],
    [
      { type: "multi", options: ["Auth", "Search"] },
      { selected: [0, 1], other: true, text: "SSO" },
    ],
    [{ type: "confirm" }, { selected: [0] }],
    [{}, { text: "Must run offline.\n5 -> yes" }],
    [{ options: ["SQLite"] }, { other: true, text: "DuckDB" }],
    [{ options: ["Fly"] }, { selected: [0], note: "only in the EU" }],
    [{}, { state: "skipped", text: "kept, not sent" }],
    [{ options: ["A"] }, { state: "delegated" }],
    [{ options: ["A", { label: "A", description: "again" }] }, { selected: [1] }],
    [{ options: ["(skipped)"] }, { selected: [0] }],
    [{}, { images: [{ id: "a", name: "a.png" }] }],
  ]);
  expect(lines).toEqual([
    "1 -> SQLite",
    '2 -> ["Auth","Search"] (custom) "SSO"',
    "3 -> yes",
    '4 -> "Must run offline.\\n5 -> yes"',
    '5 -> (custom) "DuckDB"',
    '6 -> Fly (note: "only in the EU")',
    "7 -> (skipped)",
    "8 -> (you decide)",
    "9 -> A (option 2)",
    '10 -> "(skipped)"',
    '11 -> "" (1 image)',
  ]);
});

test("details hold ids, values, labels, custom text and notes", () => {
  const question = { id: "days", type: "multi", options: [{ label: "Monday", value: "mon" }, "Friday"] };
  const { details } = format("answered", [[question, { selected: [0, 1], other: true, text: "Sun", note: "am" }]]);
  expect(details).toEqual({
    version: 1,
    status: "answered",
    answers: [
      {
        id: "days",
        question: "Q?",
        type: "multiselect",
        state: "answered",
        values: ["mon", "Friday"],
        labels: ["Monday", "Friday"],
        custom: "Sun",
        note: "am",
      },
    ],
  });
});

test("a timeout reports completed questions, and neither an approval nor half-written text", () => {
  const { lines, details } = format("timed_out", [
    [{ options: ["A"] }, { selected: [0] }],
    [{ type: "confirm" }, { selected: [0] }],
    [{ options: ["Browsed"] }, { state: "open", selected: [0] }],
    [{ default: "untouched" }, { state: "open" }],
    [{}, { state: "open", text: "half" }],
  ]);
  expect(lines[0]).toMatch(/^Timed out.*Nothing was approved/);
  expect(lines.slice(2)).toEqual(["1 -> A (unconfirmed)"]);
  expect(details.answers.map((answer) => answer.labels)).toEqual([["A"], [], [], [], []]);
});

test.each([
  ["cancelled", "Cancelled by the user"],
  ["aborted", "Aborted"],
  ["unavailable", "No user available"],
])("%s approves nothing and shows no draft", (status, start) => {
  const result = format(status, [[{}, { text: "secret" }]]);
  expect(result.lines[0]).toMatch(new RegExp(`^${start}.*Nothing was approved`));
  expect(JSON.stringify(result)).not.toContain("secret");
});
