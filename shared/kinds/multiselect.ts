import type { Draft } from "./draft.ts";
import type { Kind } from "./kind.ts";
import { chosenLabels, pickSeveral, settleSeveral, WITH_OPTIONS, withCustom } from "./options.ts";

const inOrder = (draft: Draft): Draft => ({ ...draft, selected: draft.selected.toSorted((a, b) => a - b) });

export const multiselect: Kind = {
  ...WITH_OPTIONS,
  input: "several",
  pick: (question, draft, row) => inOrder(pickSeveral(question, draft, row)),
  settle: (question, draft) => inOrder(settleSeveral(question, draft)),
  accepts: () => true,
  resultText: (question, draft) => withCustom(JSON.stringify(chosenLabels(question, draft)), draft),
};
