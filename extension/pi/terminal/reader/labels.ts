// What the reader says around the text: its gutter, where the user is, its keys, and its lines on the question.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { MOVE_KEYS } from "../../../../shared/review/moves.ts";
import { touches } from "../../../../shared/review/places.ts";
import type { Steps } from "../../../../shared/steps/state.ts";
import { excerpt, oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import { columns, widthOf } from "../kit/wrap.ts";
import { roundLine } from "../round-lines.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import type { Contents } from "./contents.ts";
import { type Item, takesComments } from "./item.ts";
import { currentFile, foldAtHand, openThreadItems } from "./moves.ts";
import type { Progress } from "./progress.ts";
import { threadAtHand } from "./thread-keys.ts";
import type { Viewport } from "./viewport.ts";

const CHANGE_MARKS = {
  added: ["toolDiffAdded", "+"],
  changed: ["warning", "~"],
  removed: ["toolDiffRemoved", "-"],
} as const;

/** The gutter's mark for a change since the last round. A diff always gets `~`, since its rows have their own `+` and `-`. */
export function changeMark({ change, moved, file }: Item, theme: Theme): string {
  if (!change) return moved ? `${theme.fg("mdLink", "↕")} ` : "  ";
  const [color, mark] = CHANGE_MARKS[file ? "changed" : change];
  return `${theme.fg(color, mark)} `;
}

/** Whether the item is a comment that will be sent, or part of its passage. */
export function isCommented(item: Item, { comments }: Steps): boolean {
  if (!takesComments(item)) return item.kind === "comment";
  const { review } = item.document;
  const isAbove = (id: string): boolean => review.threads.some((thread) => thread.id === id && thread.above);
  return Object.entries(comments).some(([id, comment]) => touches(comment, review, item) && !isAbove(id));
}

export function hasOpenThread(item: Item, { resolved }: Steps): boolean {
  const { review } = item.document;
  if (!takesComments(item)) return false;
  return review.threads.some(({ id, above, place }) => !above && !resolved[id] && touches(place, review, item));
}

export function ruled(label: string, width: number, theme: Theme): string {
  const rest = "─".repeat(Math.max(0, width - widthOf(label) - 4));
  return `${theme.fg("borderMuted", "──")} ${theme.fg("muted", label)} ${theme.fg("borderMuted", rest)}`;
}

/** Cuts a long path at its start, since its end has the file's name. */
function endOf(path: string, width: number): string {
  const excess = widthOf(path) - width;
  return excess > 0 ? `…${columns(path, excess + 1, width - 1)}` : path;
}

function viewedCount(contents: Contents): string {
  const headers = contents.headers();
  const viewed = headers.filter((header) => contents.stateOf(header).viewed).length;
  return `${viewed} of ${count(headers.length, "file")} viewed`;
}

/** Such as `thread 2 of 5` or `change 1 of 3`, if the user has gone to one. */
function stopLabel(view: Viewport): string | undefined {
  const target = view.target();
  if (!target?.thread) return target?.stop;
  const open = openThreadItems(view);
  const nth = open.indexOf(target) + 1;
  return nth > 0 ? `thread ${nth} of ${open.length}` : `${count(open.length, "open thread")}`;
}

/** The label of the rule above the text. It names the current file, whose header may have scrolled away. */
export function positionLabel(
  contents: Contents,
  view: Viewport,
  progress: Progress,
  status: string,
  width: number,
): string {
  const header = currentFile(contents, view);
  const name = oneLine(header?.file.path ?? view.items()[view.here()]?.document.review.subject.name ?? "");
  const rest = [
    header?.file.entry?.isStagedText && "staged",
    header && `file ${contents.headers().indexOf(header) + 1} of ${contents.headers().length}`,
    contents.documents.at(-1)?.repository?.options.since && "since your review",
    contents.isClean && "clean",
    status || stopLabel(view) || `${progress.percent()}%`,
  ]
    .filter(Boolean)
    .join(" · ");
  return `${endOf(name, Math.max(8, width - widthOf(rest) - 8))} · ${rest}`;
}

export const listPlace = (contents: Contents, status: string): string => `${viewedCount(contents)} · ${status}`;

/** The hints for the thread that the user has gone to. */
function threadHints(view: Viewport): (Hint | false)[] {
  const thread = threadAtHand(view)?.thread;
  if (!thread || !view.target()?.thread) return [];
  return [
    [keyLabel("resolve"), thread.resolved ? "reopen" : "resolve"],
    !thread.draft && !thread.resolved && [keyLabel("sendAgain"), "send again"],
    thread.sendsAgain && [keyLabel("sendAgain"), "do not send"],
  ];
}

/** The most useful hints come first, since a narrow terminal drops the last ones. */
export function readingHints(contents: Contents, view: Viewport, isSearching: boolean): Hint[] {
  const header = currentFile(contents, view);
  const isDiff = contents.headers().length > 0;
  const repository = contents.documents.at(-1)?.repository;
  const hasRound = contents.reviews().some(({ round }) => round);
  const hasStops = hasRound && view.items().some(({ stop }) => stop);
  const hasThreads = contents.reviews().some(({ threads }) => threads.length > 0) && openThreadItems(view).length > 0;
  const isOnThread = view.target()?.thread !== undefined;
  const hints: (Hint | false | undefined)[] = [
    [keyLabel("enter"), isOnThread ? "question" : "answer"],
    isSearching && ["n/N", "match"],
    hasThreads && [MOVE_KEYS.nextThread, "thread"],
    [keyLabel("note"), isOnThread ? "answer" : "comment"],
    ...threadHints(view),
    repository?.hasEarlier && [MOVE_KEYS.since, repository.options.since ? "all" : "since review"],
    hasStops && !repository && [`${MOVE_KEYS.nextChange}/${MOVE_KEYS.previousChange}`, "change"],
    foldAtHand(contents, view)?.isFolded && [MOVE_KEYS.fold, "unfold"],
    (hasStops || contents.isClean) && !isDiff && [MOVE_KEYS.clean, contents.isClean ? "changes" : "clean"],
    header && [MOVE_KEYS.viewed, "viewed"],
    view.ahead().some(({ row }) => row?.hidden) && [MOVE_KEYS.expand, "expand"],
    isDiff && !isSearching && [`${MOVE_KEYS.nextFile}/${MOVE_KEYS.previousFile}`, "file"],
    isDiff && ["f", "files"],
    ["/", "search"],
    view.cut && [pairLabel("left", "right"), "sideways"],
    [pairLabel("up", "down"), "scroll"],
    ["space", "page"],
    [pairLabel("shiftUp", "shiftDown"), "section"],
    [keyLabel("fold"), "fold"],
  ];
  return hints.flatMap((hint) => (hint ? [hint] : []));
}

/** The lines above a question's options. After the first question, there are none unless some text is unread. */
export function summaryOf(
  contents: Contents,
  progress: Progress,
  steps: Steps,
  { isFirst, hasLong }: { isFirst: boolean; hasLong: boolean },
  theme: Theme,
): string[] {
  const { documents } = contents;
  const unread = hasLong && progress.unread();
  const comments = Object.keys(steps.comments).length;
  const round = (isFirst ? documents : []).flatMap(
    (own) => roundLine(own.review, own.roundSummary(), contents.threadsOf(own), documents.length > 1) || [],
  );
  if (!unread && !(isFirst && (hasLong || comments + round.length > 0))) return [];
  const newReplies = documents.flatMap(contents.threadsOf).filter((one) => one.hasNewReply && !one.resolved).length;
  const parts = [
    theme.fg(unread ? "warning" : "muted", unread || excerpt(documents.at(-1)?.review.subject.name ?? "", 40)),
    contents.headers().length > 0 && theme.fg("muted", viewedCount(contents)),
    newReplies > 0 && theme.fg("muted", `the agent replied in ${count(newReplies, "thread")}`),
    comments > 0 && theme.fg("muted", count(comments, "comment")),
  ];
  const key = `${theme.fg("muted", keyLabel("read"))} ${theme.fg("dim", "read")}`;
  return [
    ...round.map((line) => theme.fg("warning", line)),
    `${parts.filter(Boolean).join(theme.fg("dim", " · "))}  ${key}`,
  ];
}
