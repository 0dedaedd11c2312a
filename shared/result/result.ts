import { completedDrafts } from "../ask/approval.ts";
import { askedSteps } from "../ask/asked.ts";
import { blankDraft } from "../ask/draft.ts";
import type { Image, Outcome, Status } from "../ask/ending.ts";
import { numberOf, type Question, titleOf } from "../ask/question.ts";
import type { Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { isOnFile, whereIs } from "../review/report.ts";
import type { ReportedComment } from "../review/reported.ts";
import { excerpt } from "../text/excerpt.ts";
import { count } from "../text/text.ts";
import type { Answer } from "./answer.ts";
import { notAsked, toAnswer } from "./to-answer.ts";

/** The `details` of a tool result. Pi stores it, so every later release must read version 1. */
export interface Details {
  version: 1;
  status: Status;
  answers: Answer[];
  message?: string;
  comments?: ReportedComment[];
  /** The changes that the user has reviewed, as in the line that starts with `Reviewed:`. */
  reviewed?: string;
  /** It is a review that the model did not ask for. */
  startedByUser?: true;
  /** That review is of a text that has changed since. */
  isOutdated?: true;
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

const FILE_DIFFERS = "The file has changed since the user saw it. The answer is about the earlier text.";
const CHANGES_DIFFER = "The repository has changed since the user saw it. The answer is about the earlier changes.";

/** A timeout shorter than this was most likely meant in seconds. */
const SHORT_TIMEOUT_MS = 10_000;

function answerText(question: Question, draft: Draft, file?: string): string {
  if (draft.state === "answered") return kindOf(question).resultText(question, draft, file);
  return { open: "", skipped: "(skipped)", delegated: "(you decide)" }[draft.state];
}

/** The start of a question's line. */
type Label = (question: Question, index: number) => string;

const numberLabel: Label = (question, index) => `${numberOf(question, index)} ->`;

function answerLine(label: string, question: Question, draft: Draft, file?: string): string {
  const note = draft.note.trim() ? `(note: ${JSON.stringify(draft.note)})` : "";
  const images = draft.images.length > 0 ? `(${count(draft.images.length, "image")})` : "";
  return [label, answerText(question, draft, file), note, images].filter(Boolean).join(" ");
}

function afterReply(questions: Question[], at: Outcome["at"]): string {
  const kept = "Their answers so far are kept for when you ask again, after your reply.";
  const question = at && questions[at.step];
  if (!question) return kept;
  const option = choicesOf(question)[at.row ?? -1];
  const quoted = (text: string): string => JSON.stringify(excerpt(text, 200));
  const where = `question ${numberOf(question, at.step)}, ${quoted(titleOf(question))}`;
  return `They were on ${where}${option ? `, at the option ${quoted(option.label)}` : ""}. ${kept}`;
}

export function commentLine(comment: ReportedComment, hasFile = false): string {
  const where = whereIs(comment, hasFile);
  const suggestion = comment.replacement === undefined ? "" : ` Replace with: ${JSON.stringify(comment.replacement)}`;
  const number = comment.id === undefined ? "" : ` [#${comment.id}]`;
  const text = JSON.stringify(comment.text) + restOfRange(comment) + suggestion + number;
  return isOnFile(comment)
    ? `Comment on file ${where}: ${text}`
    : `Comment on ${JSON.stringify(comment.quote)} (${where}): ${text}`;
}

function restOfRange({ alsoSelected, inDiff }: ReportedComment): string {
  if (!alsoSelected) return "";
  return ` Also selected, ${inDiff?.side === "old" ? "unchanged" : "removed"}: ${JSON.stringify(alsoSelected)}`;
}

/** The last line of a result that has comments. */
function howToReply(comments: ReportedComment[]): string {
  const { source } = comments.find((comment) => comment.source !== "context") ?? { source: "context" };
  const example = JSON.stringify([{ id: comments[0]?.id, text: "…" }]);
  return `To answer a comment, ask again with the same ${source} and replies: ${example}.`;
}

/** What the model gets, and what the session keeps. */
export function formatResult(questions: Question[], outcome: Outcome, labelOf = numberLabel): Result {
  const { status, message, reviewed, comments = [], timeout = SHORT_TIMEOUT_MS } = outcome;
  const timedOut = status === "timed_out";
  const lines: string[] = [];
  const drafts = timedOut ? completedDrafts(questions, outcome.drafts) : outcome.drafts;
  const asked = askedSteps({ questions, drafts });
  const answers = questions.map((question, index): Answer => {
    if (!asked.includes(index)) {
      if (status !== "answered") return toAnswer(question, index);
      lines.push(`${labelOf(question, index)} (not asked)`);
      return notAsked(question, index);
    }
    const draft = drafts[index] ?? blankDraft(question);
    const reported = (status === "answered" || (timedOut && draft.state !== "open")) && draft;
    if (!reported) return toAnswer(question, index);
    const line = answerLine(labelOf(question, index), question, reported, outcome.files?.[index]);
    lines.push(timedOut ? `${line} (unconfirmed)` : line);
    return { ...toAnswer(question, index, reported), ...(timedOut && { state: "unconfirmed" }) };
  });
  if (lines.length > 0 && timedOut) lines.unshift("These drafts were never sent. Do not take them as decisions:");
  if (status !== "answered") lines.unshift(HEADLINES[status]);
  if (message) lines.push(`The user replied instead: ${JSON.stringify(message)}`, afterReply(questions, outcome.at));
  if (reviewed) lines.push(`Reviewed: ${reviewed}`);
  lines.push(...comments.map((comment) => commentLine(comment, outcome.hasFile)));
  if (outcome.fileChanged) lines.push(reviewed ? CHANGES_DIFFER : FILE_DIFFERS);
  if (timeout < SHORT_TIMEOUT_MS) lines.push(`The timeout was ${timeout / 1000} s: its unit is milliseconds.`);
  if (comments.length > 0 && !outcome.noReplies) lines.push(howToReply(comments));
  return {
    content: [
      { type: "text", text: lines.join("\n") },
      ...(outcome.images ?? []).map((image) => ({ type: "image" as const, ...image })),
    ],
    details: {
      version: 1,
      status,
      answers,
      ...(message && { message }),
      ...(reviewed && { reviewed }),
      ...(comments.length > 0 && { comments }),
    },
  };
}

/** The same result, with `heading` as the first line of its text. */
export function withHeading(heading: string, { content, details }: Result): Result {
  const headed = content.map((part) =>
    part.type === "text" ? { ...part, text: part.text ? `${heading}\n${part.text}` : heading } : part,
  );
  return { content: headed, details };
}

/** For a host that takes no images. */
export function textOf({ content }: Result): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}
