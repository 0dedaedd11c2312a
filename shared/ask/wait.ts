// What an agent waits for. Most asks are the agent's own questions. The others stand for something in its terminal.
import { type AskDrafts, hasDrafts } from "./draft.ts";
import type { Question } from "./question.ts";
import type { Unsent, Wait } from "./schema.ts";

/** A stored ask, a snapshot or an ending. One without `wait` is a question. */
interface WithWait {
  wait?: Wait;
}

/** The agent has only stopped. It is not counted as waiting, and nobody is notified of it. */
export const isIdle = ({ wait }: WithWait): boolean => wait?.kind === "idle";

/** Its answer can let a command run. Another extension's dialog may be a permission prompt too. */
export const isHostDialog = ({ wait }: WithWait): boolean => wait?.kind === "permission" || wait?.kind === "dialog";

/** The tab lists it and shows it, but takes no answer for it. */
export const isTerminalOnly = ({ wait }: WithWait): boolean => wait?.terminalOnly === true;

/** A wait is stored only while this holds. */
export function isWrittenIn(questions: Question[], state: AskDrafts & { unsent: Record<string, Unsent> }): boolean {
  return hasDrafts(questions, state) || Object.keys(state.unsent).length > 0;
}

/** What the ending of a permission prompt holds as the answer that the user gave in the terminal. */
export const ALLOWED = "Allowed";
export const DENIED = "Denied";
