import { confirm } from "./confirm.ts";
import type { Kind } from "./kind.ts";
import { multiselect } from "./multiselect.ts";
import type { Option, Question, QuestionType } from "./question.ts";
import { rank } from "./rank.ts";
import { secret } from "./secret.ts";
import { select } from "./select.ts";
import { text } from "./text.ts";

const KINDS: Record<QuestionType, Kind> = { text, confirm, select, multiselect, rank, secret };

export function kindOf({ type }: Pick<Question, "type">): Kind {
  return KINDS[type];
}

export function choicesOf(question: Question): Option[] {
  return kindOf(question).choices(question);
}

export function hasSecret(questions: Question[]): boolean {
  return questions.some((question) => kindOf(question).local);
}

/** Other is the row after the last option, where there is one. */
export function otherRow(question: Question): number | undefined {
  return kindOf(question).offersOther(question) ? choicesOf(question).length : undefined;
}
