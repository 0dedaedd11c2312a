// How a permission prompt, another extension's dialog or an idle agent's ask ended, where that differs from a question.
import { TERMINAL } from "../../shared/ask/ask.ts";
import { ALLOWED, DENIED } from "../../shared/ask/wait.ts";
import type { Ending } from "../asks/endings.ts";

type Headline = [mark: string, title: string, detail: string];

const TOO_LATE = "What you sent here came too late and was not used.";

function permissionHeadline({ wait, got, tooLate }: Ending, host: string): Headline {
  const late = tooLate ? `${TOO_LATE} ` : "";
  const verdict = got?.[0]?.text;
  const ran = wait?.tool === "Bash" ? "The command ran." : `${host} went ahead with ${wait?.tool}.`;
  if (verdict === ALLOWED) return [tooLate ? "!" : "✓", "Allowed in the terminal", late + ran];
  if (verdict === DENIED) return ["–", "Denied in the terminal", `${late}${host} did not go ahead.`];
  return ["–", "This prompt has closed", `${late}${host}'s terminal says what happened.`];
}

/** Undefined for a question, and for a wait that a tab ended. */
export function waitHeadline(ending: Ending, host: string): Headline | undefined {
  const { wait, by, status, tooLate } = ending;
  if (!wait || (by !== undefined && by !== TERMINAL)) return undefined;
  if (wait.kind === "permission") return permissionHeadline(ending, host);
  const late = tooLate ? TOO_LATE : "";
  const isAnswered = status === "answered";
  if (wait.kind === "idle") return ["–", isAnswered ? `${host} has gone on` : `${host} is no longer listed`, late];
  return isAnswered ? ["✓", "Answered in the terminal", late] : ["–", "This dialog has closed", late];
}
