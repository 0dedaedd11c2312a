export type QuestionType = "text" | "confirm" | "select" | "multiselect";

export interface Option {
  label: string;
  description?: string;
  /** Markdown, shown while the option is highlighted. */
  preview?: string;
  /** A badge, never a selection. */
  recommended?: boolean;
  /** Reported in place of the label to programs. The user never sees it. */
  value?: string;
}

export interface Question {
  /** The first line is literal but for inline code; further lines are markdown. */
  question: string;
  type: QuestionType;
  /** Empty for text. Empty for a confirm too, unless its Yes and No carry descriptions or previews. */
  options: Option[];
  id?: string;
  header?: string;
  context?: string;
  placeholder?: string;
  /** Prefilled text; on a confirm, `yes` or `no`, the recommended one. */
  default?: string;
  allow_custom?: boolean;
}

export interface Questionnaire {
  questions: Question[];
  context?: string;
  /** Milliseconds for the whole batch. */
  timeout?: number;
}

export const LIMITS = {
  questions: 200,
  options: 500,
  argumentBytes: 2 * 1024 * 1024,
  depth: 32,
  answerChars: 100_000,
  images: 10,
  imageBytes: 10 * 1024 * 1024,
} as const;

/** What the user chooses among, without Other. */
export function choicesOf(question: Question): Option[] {
  if (question.type !== "confirm") return question.options;
  return ["Yes", "No"].map((label, index) => {
    const value = label.toLowerCase();
    return { ...question.options[index], label, value, recommended: question.default === value };
  });
}

export function offersOther(question: Question): boolean {
  return question.type === "confirm" ? question.allow_custom === true : question.type !== "text";
}

/** Other is the row after the last option. */
export function otherRow(question: Question): number {
  return choicesOf(question).length;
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

export function bodyOf(question: Question): string {
  return question.question.slice(titleOf(question).length + 1);
}

/** The rows that match every word of the filter, then Other, which no filter hides. */
export function visibleRows(question: Question, filter: string): number[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const rows: number[] = [];
  choicesOf(question).forEach((option, row) => {
    if (words.every((word) => `${option.label} ${option.description ?? ""}`.toLowerCase().includes(word)))
      rows.push(row);
  });
  return offersOther(question) ? [...rows, otherRow(question)] : rows;
}
