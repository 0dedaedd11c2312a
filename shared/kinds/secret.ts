import type { Kind } from "./kind.ts";
import { text } from "./text.ts";

const UNSEEN = String.raw`[\s\p{Cf}\p{Default_Ignorable_Code_Point}]`;
const UNSEEN_ENDS = new RegExp(`^${UNSEEN}+|(?<!${UNSEEN})${UNSEEN}+$`, "gu");

/**
 * A token is often copied with spaces or invisible characters around it, and the user cannot see those behind the mask.
 * A key of several lines keeps its spaces and line breaks, since it is invalid without its final line break.
 */
function trimmed(given: string): string {
  const inner = given.replace(UNSEEN_ENDS, "");
  return inner.includes("\n") ? given.replace(UNSEEN_ENDS, (end) => end.replace(/[^ \t\n]/g, "")) : inner;
}

export const secret: Kind = {
  ...text,
  local: true,
  isComplete: (draft) => trimmed(draft.text) !== "",
  settle: (_, draft) => ({ ...draft, text: trimmed(draft.text) }),
  resultText: (_question, _draft, file) =>
    file ? `(secret in file ${JSON.stringify(file)})` : "(secret given, but its file could not be written)",
};
