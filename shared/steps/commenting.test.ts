import { expect, test } from "vitest";
import { createAsk } from "../../server/store/testing.ts";
import { repairArguments } from "../repair/index.ts";
import { shownComments } from "../review/comments.ts";
import { commentAt, reviewOf, threadOf } from "../review/testing.ts";
import { closeComment, newComment, removeComment, sendAgain, writeComment } from "./commenting.ts";
import { reduce } from "./reduce.ts";
import { startSteps } from "./state.ts";

const PLACE = { source: "file", line: 2, quote: "two" };
const round = reviewOf("a.txt", "one\ntwo\nthree", "one\n2\nthree", [
  threadOf(commentAt(2), true),
  threadOf(commentAt(3)),
]);
const blank = startSteps(createAsk(repairArguments({ question: "Why?" }), { hasRecap: false }).state, "test");

const after = (steps, ...actions) => actions.reduce(reduce, steps);
const textsIn = (entries) => Object.values(entries).map(({ text }) => text);
const listOf = (comments, open?) =>
  shownComments([round], comments, open).map(({ kind, comment }) => `${kind} ${comment.line}`);

test("earlier comments come first, and then the new ones in the order of their passages", () => {
  expect(listOf({ c1: commentAt(3), c2: commentAt(1) })).toEqual(["earlier 2", "earlier 3", "comment 1", "comment 3"]);
});

test("an earlier comment says which it is, and whether its passage has changed", () => {
  expect(shownComments([round], {}).map(({ earlier }) => earlier)).toEqual([
    { state: "changed", quote: "old quote 2", label: "earlier comment 1 of 2" },
    { state: "unchanged", quote: "old quote 3", label: "earlier comment 2 of 2" },
  ]);
});

test("Send again turns an earlier comment into one that is sent, and removing that turns it back", () => {
  const [first] = shownComments([round], {});
  const sent = after(blank, sendAgain(first));
  expect(shownComments([round], sent.comments)).toMatchObject([
    { kind: "earlier" },
    { kind: "comment", comment: first.comment, earlier: first.earlier },
  ]);
  expect(listOf(after(sent, removeComment(first, sent.comments)).comments)).toEqual(["earlier 2", "earlier 3"]);
});

test("an emptied box is shown empty, and still hides the earlier comment that it came from", () => {
  const [first] = shownComments([round], {});
  expect(shownComments([round], {}, first)).toMatchObject([
    { kind: "earlier", comment: { line: 3 } },
    { kind: "comment", comment: { line: 2, text: "" } },
  ]);
});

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
