// The small parts that the bar, the tree and a file's header all show.
import type { VNode } from "preact";
import type { DiffFile } from "../../shared/review/diff.ts";
import { count } from "../../shared/text/text.ts";

const ICONS = {
  down: "M4 6l4 4 4-4",
  up: "M4 10l4-4 4 4",
  expand: "M5 5l3-3 3 3M5 11l3 3 3-3M3 8h10",
  "expand-up": "M8 10V2.5M5 5.5l3-3 3 3M3 13h10",
  "expand-down": "M8 6v7.5M5 10.5l3 3 3-3M3 3h10",
  find: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  close: "M4 4l8 8M12 4l-8 8",
  whitespace: "M8 13.5v-11M11.5 13.5v-11M13 2.5H6.5a3 3 0 0 0 0 6H8",
  unified: "M2 3h12v10H2zM2 8h12",
  "side-by-side": "M2 3h12v10H2zM8 3v10",
  tick: "M3.5 8.5l3 3 6-7",
  comment: "M2.5 3h11v8H8l-3 2.5V11H2.5z",
  tree: "M2 3h12v10H2zM6 3v10",
  added: "M2.5 2.5h11v11h-11zM8 5.5v5M5.5 8h5",
  deleted: "M2.5 2.5h11v11h-11zM5.5 8h5",
  modified: "M2.5 2.5h11v11h-11zM7.25 7.25h1.5v1.5h-1.5z",
  renamed: "M2.5 2.5h11v11h-11zM5 8h5.5M8.5 5.5L11 8l-2.5 2.5",
};

export function Icon({ name, label }: { name: keyof typeof ICONS; label?: string }): VNode {
  return (
    <svg class={`diff-icon is-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={ICONS[name]} />
    </svg>
  );
}

export function Counts({ added, removed }: Pick<DiffFile, "added" | "removed">): VNode {
  return (
    <span class="diff-counts">
      {added > 0 && <span class="is-added">+{added.toLocaleString("en")}</span>}{" "}
      {removed > 0 && <span class="is-deleted">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}

export function CommentCount({ amount }: { amount: number | undefined }): VNode | null {
  return amount ? (
    <span class="diff-comments" role="img" aria-label={count(amount, "comment")}>
      <Icon name="comment" />
      {amount}
    </span>
  ) : null;
}
