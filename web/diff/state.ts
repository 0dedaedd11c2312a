// What the bar, the tree and the files of one diff share. A file is known by the line of its header, because loading or
// expanding it gives a new object with the same line.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { createRef, type RefObject } from "preact";
import { useMemo } from "preact/hooks";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import { type DiffFile, filesIn } from "../../shared/review/diff.ts";
import {
  countComments,
  type FileState,
  firstFileState,
  isViewed,
  type SinceLastRound,
  sinceLastRound,
  withViewed,
} from "../../shared/review/file-state.ts";
import { type Lines, linesOf } from "../../shared/review/places.ts";
import { repositoryRound } from "../../shared/review/repository/round.ts";
import { createRepositoryView, type RepositoryView, type ViewOptions } from "../../shared/review/repository/view.ts";
import type { Review } from "../../shared/review/review.ts";
import type { Place } from "../../shared/review/schema.ts";
import { markViewed } from "../../shared/steps/commenting.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { rowCount } from "./heights.ts";
import { createLayout, type Layout } from "./layout.ts";

/** A diff with no more rows than this is drawn whole, so the browser's own find reaches all of it. */
const SHORT_ROWS = 800;
/** What a file's header costs to draw, in rows. */
const HEADER_ROWS = 5;

export interface DiffState extends Layout {
  /** The ask has ended, so it takes no comments and no Viewed marks. */
  isReadOnly: boolean;
  /** Set for a repository's changes, whose review is a new object after each load, expansion or switch. */
  view?: RepositoryView;
  review: ReadonlySignal<Review>;
  options: ReadonlySignal<ViewOptions>;
  files: ReadonlySignal<DiffFile[]>;
  /** The element that has the focus while the user reads. */
  body: RefObject<HTMLDivElement | null>;
  /** The file at the top of the screen, or the one that the user went to or pressed in. */
  current: Signal<number>;
  /** The line that the page last scrolled to. */
  target: Signal<number>;
  /** What a patch's later round has changed, once that has been worked out. */
  patchChanges: Signal<FileChanges | undefined>;
  changes: ReadonlySignal<FileChanges | undefined>;
  viewed: ReadonlySignal<Set<number>>;
  folded: ReadonlySignal<Set<number>>;
  /** The places of the new comments, the open box and the open threads. A key typed in a comment does not change it. */
  commented: Signal<Place[]>;
  /** Those, and the places of the resolved threads. */
  places: ReadonlySignal<Place[]>;
  /** How many comments and open threads each file has. */
  comments: ReadonlySignal<Map<DiffFile, number>>;
  /** What the user searches for, and the line of the match that they are at. */
  sought: Signal<RegExp | undefined>;
  found: Signal<number | undefined>;
  isShort: ReadonlySignal<boolean>;
  /** Set once the part on screen has been painted. */
  hasPainted: Signal<boolean>;
  /** Whether these lines are drawn however far from the screen they are. */
  keeps(lines: Lines): boolean;
  /** Loads a pending file. The files that are asked for together share a request. */
  load(file: DiffFile): void;
  setViewed(file: DiffFile, viewed: boolean): void;
  setFolded(file: DiffFile, folded: boolean): void;
}

function createFolds(
  review: DiffState["review"],
  files: DiffState["files"],
  viewed: DiffState["viewed"],
): Pick<DiffState, "folded" | "setFolded"> {
  const states = new Map<number, FileState>();
  const choices = signal(0);
  function isFolded(file: DiffFile): boolean {
    const isMarked = viewed.value.has(file.line);
    const state = withViewed(states.get(file.line) ?? firstFileState(review.peek(), file, isMarked), file, isMarked);
    states.set(file.line, state);
    return state.folded;
  }
  return {
    folded: computed(() => {
      void choices.value;
      return new Set(files.value.filter(isFolded).map(({ line }) => line));
    }),
    setFolded({ line }, folded) {
      states.set(line, { viewed: viewed.peek().has(line), folded });
      choices.value++;
    },
  };
}

function createDiffState(ask: PageAsk, first: Review): DiffState {
  const { repository } = first.version;
  const view = repository && createRepositoryView(first, ask.loadTexts);
  const review = signal(first);
  view?.subscribe(() => {
    review.value = view.review;
  });
  const files = computed(() => filesIn(review.value.version.parts));
  const viewedMarks = computed(() => ask.steps.viewed);
  const viewed = computed(
    () =>
      new Set(files.value.filter((file) => isViewed(viewedMarks.value, review.value, file)).map(({ line }) => line)),
  );
  const commented = signal<Place[]>([]);
  const threadPlaces = first.threads.flatMap(({ above, place }) => (above ? [] : place));
  const places = computed(() => [...new Set([...commented.value, ...threadPlaces])]);
  const current = signal(files.value[0]?.line ?? 0);
  const target = signal(0);
  const patchChanges = signal<FileChanges | undefined>(undefined);
  const hasPainted = signal(false);
  const isShort = computed(
    () => files.value.reduce((sum, file) => sum + rowCount(file) + HEADER_ROWS, 0) <= SHORT_ROWS,
  );
  const placeLines = computed(() => places.value.map((place) => linesOf(place, review.value.version).lastLine));
  const toLoad: DiffFile[] = [];

  return {
    ...createLayout(files.value.length),
    ...createFolds(review, files, viewed),
    isReadOnly: ask.isReadOnly,
    view,
    review,
    options: computed(() => (review.value && view?.options) ?? { since: false, hidesWhitespace: false }),
    files,
    body: createRef(),
    current,
    target,
    patchChanges,
    changes: computed(() =>
      repository && first.round
        ? repositoryRound(first.round, repository, review.value.version).fileChanges
        : patchChanges.value,
    ),
    viewed,
    commented,
    places,
    comments: computed(() => countComments([review.value], commented.value)),
    sought: signal(undefined),
    found: signal(undefined),
    isShort,
    hasPainted,
    keeps({ line, lastLine }) {
      const isWithin = (other: number): boolean => line <= other && other <= lastLine;
      if (isShort.value && hasPainted.value) return true;
      return isWithin(current.value) || isWithin(target.value) || placeLines.value.some(isWithin);
    },
    load(file) {
      if (toLoad.push(file) === 1) queueMicrotask(() => void view?.load(toLoad.splice(0)));
    },
    setViewed: (file, isMarked) => ask.dispatch(markViewed(review.peek(), file, isMarked)),
  };
}

/** The state outlives the view, so folds and expanded lines are still there when the user returns from another ask. */
const states = new WeakMap<Review, DiffState>();

/** Undefined if the review is not a diff. */
export function diffStateOf(ask: PageAsk, review: Review): DiffState | undefined {
  if (review.version.parts && !states.has(review)) states.set(review, createDiffState(ask, review));
  return states.get(review);
}

export interface FileStatus {
  viewed: boolean;
  isCurrent: boolean;
  comments: number | undefined;
  since: SinceLastRound | undefined;
}

/** What a file's header and its entry in the tree both show. The caller is redrawn only when some of it changes. */
export function useFileStatus(diff: DiffState, file: DiffFile): FileStatus {
  const useOwn = <Value>(read: () => Value): Value => useMemo(() => computed(read), [file]).value;
  const change = useOwn(() => diff.changes.value && (diff.changes.value.files.get(file) ?? "unchanged"));
  return {
    viewed: useOwn(() => diff.viewed.value.has(file.line)),
    isCurrent: useOwn(() => diff.current.value === file.line),
    comments: useOwn(() => diff.comments.value.get(file)),
    since: change && sinceLastRound(change === "unchanged" ? undefined : change),
  };
}
