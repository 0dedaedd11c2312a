// What each stock dialog says, and what its rows do.
import { describeAnswer, toAnswer } from "../../../shared/answer.ts";
import { isChosen } from "../../../shared/draft.ts";
import {
  bodyOf,
  choicesOf,
  hasPreviews,
  isLongList,
  offersOther,
  otherRow,
  titleOf,
  visibleRows,
} from "../../../shared/question.ts";
import { countRecommended } from "../../../shared/steps/moving.ts";
import type { Action } from "../../../shared/steps/reduce.ts";
import { current, type Steps } from "../../../shared/steps/state.ts";
import { excerpt, oneLine } from "../../../shared/text.ts";
import type { Row } from "./prompts.ts";

/** Actions, or one of the two things that only a dialog needs. */
export type Choice = Action[] | "more" | "previews";

const brief = (text: string): string => excerpt(text, 120);

const ENDINGS: Row<Choice>[] = [
  ["Reply instead…", [{ type: "reply" }]],
  ["Cancel", [{ type: "cancel" }]],
];

/** The question comes first, since Pi's status and Herdr's label show only the start of a title. */
export function questionTitle(steps: Steps, context: string): string {
  const { question } = current(steps);
  const progress = steps.questions.length > 1 ? ` (${steps.step + 1}/${steps.questions.length})` : "";
  const example = question.placeholder && `For example: ${question.placeholder}`;
  const parts = [titleOf(question) + progress, bodyOf(question).trim(), question.context, context, example, steps.hint];
  return parts.filter(Boolean).join("\n\n");
}

export function previewsTitle(steps: Steps): string {
  const { options } = current(steps).question;
  return options.flatMap(({ label, preview }) => (preview ? `${label}\n${preview}` : [])).join("\n\n");
}

function optionRow(steps: Steps, row: number): Row<Choice> {
  const { question, draft } = current(steps);
  const option = choicesOf(question)[row];
  const chosen = isChosen(question, draft, row);
  const detail = option ? oneLine(option.description ?? "") : brief(draft.text);
  const text = `${option?.label ?? "Other…"}${option?.recommended ? " (Recommended)" : ""}${detail && ` — ${detail}`}`;
  const pick: Action = { type: "pick", row };
  if (question.type === "multiselect") return [`${chosen ? "[x]" : "[ ]"} ${text}`, [pick]];
  return [chosen ? `${text} ✓` : text, option ? [pick, { type: "next" }] : [{ type: "focus", field: "text" }]];
}

/** `page` counts the times that More was chosen. */
export interface Paging {
  page: number;
  size: number;
}

function paged(rows: Row<Choice>[], { page, size }: Paging): Row<Choice>[] {
  const pages = Math.ceil(rows.length / size);
  if (pages <= 1) return rows;
  return [...rows.slice((page % pages) * size).slice(0, size), [`More… (${(page % pages) + 1}/${pages})`, "more"]];
}

export function questionRows(steps: Steps, paging: Paging): Row<Choice>[] {
  const { question, draft } = current(steps);
  const options = visibleRows(question, steps.filter).filter((row) => row !== otherRow(question));
  const rows: (Row<Choice> | false)[] = [
    ...paged(
      options.map((row) => optionRow(steps, row)),
      paging,
    ),
    offersOther(question) && optionRow(steps, otherRow(question)),
    question.type === "multiselect" && ["Done", [{ type: "next" }]],
    question.type === "text" && ["Type an answer…", [{ type: "focus", field: "text" }]],
    isLongList(question) && [`Filter… ${brief(steps.filter)}`.trim(), [{ type: "focus", field: "filter" }]],
    hasPreviews(question) && ["Show previews…", "previews"],
    [draft.note ? `Note… — ${brief(draft.note)}` : "Add a note…", [{ type: "focus", field: "note" }]],
    ["Skip", [{ type: "skip" }]],
    question.type !== "confirm" && ["You decide", [{ type: "delegate" }]],
    steps.step > 0 && ["Back", [{ type: "go", step: steps.step - 1 }]],
    ...ENDINGS,
  ];
  return rows.filter((row) => row !== false);
}

export function reviewRows(steps: Steps, paging: Paging): Row<Choice>[] {
  const changes = steps.questions.map((question, step): Row<Choice> => {
    const answer = toAnswer(question, step, steps.drafts[step]);
    const note = answer.note ? ` (note: ${brief(answer.note)})` : "";
    const label = `${step + 1}. ${brief(titleOf(question))} → ${brief(describeAnswer(answer))}${note}`;
    return [label, [{ type: "change", step }]];
  });
  const accept: Row<Choice>[] =
    countRecommended(steps) > 0 ? [["Accept recommendations", [{ type: "acceptRecommended" }]]] : [];
  return [
    ["Send", [{ type: "next" }]],
    ...paged(changes, paging),
    ...accept,
    ["Back", [{ type: "escape" }]],
    ...ENDINGS,
  ];
}
