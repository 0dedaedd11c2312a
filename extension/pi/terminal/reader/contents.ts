// What the reader holds: the documents' items, their comments and threads, and what is folded.

import type { Ask } from "../../../../shared/ask/ask.ts";
import type { DiffFile } from "../../../../shared/review/diff.ts";
import { type FileState, firstFileState, isViewed, withViewed } from "../../../../shared/review/file-state.ts";
import { isInReview } from "../../../../shared/review/places.ts";
import { isLaterRound, type Review, reviewsOf } from "../../../../shared/review/review.ts";
import { newComments, type ShownThread, shownThreads } from "../../../../shared/review/threads/shown.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { describeError } from "../../../../shared/text/excerpt.ts";
import { keptWhile } from "../kit/markdown/block.ts";
import type { TextLayout } from "../kit/text-layout.ts";
import { notePlacer, type PlacedNote } from "./comment-items.ts";
import { createDocument } from "./document.ts";
import { type Document, type Item, isInFold } from "./item.ts";
import { agentNotes, foldIdOf, type IsFolded, prefaceOf } from "./preface.ts";
import { commentNote, threadNote } from "./thread-items.ts";

export type FileItem = Item & { file: DiffFile };

export interface Contents {
  documents: Document[];
  reviews(): Review[];
  /** Whether the marks of a later round are hidden. */
  isClean: boolean;
  /** Every item, including the rows of folded files. */
  all(): Item[];
  /** The items that can be scrolled to. Of a folded file, those are its header, its comments and its threads. */
  shown(): Item[];
  headers(): FileItem[];
  threadsOf(document: Document): ShownThread[];
  stateOf(item: FileItem): FileState;
  /** Folds or unfolds the file that the item is in. */
  foldFile(item: Item, folded: boolean): void;
  /** Folds or unfolds an item that has a fold of its own. */
  foldItem(item: Item, folded: boolean): void;
  /** Starts to load the files that these items stand in for. */
  load(items: Item[]): void;
  /** Reports a failure of work that no key waits for. Left unhandled, it would end Pi. */
  watch(work: Promise<void> | undefined): void;
  /** Drops the items, so that they are drawn anew in a new theme. */
  forget(): void;
}

export const isInFile = (item: Item | undefined): item is FileItem => item?.file !== undefined;

export function createContents(ask: Ask, controller: Controller, layout: TextLayout): Contents {
  const { theme } = layout;
  /** For each document, by the file's line, since a file is a new object whenever it loads or expands. */
  const fileStates = reviewsOf(ask.questionnaire).map(() => new Map<number, FileState>());
  const itemFolds = new Map<string, boolean>();
  const requested = new WeakSet<DiffFile>();
  let fileFoldChanges = 0;
  let itemFoldChanges = 0;

  const isFolded: IsFolded = (id, atFirst) => itemFolds.get(id) ?? atFirst;
  const threadsOf = ({ review }: Document): ShownThread[] => shownThreads(review, controller.steps);

  function stateOf(document: Document, file: DiffFile): FileState {
    const viewed = isViewed(controller.steps.viewed, document.review, file);
    const last = fileStates[document.index]?.get(file.line);
    const state = last ? withViewed(last, file, viewed) : firstFileState(document.review, file, viewed);
    if (state !== last) fileStates[document.index]?.set(file.line, state);
    return state;
  }

  const said = isLaterRound(ask.questionnaire) ? ask.agentMessage : "";
  const needs = { layout, loadTexts: ask.loadTexts, stateOf };
  const documents = reviewsOf(ask.questionnaire).map((review, index) => createDocument(review, index, needs));

  /** Returns the function that gives a document's items, with all that stands above and among them. */
  function withNotes(document: Document): () => Item[] {
    const own = (): Item[] => document.items(contents.isClean);
    const placer = keptWhile(
      () => [own()],
      () => notePlacer(own(), document.review),
    );
    return () => {
      const { review, index } = document;
      const threads = threadsOf(document);
      const inPlace = threads.filter(({ above }) => !above);
      const comments = newComments([review], controller.steps.comments);
      const { items, unplaced } = placer()([
        ...inPlace.map((thread): PlacedNote => {
          return [thread.place, threadNote(thread, review, isFolded(foldIdOf(thread), thread.folded), layout)];
        }),
        ...comments
          .filter(({ comment }) => isInReview(comment, review))
          .map((entry): PlacedNote => [entry.comment, commentNote(entry, review, theme)]),
      ]);
      const fromAgent = index === 0 ? agentNotes(said, ask.questionnaire.looseReplies ?? [], isFolded, layout) : [];
      const preface = prefaceOf(document, threads, { hasOther: documents.length > 1, isFolded, fromAgent }, layout);
      const above = [...preface, ...unplaced];
      return above
        .map((note): Item => ({ ...note, document, order: [index, -1, 0, 0], line: 0, lastLine: 0 }))
        .concat(items);
    };
  }

  const showCommentedLines = keptWhile(
    () => [controller.steps.comments],
    () => {
      for (const { review, repository } of documents) {
        const threads = review.threads.flatMap(({ place, above }) => (above ? [] : place));
        const comments = newComments([review], controller.steps.comments).map(({ comment }) => comment);
        repository?.showPlaces([...threads, ...comments]);
      }
    },
  );

  function ownItems(): Item[][] {
    showCommentedLines();
    return documents.map((document) => document.items(contents.isClean));
  }

  const itemsOfDocuments = documents.map(withNotes);
  const all = keptWhile(
    () => [...ownItems(), controller.steps.comments, controller.steps.resolved, itemFoldChanges],
    () => ([] as Item[]).concat(...itemsOfDocuments.map((items) => items())),
  );
  const headers = keptWhile(ownItems, () =>
    ownItems().flatMap((items) => items.filter((item): item is FileItem => item.kind === "header")),
  );
  const foldedFiles = keptWhile(
    () => [headers(), controller.steps.viewed, fileFoldChanges],
    () => new Set(headers().flatMap(({ document, file }) => (stateOf(document, file).folded ? file : []))),
  );
  const shown = keptWhile(
    () => [all(), foldedFiles()],
    () => {
      const folded = foldedFiles();
      return all().filter((item) => !(item.file && isInFold(item) && folded.has(item.file)));
    },
  );

  const contents: Contents = {
    documents,
    reviews: () => documents.map(({ review }) => review),
    isClean: false,
    all,
    shown,
    headers,
    threadsOf,
    stateOf: ({ document, file }) => stateOf(document, file),
    foldFile({ document, file }, folded) {
      if (!file || stateOf(document, file).folded === folded) return;
      fileStates[document.index]?.set(file.line, { ...stateOf(document, file), folded });
      fileFoldChanges++;
    },
    foldItem({ id = "", thread }, folded) {
      itemFolds.set(thread ? foldIdOf(thread) : id, folded);
      itemFoldChanges++;
    },
    load(items) {
      const files = items.flatMap(({ kind, file }) => (kind === "pending" && file && !requested.has(file) ? file : []));
      for (const file of files) requested.add(file);
      if (files.length > 0) for (const { repository } of documents) contents.watch(repository?.load(files));
    },
    watch(work) {
      work?.catch((error) => controller.dispatch({ type: "tell", hint: `Loading failed: ${describeError(error)}` }));
    },
    forget() {
      for (const document of documents) document.forget();
    },
  };
  return contents;
}
