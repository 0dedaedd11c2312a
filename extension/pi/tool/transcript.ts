import type { SourceInfo, Theme } from "@mariozechner/pi-coding-agent";
import { bodyOf, type Question, type Questionnaire, titleOf } from "../../../shared/ask/question.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { asText, type Fields, isFields } from "../../../shared/repair/values.ts";
import { type Answer, describeAnswer } from "../../../shared/result/answer.ts";
import { wordsIn } from "../../../shared/review/comments.ts";
import { isOnFile, whereIs } from "../../../shared/review/report.ts";
import { excerpt, oneLine } from "../../../shared/text/excerpt.ts";
import { markHidden } from "../../../shared/text/hidden.ts";
import { withPlainLineEnds } from "../../../shared/text/line-ends.ts";
import { cleanText, count, shorten } from "../../../shared/text/text.ts";
import { resultsIn } from "../delivery/entries.ts";

type Colors = Pick<Theme, "fg" | "bold">;

const ENDINGS = new Map([
  ["cancelled", "Cancelled"],
  ["timed_out", "Timed out"],
  ["aborted", "Aborted"],
  ["unavailable", "No user available"],
]);
const STATES = ["answered", "skipped", "delegated", "unconfirmed", "unanswered"] as const;
const SIDES = ["old", "new"] as const;
const QUOTED_CHARS = 5000;
const FOLDED = { answers: 12, chars: 300 };

/** On Node 20, Pi wraps a line in quadratic time. */
function breakLongLines(text: string): string {
  return text
    .split("\n")
    .flatMap((line) => line.match(/.{1,2000}/gsu) ?? "")
    .join("\n");
}

/** Draws a call while it streams, so `args` may be incomplete or of any shape. */
export function renderCall(name: string, args: unknown, theme: Colors): string {
  const questions = isFields(args) && Array.isArray(args.questions) ? args.questions.length : 0;
  const summary = questions > 0 ? theme.fg("muted", ` ${count(questions, "question")}`) : "";
  return theme.fg("toolTitle", theme.bold(name)) + summary;
}

/** Session files can be edited, and can hold the results of another package's `ask_user`. */
function readAnswer(stored: unknown): Answer | undefined {
  if (!isFields(stored)) return undefined;
  const state = STATES.find((known) => known === stored.state);
  if (!state) return undefined;
  return {
    id: "",
    question: asText(stored.question),
    type: "text",
    state,
    values: [],
    labels: Array.isArray(stored.labels) ? stored.labels.map(asText) : [],
    custom: asText(stored.custom),
    note: asText(stored.note),
    images: typeof stored.images === "number" ? stored.images : 0,
    ...(stored.asked === false && { asked: false }),
    ...(stored.ranked === true && { ranked: true }),
    ...(stored.secret === true && { secret: true }),
  };
}

const lineOf = (stored: unknown): number | undefined => (typeof stored === "number" ? stored : undefined);

/** A stored comment's quote, and where that is. */
function describePassage(stored: Record<string, unknown>, hasFile: boolean): string {
  const quote = `“${excerpt(asText(stored.quote), 60)}”`;
  const line = lineOf(stored.line);
  const lastLine = lineOf(stored.lastLine);
  const diff = stored.inDiff;
  if (!line) return quote;
  const inDiff = isFields(diff)
    ? {
        path: excerpt(asText(diff.path), 300),
        side: SIDES.find((side) => side === diff.side),
        line: lineOf(diff.line),
        lastLine: lineOf(diff.lastLine),
        staged: diff.staged === true || undefined,
        commit: excerpt(asText(diff.commit), 40),
        occurrence: lineOf(diff.occurrence),
      }
    : undefined;
  const source = stored.source === "file" || stored.source === "changes" ? stored.source : "context";
  const passage = { source, line, lastLine, inDiff, quote, gone: stored.gone === true || undefined } as const;
  return isOnFile(passage) ? `file ${whereIs(passage)}` : `${quote} (${whereIs(passage, hasFile)})`;
}

function plainText(content: unknown): string {
  const blocks = Array.isArray(content) ? content : [{ text: content }];
  return blocks.map((block) => (isFields(block) ? asText(block.text) : "")).join("\n");
}

/** The call's questions, which show what each answer was about. Undefined if the arguments were refused. */
function askedIn(args: unknown): Questionnaire | undefined {
  try {
    return repairArguments(args);
  } catch {
    return undefined;
  }
}

/** The texts that were shown with a question and its chosen options, and that the user therefore approved. */
function approved(answer: Answer, asked: Question | undefined): (string | undefined)[] {
  const chosen = asked?.options.filter(({ label }) => answer.labels.includes(label)) ?? [];
  return [bodyOf(answer), asked?.context, ...chosen.flatMap(({ description, preview }) => [description, preview])];
}

/** Each question beside its answer. Expanded, also what `args` showed with them. */
function renderDetails(details: Fields, expanded: boolean, theme: Colors, args: unknown): string {
  const isPending = details.status === "pending";
  const fit = (text: string): string => (expanded ? breakLongLines(cleanText(text)) : excerpt(text, FOLDED.chars));
  const answers = [details.answers].flat().flatMap((stored) => readAnswer(stored) ?? []);
  const shown = expanded ? answers : answers.slice(0, FOLDED.answers);
  const asked = expanded ? askedIn(args) : undefined;
  const quoted = (texts: (string | undefined)[]): string[] =>
    texts.flatMap((text) =>
      expanded && text?.trim()
        ? theme.fg("muted", breakLongLines(shorten(cleanText(text), QUOTED_CHARS)).replace(/^/gm, "│ "))
        : [],
    );
  const lines = shown.flatMap((answer, index) => {
    const given = theme.fg(answer.state === "answered" ? "accent" : "muted", fit(describeAnswer(answer)));
    const note = answer.note ? theme.fg("muted", ` (note: ${fit(answer.note)})`) : "";
    const title = plainTitle(fit(titleOf(answer)));
    const line = isPending ? title : `${title} ${theme.fg("dim", "→")} ${given}${note}`;
    return [line, ...quoted(approved(answer, asked?.questions[index]))];
  });
  const reviewed = asText(details.reviewed) || asked?.changes;
  const onDisk = reviewed ? `Changes: ${reviewed}` : asked?.file && `File: ${asked.file}`;
  const replies = (asked?.replies ?? []).map(({ id, text }) => `Reply${id ? ` to #${id}` : ""}: ${text}`);
  lines.unshift(...quoted([markHidden(withPlainLineEnds(asked?.context ?? "")), onDisk, ...replies]));
  if (shown.length < answers.length) lines.push(theme.fg("muted", `… ${answers.length - shown.length} more`));
  for (const comment of Array.isArray(details.comments) ? details.comments.filter(isFields) : []) {
    const passage = describePassage(comment, isFields(args) && Boolean(args.file || args.changes));
    const replacement = typeof comment.replacement === "string" ? cleanText(comment.replacement) : undefined;
    const words = wordsIn({ text: asText(comment.text), replacement });
    const number = typeof comment.id === "number" ? theme.fg("dim", ` #${comment.id}`) : "";
    lines.push(`On ${passage}: ${theme.fg("accent", fit(words))}${number}`);
  }
  const ending = ENDINGS.get(asText(details.status));
  if (isPending) lines.push(theme.fg("muted", "Asked without waiting. Nothing is approved yet."));
  const isReview = details.startedByUser === true;
  if (details.late === true)
    lines.unshift(theme.fg("toolTitle", theme.bold(isReview ? "Review from you" : "Late answer")));
  if (ending && !isReview) lines.push(theme.fg("warning", `${ending}. Nothing was approved.`));
  if (asText(details.message)) lines.push(`Replied instead: ${theme.fg("accent", fit(asText(details.message)))}`);
  return lines.join("\n");
}

/** Draws a tool's result, or a message that holds one or more results. */
export function renderResult(
  result: { content?: unknown; details?: unknown },
  expanded: boolean,
  theme: Colors,
  args?: unknown,
): string {
  const known = resultsIn(result.details).filter(({ version, answers }) => version === 1 && Array.isArray(answers));
  if (known.length === 0) return theme.fg("toolOutput", shorten(plainText(result.content).trim(), 2000));
  return known.map((details) => renderDetails(details, expanded, theme, args)).join("\n\n");
}

export function describeClash(name: string, rival: SourceInfo): string {
  const from = /^(npm|git):/.test(rival.source) ? rival.source : rival.path;
  return `pi-ask-web's tool is off: ${oneLine(from)} also provides ${name}. Remove that package, or set toolName in ask-web.json.`;
}
