// Picking a block, a range, a file or a thread, and writing the comment on it.

import type { CommentEntry } from "../../../../shared/review/comments.ts";
import { movePick, type PickRules, rangeBetween } from "../../../../shared/review/picking.ts";
import { placeAt } from "../../../../shared/review/pointing.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import type { Place } from "../../../../shared/review/schema.ts";
import {
  answerTo,
  closeComment,
  newComment,
  removeComment,
  resolveThread,
  writeComment,
} from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import type { TextBox } from "../kit/text-box.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import type { Contents } from "./contents.ts";
import { type Item, indexIn, takesComments } from "./item.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

export interface Commenting {
  contents: Contents;
  view: Viewport;
  controller: Controller;
  createBox(): TextBox;
}

/** How many items PgUp and PgDn move the pick by. */
const PAGE = 10;
const MOVES: Record<string, number> = { up: -1, down: 1, shiftUp: -1, shiftDown: 1, pageUp: -PAGE, pageDown: PAGE };

const isRemoved = ({ kind, change, file }: Item): boolean => kind === "text" && change === "removed" && !file;
const canBePicked = (item: Item): boolean =>
  takesComments(item) || isRemoved(item) || item.comment !== undefined || item.isFolded !== undefined;

const PICK_RULES: PickRules<Item> = {
  canPick: (item, inRange) => (inRange ? takesComments(item) : canBePicked(item)),
  areInSameFile: (a, b) => a.document === b.document && a.file?.line === b.file?.line,
};

/** A removed block has no source, so its words are taken as they are drawn. */
function removedPlace(item: Item): Place {
  const quote = cleanText(item.render(1000).join(" "))
    .replace(/\[-|-\]|[\u2500-\u257f]/g, " ")
    .replace(/\s+/g, " ");
  return placeAt(item.document.review, { from: item.line, quote, gone: true });
}

function openBox(
  { controller, createBox }: Commenting,
  caption: string,
  open: CommentEntry,
  picked: Mode["picked"],
): Mode {
  const box = createBox();

  /** The page may have changed or removed the comment's suggestion since the box opened. */
  function latest(): CommentEntry {
    return { id: open.id, comment: controller.steps.comments[open.id] ?? { ...open.comment, replacement: undefined } };
  }

  const save = (text: string): void => controller.dispatch(writeComment(latest(), text));

  /** The box shows the draft, which the page may have changed. */
  function currentBox(): TextBox {
    const saved = controller.steps.comments[open.id]?.text;
    if (saved !== undefined || box.text().trim()) box.setText(saved ?? "");
    return box;
  }

  const mode: Mode = {
    picked,
    writing: () => ({
      box: currentBox(),
      origin: { field: "comment", of: open.id, value: { ...latest().comment, text: box.text() } },
      save,
      caption,
    }),
    handle(input, data) {
      if (input.name === "enter" || input.name === "escape") {
        const action = closeComment(open, controller.steps.comments);
        if (action) controller.dispatch(action);
        return undefined;
      }
      currentBox().edit(input, data);
      save(box.text());
      return mode;
    },
    hints: () => [
      [keyLabel("enter", true), "save"],
      [keyLabel("newline"), "new line"],
      [keyLabel("external"), "editor"],
      ["no text", "removes it"],
    ],
  };
  return mode;
}

/** The pick starts at the item that the user is at. Every letter begins the comment, so none of them moves the pick. */
export function pickPassage(commenting: Commenting): Mode | undefined {
  const { contents, view, controller } = commenting;
  const onward = view.items().slice(view.here());
  // The lists above the document take no comment, so the pick starts at one only if there is nothing else.
  const first =
    onward.find((item) => canBePicked(item) && item.kind !== "remark") ?? view.items().findLast(canBePicked);
  if (!first) return undefined;
  let cursor = first;
  /** The other end of a range. */
  let anchor: Item | undefined;

  const picked = (): { from: number; to: number } => ({
    from: indexIn(view.items(), anchor ?? cursor),
    to: indexIn(view.items(), cursor),
  });
  /** The page may have changed a comment, or folded a file, since the cursor came to it. */
  const atCursor = (): Item => view.items()[picked().to] ?? cursor;

  function place(): Place {
    if (isRemoved(atCursor())) return removedPlace(atCursor());
    return placeAt(cursor.document.review, rangeBetween(atCursor(), view.items()[picked().from] ?? cursor));
  }

  function move(by: number): void {
    cursor = movePick(view.items(), { cursor: picked().to, anchor }, by, PICK_RULES) ?? cursor;
    view.reveal(picked().to);
  }

  /** What the cursor is on, in words. */
  function describePick(): string {
    const { kind, thread, comment, document } = atCursor();
    if (thread) return `thread #${thread.number}`;
    return kind === "remark" ? "" : describePlace(comment?.comment ?? place(), document.review);
  }

  /** Answers the thread at the cursor, or edits the comment there. Anywhere else it starts a new comment. */
  function write(): Mode {
    const { thread, comment } = atCursor();
    if (!thread) return openBox(commenting, `Comment on ${describePick()}`, comment ?? newComment(place()), picked);
    return openBox(commenting, `Answer in ${describePick()}`, answerTo(thread, controller.steps.comments), picked);
  }

  /** What the user has drafted at the cursor, if anything. */
  function draft(): CommentEntry | undefined {
    const { thread, comment } = atCursor();
    return thread?.draft ? answerTo(thread, controller.steps.comments) : comment;
  }

  function pressEnter(): Mode | undefined {
    const item = atCursor();
    if (item.kind === "remark") contents.foldItem(item, !item.isFolded);
    else if (item.file && item.row?.hidden && !anchor) {
      item.document.repository?.expand(item.file, item.row, "all");
      return undefined;
    } else return write();
    return mode;
  }

  function enterHint(): string {
    const { kind, row, isFolded } = atCursor();
    if (draft()) return "edit";
    if (kind === "thread") return "answer";
    if (kind === "remark") return isFolded ? "unfold" : "fold";
    if (anchor) return "comment";
    if (row?.hidden) return "show these lines";
    return kind === "header" ? "comment on the file" : "comment";
  }

  const mode: Mode = {
    picked,
    status: () => describePick() || "above the document",
    handle(input, data) {
      const { name } = input;
      const { kind, thread } = atCursor();
      const possibleAnchor = takesComments(atCursor()) ? atCursor() : undefined;
      if (name === "escape") return undefined;
      if (name === "char" && input.text === " ") {
        if (thread) controller.dispatch(resolveThread(thread, !thread.resolved));
        anchor = anchor ? undefined : possibleAnchor;
        return mode;
      }
      if (MOVES[name]) {
        if (name.startsWith("shift")) anchor ??= possibleAnchor;
        move(MOVES[name]);
        return mode;
      }
      if (name === "enter") return pressEnter();
      if (kind === "remark") return mode;
      if ("text" in input) return write().handle(input, data);
      const drafted = name === "backspace" && draft();
      if (!drafted) return name === "note" ? write() : mode;
      controller.dispatch(removeComment(drafted, controller.steps.comments));
      return undefined;
    },
    hints() {
      const { thread } = atCursor();
      const hints: (Hint | false | undefined)[] = [
        [keyLabel("enter"), enterHint()],
        [pairLabel("up", "down"), anchor ? "extend" : "pick"],
        thread && ["space", thread.resolved ? "reopen" : "resolve"],
        takesComments(atCursor()) && ["space", anchor ? "drop the range" : "start a range"],
        draft() && [keyLabel("backspace"), "remove"],
        [keyLabel("escape"), "back"],
      ];
      return hints.flatMap((hint) => (hint ? [hint] : []));
    },
  };
  view.reveal(picked().to);
  return mode;
}
