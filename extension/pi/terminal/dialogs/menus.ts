// What each stock dialog says, and what its rows do.

import type { Ask } from "../../../../shared/ask/ask.ts";
import { askedSteps } from "../../../../shared/ask/asked.ts";
import { hasDrafts } from "../../../../shared/ask/draft.ts";
import { bodyOf, hasPreviews, isLongList, titleOf } from "../../../../shared/ask/question.ts";
import { kindOf } from "../../../../shared/kinds/index.ts";
import { filesIn } from "../../../../shared/review/diff.ts";
import type { Repository } from "../../../../shared/review/repository/repository.ts";
import { type Review, reviewsOf } from "../../../../shared/review/review.ts";
import { shownThreads } from "../../../../shared/review/threads/shown.ts";
import { noticeOn } from "../../../../shared/review/version.ts";
import { isDelegable } from "../../../../shared/steps/moving.ts";
import { progressOf, questionNotice } from "../../../../shared/steps/progress.ts";
import { recapLine, recapWarning } from "../../../../shared/steps/recap.ts";
import { countRecommended } from "../../../../shared/steps/recommended.ts";
import { current, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt, oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { truncate } from "../../../../shared/text/truncate.ts";
import { roundLine } from "../round-lines.ts";
import { VIEWS } from "./kinds/index.ts";
import { type Paging, paged, type Row } from "./kinds/view.ts";
import { describeFile } from "./pages.ts";
import { agentTexts, threadsLabel } from "./threads.ts";

const brief = (text: string): string => excerpt(text, 120);

/** Pi takes quadratic time to wrap a long line. */
const TITLE_CHARS = 5000;
const START = { lines: 14, chars: 1200 };

/** A dialog's title cannot scroll, so a long text shows its start and says where the rest is. */
function startOf(text: string, where: string): string {
  const start = text.slice(0, START.chars).split("\n").slice(0, START.lines).join("\n");
  return start === text
    ? text
    : `${start}\n… The whole text has ${count(text.split("\n").length, "line")}. Read the rest ${where}.`;
}

const LISTED_FILES = 8;
const READ_CHANGES = "Read the changes…";

const UNMASKED_ROW: Row = ["Type it here, where it is not hidden…", "unmasked"];

const ENDINGS: Row[] = [
  ["Reply instead…", [{ type: "reply" }]],
  ["Cancel", [{ type: "cancel" }]],
];

function notices(steps: Steps): string[] {
  return [steps.restored, questionNotice(steps), steps.hint];
}

function noticeRows(steps: Steps): Row[] {
  const entries = Object.values(steps.unsent);
  const last = entries.at(-1);
  const rows: (Row | false | undefined)[] = [
    last && [`Unsent (${entries.length})… — ${brief(last.text)}`, "unsent"],
    steps.restored !== "" &&
      hasDrafts(steps.questions, steps) && ["Clear the restored answers", [{ type: "startOver" }]],
  ];
  return rows.flatMap((row) => (row ? [row] : []));
}

/** The question comes first, since Pi's status and Herdr's label show only the start of a title. */
export function questionTitle(steps: Steps, background: string[]): string {
  const { question } = current(steps);
  const { place, total } = progressOf(steps);
  const progress = total > 1 ? ` (${place}/${total})` : "";
  const example = question.placeholder && `For example: ${question.placeholder}`;
  const parts = [
    truncate(titleOf(question), TITLE_CHARS) + progress,
    truncate(bodyOf(question).trim(), TITLE_CHARS),
    truncate(question.context ?? "", TITLE_CHARS),
    ...background,
    example,
    VIEWS[question.type].guide,
  ];
  return [...parts, ...notices(steps)].filter(Boolean).join("\n\n");
}

const isCut = ({ version }: Review): boolean => startOf(version.text, "") !== version.text;

/** A repository's changes are too long for a title, so it lists their files and says that it shows no code. */
function changesBackground({ version: { parts, text } }: Review, { summary, notes }: Repository): string {
  const files = filesIn(parts);
  const listed = files.slice(0, LISTED_FILES).map((file) => `  ${brief(describeFile(file))}`);
  const more = files.length - listed.length;
  return [
    oneLine([`${summary}.`, ...notes].join(" ")),
    brief(text.split("\n")[0] ?? ""),
    ...listed,
    more > 0 && `  … and ${count(more, "more file")}`,
    `Their code is not shown here. Pick “${READ_CHANGES}”, or use the page.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function documentBackground(review: Review): string[] {
  const { subject, version } = review;
  if (version.repository) return [changesBackground(review, version.repository)];
  const where = subject.source === "file" ? `in ${subject.name}, or on the page` : "on the page";
  return [noticeOn(subject, version), startOf(version.text, where)];
}

/**
 * The ask's documents. The first question that is shown also gets what the agent has said, and `rounds`, which has what
 * changed in each review.
 */
export function backgroundOf(ask: Ask, steps: Steps, isFirst: boolean, rounds: (string | undefined)[]): string[] {
  const reviews = reviewsOf(ask.questionnaire);
  const documents = reviews.flatMap(documentBackground);
  if (!isFirst) return documents;
  const reply = ask.afterReply && ask.agentMessage ? `The agent replied: ${ask.agentMessage}` : "";
  return [
    ...reviews.map((review, at) => roundLine(review, rounds[at], shownThreads(review, steps), reviews.length > 1)),
    startOf(reply, "on the page"),
    startOf(agentTexts(ask).join("\n"), "under Threads and comments"),
    ...documents,
  ];
}

/** The rows that lead to what a title cannot hold. */
export function reviewRows(ask: Ask, steps: Steps): Row[] {
  const reading = reviewsOf(ask.questionnaire).flatMap((review): Row[] => {
    if (review.version.repository) return [[READ_CHANGES, { read: review }]];
    const name = review.subject.source === "file" ? excerpt(review.subject.name, 60) : "the context";
    return isCut(review) || review.subject.source === "file" ? [[`Read ${name}…`, { read: review }]] : [];
  });
  const threads = threadsLabel(ask, steps);
  return threads ? [...reading, [threads, "threads"]] : reading;
}

export function recapTitle(steps: Steps): string {
  return [`Review your answers, then send. ${recapWarning(steps)}`.trim(), ...notices(steps)]
    .filter(Boolean)
    .join("\n\n");
}

export function previewsTitle(steps: Steps): string {
  const { options } = current(steps).question;
  return options
    .flatMap(({ label, preview }) => (preview ? truncate(`${label}\n${preview}`, TITLE_CHARS) : []))
    .join("\n\n");
}

/** `masks` is whether the dialogs can hide what is typed in them. `review` comes from `reviewRows`. */
export function questionRows(steps: Steps, paging: Paging, masks: boolean, review: Row[]): Row[] {
  const { question, draft } = current(steps);
  const rows: (Row | false)[] = [
    ...(kindOf(question).local && !masks ? [UNMASKED_ROW] : VIEWS[question.type].rows(steps, paging)),
    ...review,
    isLongList(question) && [`Filter… ${brief(steps.filter)}`.trim(), [{ type: "focus", field: "filter" }]],
    hasPreviews(question) && ["Show previews…", "previews"],
    !kindOf(question).local && [
      draft.note ? `Note… — ${brief(draft.note)}` : "Add a note…",
      [{ type: "focus", field: "note" }],
    ],
    ...noticeRows(steps),
    ["Skip", [{ type: "skip" }]],
    isDelegable(steps) && ["You decide", [{ type: "delegate" }]],
    steps.step > 0 && ["Back", [{ type: "turn", by: -1 }]],
    ...ENDINGS,
  ];
  return rows.filter((row) => row !== false);
}

export function recapRows(steps: Steps, paging: Paging, review: Row[]): Row[] {
  const changes = askedSteps(steps).map((step, at): Row => {
    const { question, draft } = current(steps, step);
    const { note } = draft;
    const given = brief(recapLine(steps, step).text) + (note.trim() ? ` (note: ${brief(note)})` : "");
    return [`${at + 1}. ${brief(titleOf(question))} → ${given}`, [{ type: "change", step }]];
  });
  const accept: Row[] =
    countRecommended(steps) > 0 ? [["Accept recommendations", [{ type: "acceptRecommended" }]]] : [];
  return [
    ["Send", [{ type: "next" }]],
    ...paged(changes, paging),
    ...accept,
    ...review,
    ...noticeRows(steps),
    ["Back", [{ type: "escape" }]],
    ...ENDINGS,
  ];
}
