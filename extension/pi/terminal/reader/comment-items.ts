// The comments among the reader's items: this round's, and those that the model got in the last round.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { type ShownComment, shownComments } from "../../../../shared/review/comments.ts";
import { createPlacer, isInReview, isOnPlainLine } from "../../../../shared/review/places.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Comments, Place } from "../../../../shared/review/schema.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { lastResult } from "../kit/markdown/block.ts";
import { hang } from "../kit/text-layout.ts";
import { type Item, takesComments } from "./item.ts";

const SHOWN_COMMENT = 1000;

function textOf({ kind, comment, earlier }: ShownComment, review: Review, theme: Theme): string {
  const text = excerpt(comment.text, SHOWN_COMMENT);
  if (kind === "earlier") {
    const hasChanged = earlier.state === "changed";
    const label = theme.fg(hasChanged ? "success" : "warning", `Earlier, ${earlier.state}:`);
    const about = hasChanged ? theme.fg("dim", ` (was on “${excerpt(earlier.quote, 60)}”)`) : "";
    return `${label} ${theme.fg("muted", text)}${about}`;
  }
  const remarks = [earlier && "to be sent again", !isOnPlainLine(comment) && describePlace(comment, review)];
  const about = remarks.filter(Boolean).join(", ");
  return theme.fg("accent", text) + (about && theme.fg("dim", ` (${about})`));
}

function commentItem(shown: ShownComment, { review, order, file, line, lastLine }: Item, theme: Theme): Item {
  const { kind, comment, earlier } = shown;
  const arrow = theme.fg(kind === "earlier" ? "dim" : "accent", "↳ ");
  const render = lastResult((width) => hang(arrow, textOf(shown, review, theme), width));
  return { kind, review, order, file, line, lastLine, shown, source: comment.text, stop: earlier?.label, render };
}

function canHold(item: Item, place: Place): boolean {
  if (!isInReview(place, item.review)) return false;
  return takesComments(item) || (place.gone === true && item.change === "removed");
}

/** The blank line that ends a block moves under its comments, so that they do not read as part of the next block. */
function together(item: Item, comments: Item[]): Item[] {
  const isSpaced = (lines: readonly string[]): boolean => lines.length > 1 && lines.at(-1) === "";
  const render: Item["render"] = (width, offset) => {
    const lines = item.render(width, offset);
    return isSpaced(lines) ? lines.slice(0, -1) : lines;
  };
  const spaced = (last: Item): Item => ({
    ...last,
    render: (width) => [...last.render(width), ...(isSpaced(item.render(width)) ? [""] : [])],
  });
  return [{ ...item, render }, ...comments.slice(0, -1), ...comments.slice(-1).map(spaced)];
}

/** Returns the function that puts each comment after the item that holds its last line. */
export function commentPlacer(items: Item[], reviews: Review[], theme: Theme): (comments: Comments) => Item[] {
  const itemFor = createPlacer(
    reviews,
    (place) => items.filter((item) => canHold(item, place)),
    (item) => item.line,
  );

  return (comments) => {
    const after = new Map<number, Item[]>();
    for (const shown of shownComments(reviews, comments)) {
      const above = itemFor(shown.comment) ?? items[0];
      if (above) after.set(above.order, [...(after.get(above.order) ?? []), commentItem(shown, above, theme)]);
    }
    const all: Item[] = [];
    for (const item of items) {
      const own = after.get(item.order);
      if (own) all.push(...together(item, own));
      else all.push(item);
    }
    return all;
  };
}
