// Puts the comments and the threads among a document's items.
import type { DiffFile } from "../../../../shared/review/diff.ts";
import { createPlacer, fileOf } from "../../../../shared/review/places.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Place } from "../../../../shared/review/schema.ts";
import { type Item, takesComments } from "./item.ts";
import type { Note } from "./thread-items.ts";

export type PlacedNote = [place: Place, note: Note];

/** The blank line that ends a block moves under its comments, so that they do not read as part of the next block. */
function together(item: Item, notes: Note[]): Item[] {
  const { document, order, file, line, lastLine } = item;
  const comments = notes.map((note): Item => ({ ...note, document, order, file, line, lastLine }));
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

export interface Placed {
  items: Item[];
  /** The notes that no item can hold, such as those on a file that has left the diff. */
  unplaced: Note[];
}

/** Returns the function that puts each note after the item that holds its last line. */
export function notePlacer(items: Item[], review: Review): (notes: PlacedNote[]) => Placed {
  let byFile: Map<DiffFile | undefined, Item[]> | undefined;

  function itemsOf(file: DiffFile | undefined): Item[] {
    if (!byFile) {
      byFile = new Map();
      for (const item of items) if (!byFile.get(item.file)?.push(item)) byFile.set(item.file, [item]);
    }
    return byFile.get(file) ?? [];
  }

  function holdersOf(place: Place): Item[] {
    const file = fileOf(place, review);
    if (!file && place.path !== undefined) return [];
    return itemsOf(file).filter((item) => takesComments(item) || (place.gone && !file && item.kind === "text"));
  }

  const itemFor = createPlacer([review], holdersOf, (item) => item.line);

  return (notes) => {
    if (notes.length === 0) return { items, unplaced: [] };
    const after = new Map<Item | undefined, Note[]>();
    for (const [place, note] of notes) after.set(itemFor(place), [...(after.get(itemFor(place)) ?? []), note]);
    const all: Item[] = [];
    for (const item of items) {
      const own = after.get(item);
      if (own) all.push(...together(item, own));
      else all.push(item);
    }
    return { items: all, unplaced: after.get(undefined) ?? [] };
  };
}
