// Claude Code saves a long text to a file, and gives the model only its first 2 kB and the path.
import type { Outcome } from "../../shared/ask/ending.ts";
import { count } from "../../shared/text/text.ts";
import type { Allowed } from "./events.ts";

/** A shorter text fits in that preview. */
const PREVIEW_CHARS = 2000;
const READ_ALL = "If you see only a preview, read the whole saved file before you act.";

/** Starts a long message with what the model must know even if it gets only the start. */
export function withLengthWarning(message: string, { comments = [] }: Outcome): string {
  if (message.length <= PREVIEW_CHARS) return message;
  const holding = comments.length > 0 ? `, and holds ${count(comments.length, "comment")}` : "";
  return `The user's message is long${holding}. ${READ_ALL}\n${message}`;
}

/** The same for a late answer, whose first line stays first because it says what the text is. */
export function withPreviewWarning(text: string): string {
  return text.length <= PREVIEW_CHARS ? text : text.replace("\n", `\nThe user's message is long. ${READ_ALL}\n`);
}

/** Claude Code words the answers to questions itself, so their warning goes beside them. */
export function warningForAnswers({ answers = {}, annotations = {} }: Allowed): string | undefined {
  const texts = [...Object.values(answers), ...Object.values(annotations).map(({ notes }) => notes)];
  return texts.join("").length > PREVIEW_CHARS ? `The user's answers are long. ${READ_ALL}` : undefined;
}
