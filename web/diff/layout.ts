// Whether the tree stands beside the files, and whether those are side by side.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { withStorage } from "../asks/storage.ts";

const LAYOUT_KEY = "ask-web-diff-layout";
/** The least width at which the tree stands beside the files. */
const TREE_BESIDE_PX = 860;
const TREE_PX = 280;
/** Each side needs 80 columns of code, and beside them room for a number of four digits, the sign and the padding. */
const SIDE_COLUMNS = 80 + 10;

export interface Layout {
  /** The width of the tree and the files together, and that of one column of code. */
  measures: Signal<{ width: number; column: number }>;
  /** Unset until the user has shown or hidden the tree. */
  wantsTree: Signal<boolean | undefined>;
  /** Unset until the user has used the switch in this diff. */
  wantsSideBySide: Signal<boolean | undefined>;
  tree: ReadonlySignal<"beside" | "over" | "hidden">;
  sideBySide: ReadonlySignal<boolean>;
  setSideBySide(wanted: boolean): void;
}

export function createLayout(files: number): Layout {
  const measures = signal({ width: innerWidth, column: Number.POSITIVE_INFINITY });
  const wantsTree = signal<boolean | undefined>(undefined);
  const wantsSideBySide = signal<boolean | undefined>(undefined);
  const prefersUnified = withStorage((storage) => storage.getItem(LAYOUT_KEY)) === "unified";

  const tree = computed(() => {
    const fitsBeside = measures.value.width >= TREE_BESIDE_PX;
    if (!(wantsTree.value ?? (fitsBeside && files > 1))) return "hidden";
    return fitsBeside ? "beside" : "over";
  });

  function hasRoom(): boolean {
    const { width, column } = measures.value;
    return width - (tree.value === "beside" ? TREE_PX : 0) >= 2 * SIDE_COLUMNS * column;
  }

  return {
    measures,
    wantsTree,
    wantsSideBySide,
    tree,
    sideBySide: computed(() => wantsSideBySide.value ?? (!prefersUnified && hasRoom())),
    setSideBySide(wanted) {
      wantsSideBySide.value = wanted;
      // Going back to one column in a narrow window says nothing about a wide one.
      if (wanted || hasRoom())
        withStorage((storage) => storage.setItem(LAYOUT_KEY, wanted ? "side-by-side" : "unified"));
    },
  };
}
