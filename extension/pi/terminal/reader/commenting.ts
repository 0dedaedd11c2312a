// Picking a block, a range or a file, and writing the comment on it.

import type { CommentEntry } from "../../../../shared/review/comments.ts";
import { movePick, type PickRules, rangeBetween } from "../../../../shared/review/picking.ts";
import { placeAt } from "../../../../shared/review/pointing.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Place } from "../../../../shared/review/schema.ts";
import { closeComment, newComment, sendAgain, writeComment } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import type { TextBox } from "../kit/text-box.ts";
import { type Item, indexIn, takesComments } from "./item.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

export interface Commenting {
  view: Viewport;
  controller: Controller;
  createBox(): TextBox;
}

/** How many items PgUp and PgDn move the pick by. */
const PAGE = 10;
const MOVES: Record<string, number> = { up: -1, down: 1, shiftUp: -1, shiftDown: 1, pageUp: -PAGE, pageDown: PAGE };

const isRemoved = ({ kind, change, file }: Item): boolean => kind === "text" && change === "removed" && !file;
const canBePicked = (item: Item): boolean => takesComments(item) || isRemoved(item) || item.shown !== undefined;

const PICK_RULES: PickRules<Item> = {
  canPick: (item, inRange) => (inRange ? takesComments(item) : canBePicked(item)),
  areInSameFile: (a, b) => a.review === b.review && a.file === b.file,
};

/** A removed block has no source, so its words are taken as they are drawn. */
function removedPlace(item: Item): Place {
  const quote = cleanText(item.render(1000).join(" "))
    .replace(/\[-|-\]|[\u2500-\u257f]/g, " ")
    .replace(/\s+/g, " ");
  return placeAt(item.review, { from: item.line, quote, gone: true });
}

function openBox(
  { controller, createBox }: Commenting,
  review: Review,
  open: CommentEntry,
  picked: Mode["picked"],
): Mode {
  const box = createBox();
  const save = (text: string): void => controller.dispatch(writeComment(open, text));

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
      origin: { field: "comment", of: open.id, value: { ...open.comment, text: box.text() } },
      save,
      caption: `Comment on ${describePlace(open.comment, review)}`,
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
  const { view, controller } = commenting;
  const first = view.items().slice(view.here()).find(canBePicked) ?? view.items().findLast(canBePicked);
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
    return placeAt(cursor.review, rangeBetween(atCursor(), view.items()[picked().from] ?? cursor));
  }

  function move(by: number): void {
    cursor = movePick(view.items(), { cursor: picked().to, anchor }, by, PICK_RULES) ?? cursor;
    view.reveal(picked().to);
  }

  /** Edits the comment at the cursor. Anywhere else it starts a new one, which on an earlier comment shares its passage. */
  function write(): Mode {
    const { shown } = atCursor();
    const open = shown?.kind === "comment" ? shown : newComment(shown?.comment ?? place());
    return openBox(commenting, cursor.review, open, picked);
  }

  const mode: Mode = {
    picked,
    status: () => describePlace(atCursor().shown?.comment ?? place(), cursor.review),
    handle(input, data) {
      const { name } = input;
      const { shown } = atCursor();
      const possibleAnchor = takesComments(atCursor()) ? atCursor() : undefined;
      if (name === "escape") return undefined;
      if (name === "char" && input.text === " ") {
        anchor = anchor ? undefined : possibleAnchor;
        return mode;
      }
      if (MOVES[name]) {
        if (name.startsWith("shift")) anchor ??= possibleAnchor;
        move(MOVES[name]);
        return mode;
      }
      if ("text" in input) return write().handle(input, data);
      if (shown?.kind !== "earlier") return name === "enter" || name === "note" ? write() : mode;
      if (name !== "enter") return mode;
      controller.dispatch(sendAgain(shown));
      return undefined;
    },
    hints() {
      const { kind, shown } = atCursor();
      const does = { earlier: "send again", comment: "edit", header: anchor ? "comment" : "comment on the file" };
      return [
        [keyLabel("enter"), does[kind as keyof typeof does] ?? "comment"],
        [pairLabel("up", "down"), anchor ? "extend" : "pick"],
        ...(shown ? [] : [["space", anchor ? "drop the range" : "start a range"] as const]),
        [keyLabel("escape"), "back"],
      ];
    },
  };
  view.reveal(picked().to);
  return mode;
}
