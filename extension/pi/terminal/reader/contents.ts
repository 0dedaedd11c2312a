// What the reader holds: the documents' items, their comments, and which files are folded.

import type { DiffFile } from "../../../../shared/review/diff.ts";
import { type FileState, firstFileState, isViewed, withViewed } from "../../../../shared/review/file-state.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import type { TextLayout } from "../kit/text-layout.ts";
import { commentPlacer } from "./comment-items.ts";
import { documentItems, nameItem } from "./document-items.ts";
import type { Item } from "./item.ts";

export type FileItem = Item & { file: DiffFile };

export interface Contents {
  reviews: Review[];
  /** Every item, including the rows of folded files. */
  all(): Item[];
  /** The items that can be scrolled to. Of a folded file, those are its header and its comments. */
  shown(): Item[];
  headers(): FileItem[];
  /** The lines that announce a later round. */
  announcement(): string[];
  stateOf(review: Review, file: DiffFile): FileState;
  /** Folds or unfolds the file that the item is in. */
  fold(item: Item, folded: boolean): void;
  /** Drops the items, so that they are drawn anew in a new theme. */
  forget(): void;
}

export const isInFile = (item: Item | undefined): item is FileItem => item?.file !== undefined;

export function createContents(reviews: Review[], controller: Controller, layout: TextLayout): Contents {
  const fileStates = new Map<DiffFile, FileState>();
  let built: ReturnType<typeof build> | undefined;
  let all: { comments: unknown; items: Item[] } | undefined;
  let shown: { of: Item[]; viewed: unknown; items: Item[] } | undefined;

  function stateOf(review: Review, file: DiffFile): FileState {
    const viewed = isViewed(controller.steps.viewed, review, file);
    const last = fileStates.get(file);
    const state = last ? withViewed(last, file, viewed) : firstFileState(review, file, viewed);
    fileStates.set(file, state);
    return state;
  }

  function build(): { headers: FileItem[]; announcement: string[]; withComments: ReturnType<typeof commentPlacer> } {
    const items: Item[] = [];
    const announcement = reviews.flatMap((review, at) => {
      const own = documentItems(review, reviews.length > 1, (file) => stateOf(review, file), layout);
      for (const part of at > 0 ? [nameItem(review, layout.theme), ...own.parts] : own.parts)
        items.push(Object.assign(part, { review, order: items.length }));
      return own.announcement;
    });
    const headers = items.filter(isInFile).filter(({ kind }) => kind === "header");
    return { headers, announcement, withComments: commentPlacer(items, reviews, layout.theme) };
  }

  function made(): ReturnType<typeof build> {
    built ??= build();
    return built;
  }

  const contents: Contents = {
    reviews,
    all() {
      const { comments } = controller.steps;
      if (all?.comments !== comments) all = { comments, items: made().withComments(comments) };
      return all.items;
    },
    shown() {
      const of = contents.all();
      const { viewed } = controller.steps;
      if (shown?.of === of && shown.viewed === viewed) return shown.items;
      const folded = new Set(made().headers.flatMap(({ review, file }) => (stateOf(review, file).folded ? file : [])));
      shown = { of, viewed, items: of.filter(({ kind, file }) => kind !== "text" || !file || !folded.has(file)) };
      return shown.items;
    },
    headers: () => made().headers,
    announcement: () => made().announcement,
    stateOf,
    fold({ review, file }, folded) {
      if (!file || stateOf(review, file).folded === folded) return;
      fileStates.set(file, { ...stateOf(review, file), folded });
      shown = undefined;
    },
    forget() {
      built = undefined;
      all = undefined;
    },
  };
  return contents;
}
