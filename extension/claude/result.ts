// What Claude Code really did with a call.
import type { Ask } from "../../shared/ask/ask.ts";
import type { Given } from "../../shared/ask/ending.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { cleanText } from "../../shared/text/text.ts";
import { type Allowed, answerIn, type Decision, FEEDBACK } from "./events.ts";

export type CallResult =
  /** Without `whole`, the answer is from the transcript, which leaves out a plan's feedback. */
  { type: "ran"; answer: Allowed; whole: boolean } | { type: "denied"; message: string };

/** The call is over, but its result is not laid out as we know it. Claude Code calls that format internal. */
export const UNREADABLE = "unreadable";

const SAID = /the user said:\n(.+)/s;
/** Enough of a message to know it by. Claude Code may cut off the rest. */
const START_CHARS = 60;

/** Claude Code closed its dialog because the user was away. Whatever they had picked in it is not an answer. */
export function timedOut(result: CallResult): boolean {
  return result.type === "ran" && Boolean(result.answer.afkTimeoutMs || result.answer.unanswered);
}

/** What the user gave in Claude's dialog, which is nothing if they dismissed it. */
export function givenIn(result: CallResult): Given[] {
  const given = (title: string, text: string): Given => ({ title: excerpt(title, 200), text: cleanText(text) });
  if (result.type === "denied") {
    const said = SAID.exec(result.message)?.[1];
    return said ? [given("Not approved. Your reply", said)] : [];
  }
  const { answers, annotations } = result.answer;
  if (!answers) return [given("Your answer", "Yes")];
  return Object.entries(answers).map(([question, answer]) => {
    const note = annotations?.[question]?.notes;
    return given(question, note ? `${answer}\nNote: ${note}` : answer);
  });
}

/** Ends the ask as the user has ended Claude's dialog. */
export function endInHost(ask: Ask, result: CallResult): void {
  const given = givenIn(result);
  if (given.length > 0) ask.answeredInHost(given);
  else ask.dismissedInHost();
}

/** Whether the model got what the decision says. */
export function follows(result: CallResult, decision: Decision): boolean {
  if (decision.behavior === "deny") {
    if (result.type !== "denied") return false;
    // With `interrupt`, the result is the same as after Esc.
    return decision.interrupt
      ? !SAID.test(result.message)
      : result.message.includes(decision.message.slice(0, START_CHARS));
  }
  if (result.type !== "ran") return false;
  const sent = answerIn(decision.updatedInput);
  const got = result.answer;
  if (!sent.answers) return !result.whole || got[FEEDBACK] === sent[FEEDBACK];
  return Object.entries(sent.answers).every(
    ([question, answer]) =>
      got.answers?.[question] === answer && got.annotations?.[question]?.notes === sent.annotations?.[question]?.notes,
  );
}
