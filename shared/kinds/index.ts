import type { Option, Question, QuestionType } from "../ask/question.ts";
import { confirm, confirmResult } from "./confirm.ts";
import type { Kind, KindResult } from "./kind.ts";
import { multiselect, multiselectResult } from "./multiselect.ts";
import { rank, rankResult } from "./rank.ts";
import { secret, secretResult } from "./secret.ts";
import { select, selectResult } from "./select.ts";
import { text, textResult } from "./text.ts";

const KINDS: Record<QuestionType, Kind> = { text, confirm, select, multiselect, rank, secret };

const RESULTS: Record<QuestionType, KindResult> = {
  text: textResult,
  confirm: confirmResult,
  select: selectResult,
  multiselect: multiselectResult,
  rank: rankResult,
  secret: secretResult,
};

export function kindOf({ type }: Pick<Question, "type">): Kind {
  return KINDS[type];
}

export function resultOf({ type }: Pick<Question, "type">): KindResult {
  return RESULTS[type];
}

export function choicesOf(question: Question): Option[] {
  return kindOf(question).choices(question);
}

/** Other is the row after the last option, where there is one. */
export function otherRow(question: Question): number | undefined {
  return kindOf(question).offersOther(question) ? choicesOf(question).length : undefined;
}
