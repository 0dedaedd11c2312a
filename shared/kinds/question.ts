// One question, as every kind and every surface sees it.

export type QuestionType = "text" | "confirm" | "select" | "multiselect" | "rank" | "secret";

export interface Option {
  label: string;
  description?: string;
  /** Markdown, shown while the option is highlighted. */
  preview?: string;
  /** A badge, never a selection. */
  recommended?: boolean;
  /** No digit chooses it, because the host's own dialog may give that digit another meaning. The model cannot set this. */
  noDigit?: true;
  /** Reported in place of the label to programs. The user never sees it. */
  value?: string;
}

/** Holds if an earlier question was answered with one of these labels. */
export interface When {
  /** That question's position from 1 in the model's own list. */
  question: number;
  is: string[];
}

export interface Question {
  /** The first line is literal but for inline code; further lines are markdown. */
  question: string;
  type: QuestionType;
  /** Empty for text and a secret. Empty for a confirm too, unless its Yes and No carry descriptions or previews. */
  options: Option[];
  id?: string;
  header?: string;
  context?: string;
  placeholder?: string;
  /** Prefilled text; on a confirm, `yes` or `no`, the recommended one. */
  default?: string;
  allow_custom?: boolean;
  /** It has no Other, because it stands for a dialog that takes only its own options. The model cannot set this. */
  optionsOnly?: true;
  /** When Enter sends this text although it is empty. Such a question has no Skip. The model cannot set this. */
  sendsEmpty?: "always" | "with a comment";
  /** It is asked only while this holds. */
  when?: When;
  /** Its position from 1 in the model's own list, where that is not its position among the questions asked. */
  listedAs?: number;
  /** It is the only question of an ask with a document, so its answer is a verdict on that document. */
  verdict?: true;
}

/** Digits reach nine options; a longer list gets a filter. */
export function isLongList(question: Question): boolean {
  return question.options.length > 9;
}

export function hasPreviews(question: Question): boolean {
  return question.options.some((option) => option.preview);
}

export function titleOf(question: Pick<Question, "question">): string {
  return question.question.split("\n", 1)[0] ?? "";
}

export function bodyOf(question: Pick<Question, "question">): string {
  return question.question.slice(titleOf(question).length + 1);
}

/** Its position in the model's own list, from 1, which is what results go by. */
export function numberOf(question: Question, index: number): number {
  return question.listedAs ?? index + 1;
}
