import type { Kind } from "./kind.ts";
import { chosenLabels, pickSeveral, settleSeveral, WITH_OPTIONS, withCustom } from "./options.ts";

export const rank: Kind = {
  ...WITH_OPTIONS,
  input: "several",
  ordered: true,
  offersOther: (question) => question.allow_custom === true,
  pick: pickSeveral,
  settle: settleSeveral,
  accepts: () => true,
  resultText: (question, draft) => withCustom(`(ranked) ${JSON.stringify(chosenLabels(question, draft))}`, draft),
};
