import { expect, test } from "vitest";
import { createAsk } from "../../server/store/testing.ts";
import { repairArguments } from "../repair/index.ts";
import { commentAt } from "../review/testing.ts";
import { closeComment, newComment, removeComment, writeComment } from "./commenting.ts";
import { reduce } from "./reduce.ts";
import { startSteps } from "./state.ts";

const PLACE = { source: "file", line: 2, quote: "two" };
const blank = startSteps(createAsk(repairArguments({ question: "Why?" }), { hasRecap: false }).state, "test");

const after = (steps, ...actions) => actions.reduce(reduce, steps);
const textsIn = (entries) => Object.values(entries).map(({ text }) => text);

test("text is in the drafts before its box closes, and closing adds nothing", () => {
  const open = newComment(PLACE);
  const { comments } = after(blank, writeComment(open, "Why"), writeComment(open, "Why two?"));
  expect(comments).toEqual({ [open.id]: { ...PLACE, text: "Why two?" } });
  expect(closeComment(open, comments)).toBeUndefined();
});

test("two new comments on one passage are both kept", () => {
  const steps = after(blank, writeComment(newComment(PLACE), "One"), writeComment(newComment(PLACE), "Two"));
  expect(textsIn(steps.comments)).toEqual(["One", "Two"]);
});

test("a new comment that is erased before its box closes leaves nothing", () => {
  const open = newComment(PLACE);
  const erased = after(blank, writeComment(open, "Oops"), writeComment(open, " "));
  const { comments, unsent } = after(erased, closeComment(open, erased.comments));
  expect([comments, unsent]).toEqual([{}, {}]);
});

test.each([
  ["closing an emptied box", closeComment, "", "On line 2"],
  ["Remove in an emptied box", removeComment, "", "On line 2"],
  ["Remove after an edit", removeComment, "Edited", "Edited"],
])("%s moves the comment to Unsent", (_, finish, typed, kept) => {
  const open = { id: "c1", comment: commentAt(2) };
  const edited = after(blank, writeComment(open, open.comment.text), writeComment(open, typed));
  const { comments, unsent } = after(edited, finish(open, edited.comments));
  expect(comments).toEqual({});
  expect(textsIn(unsent)).toEqual([kept]);
});
