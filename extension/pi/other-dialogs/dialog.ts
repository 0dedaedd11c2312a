// Another extension's dialog, as an ask.
import type { Outcome } from "../../../shared/ask/ending.ts";
import type { Question, Questionnaire } from "../../../shared/ask/question.ts";
import { codeBlock, titleStart } from "../../../shared/ask/verbatim.ts";
import { markDistinctly } from "../../../shared/text/hidden.ts";

/** What `select`, `confirm` or `input` gives. A dialog that is cancelled gives `undefined`, and a confirm `false`. */
export type DialogValue = string | boolean | undefined;

export interface OtherDialog {
  /** Of a `reported` dialog we know only the title, so the tab cannot answer it. */
  kind: "select" | "confirm" | "input" | "reported";
  title: string;
  message?: string;
  options?: string[];
  placeholder?: string;
  /** Settles when the dialog has closed in the terminal. */
  closed: Promise<DialogValue>;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: extensions colour their titles and labels
const withoutColours = (text: string): string => text.replace(/\x1b\[[\d;:]*m/g, "");

/** A label has one line on the page. */
const labelOf = (option: string): string => markDistinctly(withoutColours(option)).replaceAll("\n", " ↵ ");

function questionOf({ kind, options = [], placeholder }: OtherDialog, question: string): Question {
  if (kind === "confirm") return { question, type: "confirm", options: [] };
  if (kind !== "select")
    return { question, type: "text", options: [], sendsEmpty: "always", placeholder: labelOf(placeholder ?? "") };
  return { question, type: "select", optionsOnly: true, options: options.map((text) => ({ label: labelOf(text) })) };
}

/** `mask` hides the user's secrets. A dialog often asks whether a command may run, so its text is not read as markdown. */
export function questionnaireOf(given: OtherDialog, mask: <T>(value: T) => T): Questionnaire {
  const { title, message, options } = given;
  const dialog = { ...given, ...mask({ title, message, options }) };
  const plainTitle = withoutColours(dialog.title).trim();
  const start = titleStart(plainTitle);
  const whole = [start === plainTitle ? "" : dialog.title, dialog.message].filter(Boolean).join("\n\n");
  const question = questionOf(dialog, start || "An extension waits for you");
  return { questions: [question], ...(whole && { context: codeBlock(whole) }) };
}

/** What the dialog gives for the user's send or cancel on the page. */
export function valueFor({ kind, options = [] }: OtherDialog, { status, drafts: [draft] }: Outcome): DialogValue {
  const sent = status === "answered" ? draft : undefined;
  const [row = -1] = sent?.selected ?? [];
  if (kind === "confirm") return row === 0;
  return kind === "select" ? options[row] : sent?.text;
}

/** How the tab names what the user gave in the terminal. What they typed there may be a password, so it is left out. */
export function describeValue({ kind }: OtherDialog, value: string | boolean): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return kind === "select" ? labelOf(value) : "(typed in the terminal)";
}
