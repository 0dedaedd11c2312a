// How a thread and a new comment look. Every line of the agent's starts with a dotted bar and is indented past the
// column of names, so nothing that the agent writes can pass for the user's words.
import type { Theme } from "@mariozechner/pi-coding-agent";
import type { CommentEntry } from "../../../../shared/review/comments.ts";
import { fileOf, isOnPlainLine } from "../../../../shared/review/places.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Comment, Message, Place } from "../../../../shared/review/schema.ts";
import { authorOf, type ShownThread } from "../../../../shared/review/threads/shown.ts";
import { replacedBy, suggestionLines } from "../../../../shared/review/threads/suggestion.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { truncate } from "../../../../shared/text/truncate.ts";
import { lastResult } from "../kit/markdown/block.ts";
import type { TextLayout } from "../kit/text-layout.ts";
import { clip, hang, widthOf } from "../kit/wrap.ts";
import { wordLines } from "./comment-text.ts";
import type { Part } from "./item.ts";

/** A draft is drawn again at each key, and its box shows all of it. */
const SHOWN_DRAFT = 2000;
const NAME_COLUMNS = 6;

/** A part that stands above a document or under one of its blocks, and so has no lines of its own. */
export type Note = Omit<Part, "line" | "lastLine"> & { id: string };

/** Starts the first line with `first`, and the others with `rest`, which is equally wide. */
function led(first: string, rest: string, width: number, draw: (width: number) => readonly string[]): string[] {
  return draw(Math.max(2, width - widthOf(rest))).map((line, at) => (at === 0 ? first : rest) + line);
}

/** The lines of a message, after its author's bar and name. */
export function spokenBy(
  by: Message["by"],
  width: number,
  theme: Theme,
  draw: (width: number) => readonly string[],
): string[] {
  const color = by === "user" ? "accent" : "customMessageLabel";
  const bar = theme.fg(color, by === "user" ? "│ " : "┆ ");
  const name = theme.bold(theme.fg(color, authorOf({ by }).padEnd(NAME_COLUMNS)));
  return led(bar + name, bar + " ".repeat(NAME_COLUMNS), width, draw);
}

/** The agent writes markdown. The user's words stay as they were typed. */
export function replyLines(text: string, width: number, layout: TextLayout): string[] {
  return spokenBy("agent", width, layout.theme, (room) => layout.markdown(cleanText(text), room));
}

/** Says only what the note's own position does not show. Inside its file, it needs no folders. */
function whereIs(place: Place, review: Review): string {
  if (isOnPlainLine(place)) return "";
  return describePlace(place, review).slice(fileOf(place, review) ? (place.path ?? "").lastIndexOf("/") + 1 : 0);
}

function draftLines(comment: Comment, review: Review, remark: string, width: number, theme: Theme): string[] {
  const words = {
    text: truncate(comment.text, SHOWN_DRAFT),
    replacement: comment.replacement,
    replaced: comment.replacement === undefined ? undefined : suggestionLines(comment, review)?.text,
    remark,
  };
  return led(theme.fg("accent", "↳ "), "  ", width, (room) => wordLines(words, room, theme));
}

export function commentNote(entry: CommentEntry, review: Review, theme: Theme): Note {
  const { id, comment } = entry;
  const render = (width: number): string[] => draftLines(comment, review, whereIs(comment, review), width, theme);
  return { kind: "comment", id, comment: entry, source: comment.text, render: lastResult(render) };
}

function headingOf(thread: ShownThread, review: Review, theme: Theme): string {
  const { number, status, place, above, resolved, ignored, hasNewReply } = thread;
  // The lines of a passage that is not in the document would point at other text.
  const where = above ? place.path : whereIs(place, review);
  const color = ignored ? "warning" : "muted";
  const parts = [
    `${theme.bold(`#${number}`)} ${theme.fg(color, resolved ? `✓ ${status}` : status)}`,
    hasNewReply && !resolved && theme.fg("customMessageLabel", "new"),
    where && theme.fg("dim", where),
  ];
  return parts.filter(Boolean).join(theme.fg("dim", " · "));
}

function threadLines(thread: ShownThread, review: Review, width: number, layout: TextLayout): string[] {
  const { theme } = layout;
  const { above, changed, quote, messages, draft, sendsAgain } = thread;
  const bar = theme.fg("accent", "│ ");
  const isAsCommented = !above && !changed;
  const spoken = messages.flatMap((message) => {
    if (message.by === "agent") return replyLines(message.text, width, layout);
    const replaced = message.replacement === undefined ? undefined : replacedBy(message, thread, review);
    return spokenBy(message.by, width, theme, (room) => wordLines({ ...message, replaced }, room, theme));
  });
  const was = theme.fg("dim", `Was on “${excerpt(quote, 200)}”`);
  const remark = sendsAgain ? "to be sent again" : "to be sent";
  return [
    ...hang(theme.fg("accent", "╭ "), headingOf(thread, review, theme), width),
    ...(isAsCommented ? [] : led(bar, bar, width, (room) => hang("", was, room))),
    ...spoken,
    ...(draft ? led(bar, bar, width, (room) => draftLines(draft, review, remark, room, theme)) : []),
  ];
}

export function threadNote(thread: ShownThread, review: Review, isFolded: boolean, layout: TextLayout): Note {
  const { theme } = layout;
  const { id, messages, draft } = thread;
  function render(width: number): string[] {
    if (!isFolded) return threadLines(thread, review, width, layout);
    const start = theme.fg("dim", ` · You: ${excerpt(messages[0]?.text || "a suggestion", 100)}`);
    return [clip(`${theme.fg("dim", "▸")} ${headingOf(thread, review, theme)}${start}`, width)];
  }
  const source = [...messages, ...(draft ? [draft] : [])].map(({ text }) => text).join("\n");
  return { kind: "thread", id, thread, isFolded, source, render: lastResult(render) };
}
