// What stands above a document: its name, what the agent has said, what has changed, and the threads with no passage.
import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import type { Reply } from "../../../../shared/review/schema.ts";
import {
  describeEarlierReview,
  describeLooseReply,
  SAID_SINCE,
  type ShownThread,
} from "../../../../shared/review/threads/shown.ts";
import { noticeOn } from "../../../../shared/review/version.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { lastResult } from "../kit/markdown/block.ts";
import { hang, type TextLayout, wrap } from "../kit/text-layout.ts";
import { roundLine } from "../round-lines.ts";
import type { Document } from "./item.ts";
import { type Note, replyLines, spokenBy, threadNote } from "./thread-items.ts";

/** Whether the item with this id is folded. `atFirst` holds until the user folds or unfolds it. */
export type IsFolded = (id: string, atFirst: boolean) => boolean;

/** How many lines are shown of what the agent has said, while that is folded. */
const SAID_LINES = 4;
/** A shorter text has no fold. */
const SAID_CHARS = 260;

export function remark(source: string, color: ThemeColor, theme: Theme): Omit<Note, "id"> {
  return { kind: "remark", source, render: lastResult((width) => wrap(theme.fg(color, source), width)) };
}

export function looseReplyLines(reply: Reply, width: number, layout: TextLayout): string[] {
  const { theme } = layout;
  return [
    ...hang(theme.fg("customMessageLabel", "╭ "), theme.fg("muted", oneLine(describeLooseReply(reply))), width),
    ...replyLines(reply.text, width, layout),
  ];
}

function saidNote(said: string, isFolded: IsFolded, layout: TextLayout): Note {
  const { theme } = layout;
  const isLong = said.length > SAID_CHARS || said.split("\n").length > SAID_LINES;
  const folded = isLong ? isFolded("said", true) : undefined;
  function render(width: number): string[] {
    const all = spokenBy("agent", width, theme, (room) => layout.markdown(said, room));
    const heading = hang(theme.fg("customMessageLabel", "╭ "), theme.fg("muted", SAID_SINCE), width);
    if (!folded || all.length <= SAID_LINES) return [...heading, ...all];
    const rest = `… ${count(all.length - SAID_LINES + 1, "more line")}`;
    const more = `${theme.fg("warning", rest)}  ${theme.fg("muted", "x")} ${theme.fg("dim", "unfold")}`;
    return [...heading, ...all.slice(0, SAID_LINES - 1), ...hang(theme.fg("customMessageLabel", "┆ "), more, width)];
  }
  return { kind: "remark", id: "said", isFolded: folded, source: said, render: lastResult(render) };
}

/** The agent's words that belong to no thread. They stand above the first document. */
export function agentNotes(said: string, replies: Reply[], isFolded: IsFolded, layout: TextLayout): Note[] {
  const loose = replies.map((reply, at): Note => {
    const render = lastResult((width) => looseReplyLines(reply, width, layout));
    return { kind: "remark", id: `reply ${at}`, source: reply.text, render };
  });
  return said ? [saidNote(said, isFolded, layout), ...loose] : loose;
}

/** The heading with the file's name, which divides the file from the context above it. */
function nameNote({ review, index }: Document, theme: Theme): Note {
  const { name } = review.subject;
  const render = (width: number): string[] => ["", ...wrap(theme.bold(`━━ ${oneLine(name)}`), width), ""];
  return { kind: "remark", id: `name ${index}`, source: name, heading: { depth: 0, text: name }, render };
}

/** An earlier review's threads are folded to one line, except for those with a new reply or an answer. */
function threadsAbove(
  { review, index }: Document,
  threads: ShownThread[],
  isFolded: IsFolded,
  layout: TextLayout,
): Note[] {
  const id = `earlier review ${index}`;
  const heading = describeEarlierReview(threads);
  const folded = isFolded(id, true);
  const notes = threads
    .filter((thread) => thread.above === "notFound" || (thread.above && !(folded && thread.folded)))
    .map((thread) => {
      const isOpenedWithList = !folded && !thread.resolved;
      return threadNote(thread, review, isFolded(foldIdOf(thread), thread.folded && !isOpenedWithList), layout);
    });
  if (!heading) return notes;
  return [{ ...remark(`${folded ? "▸" : "▾"} ${heading}`, "muted", layout.theme), id, isFolded: folded }, ...notes];
}

/** A fold that the user chose holds until the thread is resolved, opened again or answered. */
export function foldIdOf({ id, folded, draft }: ShownThread): string {
  return `${id} ${folded} ${draft !== undefined}`;
}

export function prefaceOf(
  document: Document,
  threads: ShownThread[],
  { hasOther, isFolded, fromAgent }: { hasOther: boolean; isFolded: IsFolded; fromAgent: Note[] },
  layout: TextLayout,
): Note[] {
  const { theme } = layout;
  const { review, index } = document;
  const { repository } = review.version;
  const sentences: [text: string | undefined, color: ThemeColor][] = [
    [repository?.summary, "muted"],
    [repository?.notes.join(" "), "warning"],
    [roundLine(review, document.roundSummary(), threads, hasOther), "warning"],
    [noticeOn(review.subject, review.version), "warning"],
  ];
  const remarks = sentences.flatMap(([text, color], at) =>
    text ? { ...remark(oneLine(text), color, theme), id: `remark ${index} ${at}` } : [],
  );
  return [
    ...(index > 0 ? [nameNote(document, theme)] : []),
    ...remarks,
    ...fromAgent,
    ...threadsAbove(document, threads, isFolded, layout),
  ];
}
