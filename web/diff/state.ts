// What the bar, the tree and the files of one diff share.
import { computed, type ReadonlySignal, type Signal, signal, untracked } from "@preact/signals";
import type { RefObject } from "preact";
import { type DiffFile, filesIn } from "../../shared/review/diff.ts";
import { countComments, isViewed } from "../../shared/review/file-state.ts";
import { placesKey } from "../../shared/review/places.ts";
import type { Review } from "../../shared/review/review.ts";
import { markViewed } from "../../shared/steps/commenting.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { withStorage } from "../asks/storage.ts";

const LAYOUT_KEY = "ask-web-diff-layout";
/** The least width at which the tree stands beside the files. */
const TREE_BESIDE_PX = 860;
const TREE_PX = 280;
/** The least width that the files need to be shown side by side. */
const TWO_COLUMNS_PX = 800;

interface Layout {
  tree: "beside" | "over" | "hidden";
  /** Whether the files are wide enough to be shown side by side. */
  hasRoom: boolean;
  sideBySide: boolean;
}

export interface DiffState {
  review: Review;
  files: DiffFile[];
  /** The element that has the focus while the user reads. */
  body: RefObject<HTMLElement | null>;
  sections: Map<DiffFile, HTMLElement>;
  /** The file at the top of the screen, or the one that the user went to or pressed in. */
  current: Signal<DiffFile | undefined>;
  width: Signal<number>;
  /** Unset until the user has shown or hidden the tree. */
  wantsTree: Signal<boolean | undefined>;
  layout: ReadonlySignal<Layout>;
  viewed: ReadonlySignal<Set<DiffFile>>;
  /** How many comments each file has. */
  comments: ReadonlySignal<Map<DiffFile, number>>;
  setViewed(file: DiffFile, viewed: boolean): void;
  setSideBySide(wanted: boolean): void;
}

export function createDiffState(ask: PageAsk, review: Review, body: DiffState["body"]): DiffState {
  const files = filesIn(review.version.parts);
  const width = signal(innerWidth);
  const wantsTree = signal<boolean | undefined>(undefined);
  const wantsColumns = signal(withStorage((storage) => storage.getItem(LAYOUT_KEY)) !== "unified");
  const viewedMarks = computed(() => ask.steps.viewed);
  const commentPlaces = computed(() => placesKey(Object.values(ask.steps.comments)));

  function layout(): Layout {
    const fitsBeside = width.value >= TREE_BESIDE_PX;
    const showsTree = wantsTree.value ?? (fitsBeside && files.length > 1);
    const shownTree = fitsBeside ? "beside" : "over";
    const tree = showsTree ? shownTree : "hidden";
    const hasRoom = width.value - (tree === "beside" ? TREE_PX : 0) >= TWO_COLUMNS_PX;
    return { tree, hasRoom, sideBySide: hasRoom && wantsColumns.value };
  }

  /** Depends on the comments' places alone, so that a key typed in a comment does no work for each file. */
  function commentCounts(): Map<DiffFile, number> {
    const comments = commentPlaces.value ? untracked(() => Object.values(ask.steps.comments)) : [];
    return countComments([review], comments);
  }

  return {
    review,
    files,
    body,
    sections: new Map(),
    current: signal(files[0]),
    width,
    wantsTree,
    layout: computed(layout),
    viewed: computed(() => new Set(files.filter((file) => isViewed(viewedMarks.value, review, file)))),
    comments: computed(commentCounts),
    setViewed: (file, viewed) => ask.dispatch(markViewed(review, file, viewed)),
    setSideBySide(wanted) {
      wantsColumns.value = wanted;
      withStorage((storage) => storage.setItem(LAYOUT_KEY, wanted ? "side-by-side" : "unified"));
    },
  };
}
