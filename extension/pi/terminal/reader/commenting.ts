// Picking a block, a range or a file, and writing the comment on it.
import { randomUUID } from "node:crypto";
import { rewritten, whereIs } from "../../../../shared/ask/comment.ts";
import type { Comment, Passage } from "../../../../shared/ask/schema.ts";
import { passageIn } from "../../../../shared/diff/passage.ts";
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
const canBePicked = (item: Item): boolean => takesComments(item) || isRemoved(item) || item.comment !== undefined;

/** A removed block has no source, so its words are taken as they are drawn. */
function removedPassage(item: Item): Passage {
  const quote = cleanText(item.render(1000).join(" "))
    .replace(/\[-|-\]|[\u2500-\u257f]/g, " ")
    .replace(/\s+/g, " ");
  return passageIn(item.document, { from: item.line, quote, gone: true });
}

function writeComment(
  { controller, createBox }: Commenting,
  id: string,
  comment: Comment,
  picked: Mode["picked"],
): Mode {
  const box = createBox();
  const save = (text: string): void => controller.dispatch({ type: "comment", id, comment: rewritten(comment, text) });

  /** The box shows the draft, which the page may have changed. */
  function currentBox(): TextBox {
    const saved = controller.steps.comments[id]?.text;
    if (saved !== undefined || box.text().trim()) box.setText(saved ?? "");
    return box;
  }

  const mode: Mode = {
    picked,
    writing: () => ({ box: currentBox(), save, caption: `Comment on ${whereIs(comment)}` }),
    handle(input, data) {
      if (input.name === "enter" || input.name === "escape") {
        if (!controller.steps.comments[id]) controller.dispatch({ type: "removeComment", id, comment });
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

/** Starts at the item that the user is at. Every letter begins the comment, so none of them moves the pick. */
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

  function passage(): Passage {
    if (isRemoved(atCursor())) return removedPassage(atCursor());
    const ends = [atCursor(), view.items()[picked().from] ?? cursor];
    const [from, to] = [Math.min(...ends.map(({ line }) => line)), Math.max(...ends.map(({ lastLine }) => lastLine))];
    return passageIn(cursor.document, { from, to });
  }

  /** A range stays in its document, and in a diff in its file. */
  function move(by: number): void {
    const [items, step] = [view.items(), Math.sign(by)];
    for (let [at, left] = [picked().to + step, Math.abs(by)]; left > 0; at += step) {
      const item = items[at];
      if (!item || (anchor && (item.file !== anchor.file || item.document !== anchor.document))) break;
      if (anchor ? takesComments(item) : canBePicked(item)) [cursor, left] = [item, left - 1];
    }
    view.reveal(picked().to);
  }

  function write(): Mode {
    const { id = `c${randomUUID()}`, comment = { ...passage(), text: "" } } = atCursor();
    return writeComment(commenting, id, comment, picked);
  }

  const mode: Mode = {
    picked,
    status: () => whereIs(atCursor().comment ?? passage()),
    handle(input, data) {
      const { name } = input;
      const { kind, id, comment } = atCursor();
      const isSpace = name === "char" && input.text === " ";
      if (name === "escape") return undefined;
      if (isSpace) anchor = anchor || !takesComments(atCursor()) ? undefined : atCursor();
      else if (MOVES[name]) {
        if (name.startsWith("shift") && takesComments(atCursor())) anchor ??= atCursor();
        move(MOVES[name]);
      } else if (kind === "earlier" && id && comment) {
        // Typing starts a new comment on the same passage.
        if ("text" in input)
          return writeComment(commenting, `c${randomUUID()}`, { ...comment, text: "" }, picked).handle(input, data);
        if (name !== "enter") return mode;
        controller.dispatch({ type: "comment", id, comment });
        return undefined;
      } else if (name === "enter" || name === "note") return write();
      else if ("text" in input) return write().handle(input, data);
      return mode;
    },
    hints() {
      const { kind, comment } = atCursor();
      const does = { earlier: "send again", comment: "edit", header: anchor ? "comment" : "comment on the file" };
      return [
        [keyLabel("enter"), does[kind as keyof typeof does] ?? "comment"],
        [pairLabel("up", "down"), anchor ? "extend" : "pick"],
        ...(comment ? [] : [["space", anchor ? "drop the range" : "start a range"] as const]),
        [keyLabel("escape"), "back"],
      ];
    },
  };
  view.reveal(picked().to);
  return mode;
}
