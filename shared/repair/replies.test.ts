import { expect, test } from "vitest";
import { repairArguments } from "./index.ts";

const questions = [{ question: "Go ahead?" }];
const FOUR = { id: 4, text: "It is the limit." };
const FIVE = { id: 5, text: "Done." };

test.each([
  ["the schema's form", [FOUR, FIVE], [FOUR, FIVE]],
  ["JSON text", JSON.stringify([FOUR]), [FOUR]],
  ["a single item", FOUR, [FOUR]],
  [
    "an id as the result wrote it",
    [
      { ...FOUR, id: "[#4]" },
      { ...FIVE, id: "5" },
    ],
    [FOUR, FIVE],
  ],
  [
    "other names",
    [
      { comment_id: "#4", reply: FOUR.text },
      { thread: 5, body: FIVE.text },
    ],
    [FOUR, FIVE],
  ],
  ["a map", { "#4": FOUR.text, "#5": { message: FIVE.text } }, [FOUR, FIVE]],
  ["a pair", [[4, FOUR.text]], [FOUR]],
  ["strings", [`[#4] ${FOUR.text}`, `#5: ${FIVE.text}`], [FOUR, FIVE]],
  ["one text", `Thanks.\n#4 - ${FOUR.text}\n\n- #5 ${FIVE.text}`, [{ text: "Thanks." }, FOUR, FIVE]],
  ["one reply for two threads", [{ id: [4, 5], text: "Done." }], [{ ...FIVE, id: 4 }, FIVE]],
  ["a try to resolve the thread", [{ ...FIVE, resolved: true }], [FIVE]],
  ["an unknown field", [{ ...FIVE, reason: "Safer" }], [{ id: 5, text: "Done.\n\n**Reason:** Safer" }]],
  ["an id that is no number", [{ id: "line 11", text: "Done." }], [{ text: "line 11: Done." }]],
  ["no id", [{ text: "#1 is the best." }], [{ text: "#1 is the best." }]],
  ["an escape sequence", [{ id: 5, text: "\x1b[2KDone." }], [FIVE]],
  ["filler", [{ id: 0, text: "" }, null], undefined],
])("replies are read from %s", (_, replies, expected) => {
  const repaired = repairArguments({ questions, replies });
  expect(repaired.replies).toEqual(expected);
  expect(repaired.context).toBeUndefined();
  expect(repairArguments(repaired)).toEqual(repaired);
});

test("replies inside a question, or beside a single one, are the call's", () => {
  for (const call of [{ questions: [{ ...questions[0], replies: [FOUR] }] }, { ...questions[0], replies: [FOUR] }])
    expect(repairArguments(call)).toEqual({ ...repairArguments({ questions }), replies: [FOUR] });
});

test("replies without a question are refused with the way to show them", () => {
  expect(() => repairArguments({ replies: [FOUR] })).toThrow(/^questions is missing\. Replies are shown with an ask/);
});
