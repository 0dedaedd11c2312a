import type { VNode } from "preact";
import { placeAt } from "../../shared/review/pointing.ts";
import type { Review } from "../../shared/review/review.ts";
import { suggestionLines } from "../../shared/review/threads/suggestion.ts";
import type { Picking } from "./use-picking.ts";

/** A press would otherwise drop the selection. */
const keepSelection = (event: MouseEvent): void => event.preventDefault();

/** The buttons move next to a selection, except on a touch screen, where the system's own menu is there. */
export function CommentButtons({ picking, review }: { picking: Picking; review: Review }): VNode {
  const selected = picking.selected.value;
  const box = matchMedia("(pointer: coarse)").matches ? undefined : selected?.box;
  const place = box && {
    top: `${Math.max(96, Math.min(box.bottom + 6, innerHeight - 150))}px`,
    left: `${Math.max(8, Math.min(box.right - 48, innerWidth - 196))}px`,
  };
  return (
    <span
      class={place ? "comment-buttons floating" : "comment-buttons"}
      style={place && { position: "fixed", ...place }}
    >
      <button
        class={selected ? "comment primary" : "comment"}
        title="Select text, or pick a block (Alt+M)"
        onMouseDown={keepSelection}
        onClick={() => picking.comment()}
      >
        Comment
      </button>
      {selected && suggestionLines(placeAt(review, selected), review) && (
        <button title="Edit the selected lines" onMouseDown={keepSelection} onClick={() => picking.comment(true)}>
          Suggest
        </button>
      )}
    </span>
  );
}
