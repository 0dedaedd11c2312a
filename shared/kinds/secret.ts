import type { Kind } from "./kind.ts";
import { text } from "./text.ts";

export const secret: Kind = {
  ...text,
  local: true,
  isComplete: (draft) => draft.text.trim() !== "",
  // A token is often copied with the end of its line, which a mask hides. A key of several lines needs its last one.
  settle: (_, draft) => ({ ...draft, text: draft.text.replace(/^\n*([^\n]+)\n*$/, "$1") }),
  resultText: (_question, _draft, file) =>
    file ? `(secret in file ${JSON.stringify(file)})` : "(secret given, but its file could not be written)",
};
