import { type Answer, type Status, toAnswer } from "./answer.ts";
import { blankDraft, customText, type Draft, typedText } from "./draft.ts";
import { choicesOf, type Question } from "./question.ts";
import { count } from "./text.ts";

export interface Image {
  mimeType: string;
  /** Base64. */
  data: string;
}

/** How an ask ended. */
export interface Outcome {
  status: Status;
  /** The sent answers; for any other status, the drafts as they stood. */
  drafts: Draft[];
  /** The sent images, in the order of their questions. */
  images?: Image[];
  /** What the user replied instead. */
  message?: string;
}

/** The `details` of a tool result. Pi stores it, so every later release must read version 1. */
export interface Details {
  version: 1;
  status: Status;
  answers: Answer[];
  message?: string;
}

export interface Result {
  content: ({ type: "text"; text: string } | ({ type: "image" } & Image))[];
  details: Details;
}

const HEADLINES: Record<Exclude<Status, "answered">, string> = {
  cancelled: "Cancelled by the user. Nothing was approved.",
  timed_out: "Timed out before the user sent an answer. Nothing was approved.",
  aborted: "Aborted before the user sent an answer. Nothing was approved.",
  unavailable:
    "No user available to answer. Nothing was approved. Ask in plain text, or use your best judgment for what can be undone.",
};

function choiceText(question: Question, draft: Draft): string {
  const choices = choicesOf(question);
  const labels = draft.selected.map((row) => {
    const label = choices[row]?.label ?? "";
    return choices.some((twin, at) => at !== row && twin.label === label) ? `${label} (option ${row + 1})` : label;
  });
  if (question.type === "multiselect") return JSON.stringify(labels);
  const [label = ""] = labels;
  if (question.type === "confirm") return label.toLowerCase();
  // A label that looks like one of the markers is quoted, so that it cannot pass for it.
  return /^\((?:skipped|you decide|custom|note:)/.test(label) ? JSON.stringify(label) : label;
}

function answerText(question: Question, draft: Draft): string {
  if (draft.state === "open") return "";
  if (draft.state !== "answered") return draft.state === "skipped" ? "(skipped)" : "(you decide)";
  const custom = customText(question, draft);
  if (question.type === "text") return JSON.stringify(custom);
  const choice = choiceText(question, draft);
  return custom || !choice ? `${choice} (custom) ${JSON.stringify(custom)}`.trimStart() : choice;
}

function answerLine(question: Question, index: number, draft: Draft): string {
  const note = draft.note.trim() ? `(note: ${JSON.stringify(draft.note)})` : "";
  const images = draft.images.length > 0 ? `(${count(draft.images.length, "image")})` : "";
  return [`${index + 1} ->`, answerText(question, draft), note, images].filter(Boolean).join(" ");
}

/** What a timeout may report: completed questions and typed text, but no browsed option and no confirm's choice. */
function unconfirmed(question: Question, draft: Draft): Draft | undefined {
  if (draft.state !== "open" && question.type !== "confirm") return { ...draft, images: [] };
  const text = typedText(question, draft);
  if (!text && !draft.note.trim()) return undefined;
  return { state: text ? "answered" : "open", selected: [], other: Boolean(text), text, note: draft.note, images: [] };
}

/** What the model gets, and what the session keeps. */
export function formatResult(questions: Question[], outcome: Outcome): Result {
  const { status, message } = outcome;
  const timedOut = status === "timed_out";
  const lines: string[] = [];
  const answers = questions.map((question, index): Answer => {
    const draft = outcome.drafts[index] ?? blankDraft(question);
    const reported = timedOut ? unconfirmed(question, draft) : status === "answered" && draft;
    if (!reported) return toAnswer(question, index);
    lines.push(answerLine(question, index, reported) + (timedOut ? " (unconfirmed)" : ""));
    return { ...toAnswer(question, index, reported), ...(timedOut && { state: "unconfirmed" }) };
  });
  if (lines.length > 0 && timedOut) lines.unshift("These drafts were never sent. Do not take them as decisions:");
  if (status !== "answered") lines.unshift(HEADLINES[status]);
  if (message) lines.push(`The user replied instead: ${JSON.stringify(message)}`);
  return {
    content: [
      { type: "text", text: lines.join("\n") },
      ...(outcome.images ?? []).map((image) => ({ type: "image" as const, ...image })),
    ],
    details: { version: 1, status, answers, ...(message && { message }) },
  };
}
