// The API exports these types, so this file may import no type that needs a library.
import type { QuestionType } from "../kinds/question.ts";
import { count } from "../text/text.ts";

/** One question and its answer. It is stored in sessions and returned by the public API. */
export interface Answer {
  /** The question's own id, or its position from 1. */
  id: string;
  question: string;
  type: QuestionType;
  /** `delegated` is You decide. `unconfirmed` is a draft at a timeout, which the user never sent. */
  state: "answered" | "skipped" | "delegated" | "unconfirmed" | "unanswered";
  /** The chosen options' values, or their labels where they have none. A confirm gives `yes` or `no`. */
  values: string[];
  labels: string[];
  /** The answer to a text question, or the text of Other. */
  custom?: string;
  note?: string;
  /** How many images are attached. */
  images?: number;
  /** The question was not asked, because its `when` did not hold. The state is then `skipped`. */
  asked?: false;
  /** `values` and `labels` are in the user's order, first to last. */
  ranked?: true;
  /** A secret was given. Only the API's answer holds it, in `custom`. */
  secret?: true;
}

const NO_ANSWER = { skipped: "Skipped", delegated: "You decide", unanswered: "Not answered" } as const;

/** The answer for a person to read, without its note. */
export function describeAnswer(answer: Answer): string {
  if (answer.asked === false) return "Not asked";
  const labels = answer.ranked ? answer.labels.map((label, place) => `${place + 1}. ${label}`) : answer.labels;
  const given = answer.secret ? "•••••••• (secret)" : [...labels, ...(answer.custom ? [answer.custom] : [])].join(", ");
  const text = answer.state === "answered" || answer.state === "unconfirmed" ? given : NO_ANSWER[answer.state];
  const images = answer.images ? `(${count(answer.images, "image")})` : "";
  return [text, images, answer.state === "unconfirmed" ? "(unconfirmed)" : ""].filter(Boolean).join(" ");
}

/** What the user sent, with its questions, as Copy puts it on the clipboard. */
export function textToCopy(sent: { title: string; text: string }[]): string {
  return sent.map(({ title, text }) => `${title}\n${text}`).join("\n\n");
}
