import { expect, test } from "vitest";
import { carryOver } from "../../../server/store/restore/carry-over.ts";
import { draftFollower } from "../../../server/store/reviews/drafts.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { oldDrafts } from "./old-drafts.ts";
import { keysOf } from "./old-entries.ts";

const CHOICE = { question: "Which?", options: ["A", "B"] };
const DROP = { question: "Drop it?", type: "confirm" };
const NAME = { question: "Name?", default: "app" };
const CALL = { type: "message", message: { role: "assistant", content: [{ type: "toolCall" }] } };
const entry = (data) => ({ type: "custom", customType: "ask-web-drafts", data });

function restore(questions, branch) {
  const questionnaire = repairArguments({ questions });
  const earlier = [oldDrafts(branch, questionnaire) ?? []].flat();
  const { carried } = carryOver(earlier, questionnaire, draftFollower(questionnaire, undefined, []));
  return { ...carried, unsent: Object.values(carried.unsent).map(({ text }) => text) };
}

const v2 = (ended) =>
  entry({
    version: 2,
    ask: keysOf(repairArguments({ questions: [CHOICE, NAME] })),
    changes: [
      { field: "choice", of: 0, value: { state: "answered", selected: [1], other: false } },
      ["text", 1, 0, 0, "crux"],
    ],
    ...(ended && { ended }),
  });

test("entries of version 1 open whole, but for an approval, and a damaged one is ignored", () => {
  const v1 = (changes) => entry({ version: 1, key: "249485fe05ace1fc", changes });
  const branch = [
    v1({ 0: { state: "answered", selected: [1] }, 1: { state: "answered", selected: [0] } }),
    v1({ 0: { selected: [{ toString: null }] } }),
    v1({ 1: { note: "staging only" }, 2: { text: "a reply" } }),
  ];
  expect(restore([CHOICE, DROP], branch)).toMatchObject({
    drafts: [
      { state: "answered", selected: [1] },
      { state: "open", selected: [], note: "staging only" },
    ],
    earlierAnswers: { 1: "Yes" },
    reply: "a reply",
  });
});

test("entries of version 1 whose call is now read differently give their text, and only to that call", () => {
  const branch = [CALL, entry({ version: 1, key: "another", changes: { 0: { selected: [1], note: "mine" } } })];
  expect(restore([CHOICE, NAME], branch)).toMatchObject({ drafts: [{ selected: [] }, {}], unsent: ["mine"] });
  expect(restore([CHOICE, NAME], [...branch, CALL]).unsent).toEqual([]);
});

test.each([
  ["a crash", undefined, [CHOICE, NAME], [{ state: "answered", selected: [1] }, { text: "crux" }], []],
  ["a crash and an edit", undefined, [CHOICE], [{ state: "open", selected: [1] }], ["crux"]],
  ["a cancel", "cancelled", [CHOICE, NAME], [{ selected: [] }, { text: "app" }], ["crux"]],
  ["an answer", "answered", [CHOICE, NAME], [{ selected: [] }, { text: "app" }], []],
])("entries of version 2 after %s", (_, ended, questions, drafts, unsent) => {
  expect(restore(questions, [v2(ended)])).toMatchObject({ drafts, unsent });
});
