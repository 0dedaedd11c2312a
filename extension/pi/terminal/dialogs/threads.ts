// Threads and comments in stock dialogs.
import type { Ask } from "../../../../shared/ask/ask.ts";
import { type CommentEntry, wordsIn } from "../../../../shared/review/comments.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import { isLaterRound, reviewsOf } from "../../../../shared/review/review.ts";
import type { Message } from "../../../../shared/review/schema.ts";
import {
  authorOf,
  describeLooseReply,
  newComments,
  SAID_SINCE,
  type ShownThread,
  shownThreads,
} from "../../../../shared/review/threads/shown.ts";
import {
  answerTo,
  closeComment,
  removeComment,
  resolveThread,
  sendAgain,
  writeComment,
} from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import type { Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { wrap } from "../kit/wrap.ts";
import { paged, type Row } from "./kinds/view.ts";
import type { Prompts } from "./prompts.ts";

/** A row, with what choosing it does. */
type Choice = Row<() => unknown>;

/** Lines are broken here, since a line that the client broke would start without its author's name. */
const MESSAGE_COLUMNS = 64;
/** The rows of one list, where a dialog could hold any number. */
const MOST_ROWS = 200;

/** Every line starts with its author's name, so nothing that the agent writes can pass for the user's words. */
function spoken(message: Pick<Message, "by" | "text" | "replacement">): string {
  return wrap(cleanText(wordsIn(message)), MESSAGE_COLUMNS)
    .map((line) => `${authorOf(message)}: ${line}`)
    .join("\n");
}

/** The agent's words that belong to no thread: what it said since the last round, and replies to unknown numbers. */
export function agentTexts({ questionnaire, agentMessage, afterReply }: Ask): string[] {
  const hasSaid = isLaterRound(questionnaire) && agentMessage !== "" && !afterReply;
  return [
    ...(hasSaid ? [`${SAID_SINCE}\n${spoken({ by: "agent", text: agentMessage })}`] : []),
    ...(questionnaire.looseReplies ?? []).map(
      (reply) => `${excerpt(describeLooseReply(reply), 70)}\n${spoken({ by: "agent", text: reply.text })}`,
    ),
  ];
}

/** Lets the user pick from any number of rows. Gives nothing if they go back. */
export async function chooseFrom<T>(prompts: Prompts, title: string, rows: Row<T>[]): Promise<T | undefined> {
  const numbered = rows.map(([label], index): Row<number> => [label, index]);
  const size = Math.min(MOST_ROWS, prompts.pageSize());
  for (let page = 0; ; ) {
    const choice = await prompts.choose<number | "more" | "back">(title, [
      ...paged(numbered, { page, size }),
      ["Back", "back"],
    ]);
    if (choice === "more") page++;
    else if (choice !== "idle") return typeof choice === "number" ? rows[choice]?.[1] : undefined;
  }
}

export async function writeIn(
  open: CommentEntry,
  title: string,
  controller: Controller,
  prompts: Prompts,
): Promise<void> {
  const save = (text: string): void => controller.dispatch(writeComment(open, text));
  const text = await prompts.write(title, open.comment.text, save);
  if (text !== undefined) save(text);
  const closing = closeComment(open, controller.steps.comments);
  if (closing) controller.dispatch(closing);
}

function headingOf({ number, status, place, above }: ShownThread): string {
  const where = above ? place.path : describePlace(place);
  return [`#${number} ${status}`, where].filter(Boolean).join(" · ");
}

async function askAboutThread(thread: ShownThread, controller: Controller, prompts: Prompts): Promise<void> {
  const { number, quote, messages, draft, resolved } = thread;
  const answer = answerTo(thread, controller.steps.comments);
  const title = [
    headingOf(thread),
    `On “${excerpt(quote, MESSAGE_COLUMNS)}”`,
    ...messages.map(spoken),
    ...(draft ? ["To be sent:", spoken({ ...draft, by: "user" })] : []),
  ].join("\n");
  const rows: Choice[] = [
    [
      draft ? "Edit your answer…" : "Answer…",
      () => writeIn(answer, `Answer in thread #${number}`, controller, prompts),
    ],
    draft
      ? ["Remove your answer", () => controller.dispatch(removeComment(answer, controller.steps.comments))]
      : ["Send again", () => controller.dispatch(sendAgain(thread))],
    [resolved ? "Reopen" : "Resolve", () => controller.dispatch(resolveThread(thread, !resolved))],
  ];
  await (await chooseFrom(prompts, title, rows))?.();
}

async function askAboutComment(entry: CommentEntry, controller: Controller, prompts: Prompts): Promise<void> {
  const { comment } = entry;
  const heading = `Comment on ${describePlace(comment)}`;
  const rows: Choice[] = [
    ["Edit…", () => writeIn(entry, heading, controller, prompts)],
    ["Remove", () => controller.dispatch(removeComment(entry, controller.steps.comments))],
  ];
  await (await chooseFrom(prompts, `${heading}\n${spoken({ ...comment, by: "user" })}`, rows))?.();
}

function threadsOf({ questionnaire }: Ask, steps: Steps): ShownThread[] {
  return reviewsOf(questionnaire).flatMap((review) => shownThreads(review, steps));
}

/** The label of the row that leads to `askAboutThreads`. Empty if there is nothing to list. */
export function threadsLabel(ask: Ask, steps: Steps): string {
  const drafts = Object.keys(steps.comments).length;
  if (threadsOf(ask, steps).length + agentTexts(ask).length + drafts === 0) return "";
  return drafts > 0 ? `Threads and comments (${drafts} to send)…` : "Threads and comments…";
}

/** Lists the threads, the new comments and the agent's other words, until the user goes back. */
export async function askAboutThreads(ask: Ask, controller: Controller, prompts: Prompts): Promise<void> {
  for (;;) {
    const { steps } = controller;
    const rows: Choice[] = [
      ...agentTexts(ask).map((text): Choice => [`${text.split("\n")[0]}…`, () => chooseFrom(prompts, text, [])]),
      ...threadsOf(ask, steps).map(
        (thread): Choice => [
          `${headingOf(thread)}${thread.draft ? " · answered" : ""} — ${excerpt(thread.messages[0]?.text ?? "", 40)}`,
          () => askAboutThread(thread, controller, prompts),
        ],
      ),
      ...newComments(reviewsOf(ask.questionnaire), steps.comments).map(
        (entry): Choice => [
          `New, on ${describePlace(entry.comment)} — ${excerpt(wordsIn(entry.comment), 40)}`,
          () => askAboutComment(entry, controller, prompts),
        ],
      ),
    ];
    const open = rows.length > 0 && (await chooseFrom(prompts, "Threads and comments", rows));
    if (!open) return;
    await open();
  }
}
