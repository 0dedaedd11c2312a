// What each stock dialog says, and what its rows do.

import type { Ask } from "../../../../shared/ask/ask.ts";
import { askedSteps } from "../../../../shared/ask/asked.ts";
import { hasDrafts } from "../../../../shared/ask/draft.ts";
import { bodyOf, hasPreviews, isLongList, titleOf } from "../../../../shared/ask/question.ts";
import { kindOf } from "../../../../shared/kinds/index.ts";
import { reviewsOf } from "../../../../shared/review/review.ts";
import { shownThreads } from "../../../../shared/review/threads/shown.ts";
import { noticeOn } from "../../../../shared/review/version.ts";
import { isDelegable } from "../../../../shared/steps/moving.ts";
import { progressOf, questionNotice } from "../../../../shared/steps/progress.ts";
import { recapLine, recapWarning } from "../../../../shared/steps/recap.ts";
import { countRecommended } from "../../../../shared/steps/recommended.ts";
import { current, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { truncate } from "../../../../shared/text/truncate.ts";
import { roundLine } from "../round-lines.ts";
import { VIEWS } from "./kinds/index.ts";
import { type Paging, paged, type Row } from "./kinds/view.ts";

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

/** The ask's context. The first question that is shown also gets the agent's answer to Reply instead. */
export function backgroundOf(ask: Ask, steps: Steps, isFirst: boolean, rounds: (string | undefined)[]): string[] {
  const reply = isFirst && ask.afterReply && ask.agentMessage ? `The agent replied: ${ask.agentMessage}` : "";
  const reviews = reviewsOf(ask.questionnaire);
  return [
    ...(isFirst ? reviews : []).map((review, at) =>
      roundLine(review, rounds[at], shownThreads(review, steps), reviews.length > 1),
    ),
    startOf(reply, "on the page"),
    ...reviews.flatMap(({ subject, version }) => [
      noticeOn(subject, version),
      startOf(version.text, subject.source === "file" ? `in ${subject.name}, or on the page` : "on the page"),
    ]),
  ];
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

/** `masks` is whether the dialogs can hide what is typed in them. */
export function questionRows(steps: Steps, paging: Paging, masks: boolean): Row[] {
  const { question, draft } = current(steps);
  const rows: (Row | false)[] = [
    ...(kindOf(question).local && !masks ? [UNMASKED_ROW] : VIEWS[question.type].rows(steps, paging)),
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

export function recapRows(steps: Steps, paging: Paging): Row[] {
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
    ...noticeRows(steps),
    ["Back", [{ type: "escape" }]],
    ...ENDINGS,
  ];
}
