import { expect, test } from "vitest";
import { warningForAnswers } from "./long-text.ts";
import { follows } from "./result.ts";

const allow = (updatedInput) => ({ behavior: "allow", updatedInput });
const ran = (answer, whole = true) => ({ type: "ran", answer, whole });
const denied = (message) => ({ type: "denied", message });
const EU = { answers: { "Where?": "EU" }, annotations: {} };
const NOTED = { ...EU, annotations: { "Where?": { notes: "for now" } } };
const APPROVAL = { piAskWebFeedback: "" };
const KEEP_PLANNING = { behavior: "deny", message: "The user did not approve the plan. Stay in plan mode." };
const CANCEL = { behavior: "deny", message: "Cancelled.", interrupt: true };
const ESC = denied("The tool use was rejected.");
const SENT_BACK = denied("The tool use was rejected. To tell you how to proceed, the user said:\nShorter");

test.each([
  [allow(EU), ran(EU)],
  [allow(NOTED), ran(NOTED, false)],
  [allow(APPROVAL), ran(APPROVAL)],
  [allow(APPROVAL), ran({}, false)],
  [KEEP_PLANNING, denied(KEEP_PLANNING.message)],
  [CANCEL, ESC],
])("%j reached the model if the result is %j", (decision, result) => {
  expect(follows(result, decision)).toBe(true);
});

test.each([
  [allow(EU), ran({ answers: { "Where?": "US" } })],
  [allow(NOTED), ran(EU)],
  [allow(EU), ESC],
  [allow(APPROVAL), ran({})],
  [allow(APPROVAL), SENT_BACK],
  [KEEP_PLANNING, ran({})],
  [KEEP_PLANNING, SENT_BACK],
  [KEEP_PLANNING, ESC],
  [CANCEL, ran(EU)],
  [CANCEL, SENT_BACK],
])("%j came too late if the result is %j", (decision, result) => {
  expect(follows(result, decision)).toBe(false);
});

test("only long answers get the warning to read them whole", () => {
  expect(warningForAnswers(NOTED)).toBeUndefined();
  expect(warningForAnswers({ answers: { "Where?": "log ".repeat(3000) } })).toContain("read the whole saved file");
});
