import type { Kind, KindResult } from "./kind.ts";
import { chosenLabels, pickSeveral, settleSeveral, WITH_OPTIONS, withCustom } from "./options.ts";

export const rank: Kind = {
  ...WITH_OPTIONS,
  input: "several",
  ordered: true,
  offersOther: (question) => question.allow_custom === true,
  pick: pickSeveral,
  settle: settleSeveral,
};

export const rankResult: KindResult = {
  accepts: () => true,
  resultText: (question, draft) => withCustom(`(ranked) ${JSON.stringify(chosenLabels(question, draft))}`, draft),
};
