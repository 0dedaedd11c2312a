import { BLANK, type Kind } from "./kind.ts";

export const text: Kind = {
  input: "typed",
  choices: () => [],
  offersOther: () => false,
  blank: (question) => ({ ...BLANK, text: question.default ?? "" }),
  pick: (_, draft) => draft,
  isComplete: (draft) => draft.text.trim() !== "" || draft.images.length > 0,
  settle: (_, draft) => draft,
  accepts: () => true,
  resultText: (_, draft) => JSON.stringify(draft.text.trim() ? draft.text : ""),
};
