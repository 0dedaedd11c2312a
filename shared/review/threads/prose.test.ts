import { expect, test } from "vitest";
import { repliesInProse } from "./prose.ts";

test.each([
  ["#4: It is the limit.", "It is the limit."],
  ["- [#4] It is the limit.", "It is the limit."],
  ["**#4:** It is the limit.", "It is the limit."],
  ["**Re #4** – It is the limit.", "It is the limit."],
  ["**#4 Why three?** It is the limit.", "**Why three?** It is the limit."],
  ["On comment #4:\n\nIt is the limit.", "It is the limit."],
  ["#4: See:\n\n```\n#5 a\n\nb\n```", "See:\n\n```\n#5 a\n\nb\n```"],
])("%j replies to thread 4", (line, text) => {
  expect(repliesInProse(`Thanks.\n\n${line}\n\nI have updated the plan.`)).toEqual([{ id: 4, text }]);
});

test("a number inside a sentence, a heading and an item of a list are no replies", () => {
  expect(repliesInProse("This closes #4.\n\n# 4 steps\n\n4. Drop it.\n\n#4a90d9 is blue.")).toEqual([]);
});
