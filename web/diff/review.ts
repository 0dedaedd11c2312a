// What the bar, the tree and the files of one diff share.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { RefObject } from "preact";
import { type Document, viewedId } from "../../shared/ask/documents.ts";
import { type DiffFile, fileAt, filesIn } from "../../shared/diff/model.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { withStorage } from "../asks/storage.ts";

const LAYOUT_KEY = "ask-web-diff-layout";
/** In pixels: the least width at which the tree stands beside the files, its own width, and what two columns need. */
const ROOM = { beside: 860, tree: 280, columns: 800 };

export interface DiffReview {
  document: Document;
  files: DiffFile[];
  /** The element that has the focus while the user reads. */
  body: RefObject<HTMLElement | null>;
  sections: Map<DiffFile, HTMLElement>;
  /** The file at the top of the screen, or the one that the user went to or pressed in. */
  current: Signal<DiffFile | undefined>;
  width: Signal<number>;
  /** Unset until the user has shown or hidden the tree. */
  wantsTree: Signal<boolean | undefined>;
  layout: ReadonlySignal<{ tree: "beside" | "over" | "hidden"; hasRoom: boolean; sideBySide: boolean }>;
  viewed: ReadonlySignal<Set<DiffFile>>;
  comments: ReadonlySignal<Map<DiffFile | undefined, number>>;
  setViewed(file: DiffFile, viewed: boolean): void;
  setSideBySide(wanted: boolean): void;
}

export function createReview(ask: PageAsk, document: Document, body: DiffReview["body"]): DiffReview {
  const files = filesIn(document.parts);
  const width = signal(innerWidth);
  const wantsTree = signal<boolean | undefined>(undefined);
  const wantsColumns = signal(withStorage((storage) => storage.getItem(LAYOUT_KEY)) !== "unified");
  const viewedIds = computed(() => ask.steps.viewed);
  // As text, which stays equal while a comment is typed.
  const commentLines = computed(() =>
    Object.values(ask.steps.comments)
      .flatMap(({ source, line }) => (source === document.source ? line : []))
      .join(),
  );
  return {
    document,
    files,
    body,
    sections: new Map(),
    current: signal(files[0]),
    width,
    wantsTree,
    layout: computed(() => {
      const fits = width.value >= ROOM.beside;
      const tree = (wantsTree.value ?? (fits && files.length > 1)) ? (fits ? "beside" : "over") : "hidden";
      const hasRoom = width.value - (tree === "beside" ? ROOM.tree : 0) >= ROOM.columns;
      return { tree, hasRoom, sideBySide: hasRoom && wantsColumns.value };
    }),
    viewed: computed(() => new Set(files.filter((file) => viewedIds.value[viewedId(document, file)]))),
    comments: computed(() => {
      const counts = new Map<DiffFile | undefined, number>();
      for (const line of commentLines.value.match(/\d+/g) ?? []) {
        const file = fileAt(files, Number(line));
        counts.set(file, (counts.get(file) ?? 0) + 1);
      }
      return counts;
    }),
    setViewed: (file, viewed) => ask.dispatch({ type: "viewed", id: viewedId(document, file), viewed }),
    setSideBySide(wanted) {
      wantsColumns.value = wanted;
      withStorage((storage) => storage.setItem(LAYOUT_KEY, wanted ? "side-by-side" : "unified"));
    },
  };
}
