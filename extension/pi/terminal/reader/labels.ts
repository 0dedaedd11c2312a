// What the reader says around the text: its gutter, where the user is, its keys, and its lines on the question.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { MOVE_KEYS } from "../../../../shared/review/moves.ts";
import { touches } from "../../../../shared/review/places.ts";
import type { Steps } from "../../../../shared/steps/state.ts";
import { excerpt, oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import { columns, widthOf } from "../kit/wrap.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import type { Contents } from "./contents.ts";
import { type Item, takesComments } from "./item.ts";
import { currentFile } from "./moves.ts";
import type { Viewport } from "./viewport.ts";

const CHANGE_MARKS = {
  added: ["toolDiffAdded", "+"],
  changed: ["warning", "~"],
  removed: ["toolDiffRemoved", "-"],
} as const;

/** The gutter's mark for a change since the last round. A diff always gets `~`, since its rows have their own `+` and `-`. */
export function changeMark({ change, file }: Item, theme: Theme): string {
  if (!change) return "  ";
  const [color, mark] = CHANGE_MARKS[file ? "changed" : change];
  return `${theme.fg(color, mark)} `;
}

export function isCommented(item: Item, { comments }: Steps): boolean {
  if (!takesComments(item)) return item.kind === "comment";
  return Object.values(comments).some((comment) => touches(comment, item.review, item));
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
  const viewed = headers.filter(({ review, file }) => contents.stateOf(review, file).viewed).length;
  return `${viewed} of ${count(headers.length, "file")} viewed`;
}

/** The label of the rule above the text. It names the current file, whose header may have scrolled away. */
export function positionLabel(contents: Contents, view: Viewport, status: string, width: number): string {
  const header = currentFile(contents, view);
  const { at, total } = view.progress();
  const name = oneLine(header?.file.path ?? view.items()[view.here()]?.review.subject.name ?? "");
  const nth = header && `file ${contents.headers().indexOf(header) + 1} of ${contents.headers().length}`;
  const rest = [nth, status || view.target()?.stop || `${Math.floor((100 * at) / total)}%`].filter(Boolean).join(" · ");
  return `${endOf(name, Math.max(8, width - widthOf(rest) - 8))} · ${rest}`;
}

export const listPlace = (contents: Contents, status: string): string => `${viewedCount(contents)} · ${status}`;

/** The most useful hints come first, since a narrow terminal drops the last ones. */
export function readingHints(contents: Contents, view: Viewport, isSearching: boolean): Hint[] {
  const header = currentFile(contents, view);
  const isDiff = contents.headers().length > 0;
  const hasStops = contents.announcement().length > 0 && view.items().some(({ stop }) => stop);
  const isFolded = header && contents.stateOf(header.review, header.file).folded;
  const hints: (Hint | false | undefined)[] = [
    [keyLabel("enter"), "answer"],
    isSearching && ["n/N", "match"],
    hasStops && [`${MOVE_KEYS.nextChange}/${MOVE_KEYS.previousChange}`, "change"],
    [keyLabel("note"), view.target()?.kind === "earlier" ? "pick it" : "comment"],
    isFolded && [MOVE_KEYS.fold, "unfold"],
    isDiff && !isSearching && [`${MOVE_KEYS.nextFile}/${MOVE_KEYS.previousFile}`, "file"],
    header && [MOVE_KEYS.viewed, "viewed"],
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
  view: Viewport,
  steps: Steps,
  { isFirst, hasLong }: { isFirst: boolean; hasLong: boolean },
  theme: Theme,
): string[] {
  const { read, total } = view.progress();
  const unread = hasLong && read < total && `${total - read} of ${count(total, "line")} unread`;
  const comments = Object.keys(steps.comments).length;
  const round = isFirst && contents.reviews.some(({ round }) => round) ? contents.announcement() : [];
  if (!unread && !(isFirst && (hasLong || comments + round.length > 0))) return [];
  const parts = [
    theme.fg(unread ? "warning" : "muted", unread || excerpt(contents.reviews.at(-1)?.subject.name ?? "", 40)),
    contents.headers().length > 0 && theme.fg("muted", viewedCount(contents)),
    comments > 0 && theme.fg("muted", count(comments, "comment")),
  ];
  const key = `${theme.fg("muted", keyLabel("read"))} ${theme.fg("dim", "read")}`;
  return [
    ...round.map((line) => theme.fg("warning", line)),
    `${parts.filter(Boolean).join(theme.fg("dim", " · "))}  ${key}`,
  ];
}
