// Finds the passages of comments that have not been sent, when the documents change under them.
import { cleanPlace } from "../comments.ts";
import { linesIn, type Stretch } from "../file.ts";
import { placeAt, placeOfFile, placeOfRows } from "../pointing.ts";
import type { LoadedText } from "../repository/repository.ts";
import { withTexts } from "../repository/with-texts.ts";
import { type Documents, type Review, reviewsOf } from "../review.ts";
import type { Place } from "../schema.ts";
import { createFileFinder } from "./files.ts";
import { createFollower, rangeOf } from "./follow.ts";
import { searchIn } from "./quotes.ts";
import { type Range, textOf } from "./texts.ts";

type Finder = (place: Place) => Place | undefined;

/** For a comment whose document is not known any more. Its quote must stand only once, or still be on its line. */
function findByQuote(review: Review, place: Place): Place | undefined {
  const { path, side, quote } = place;
  if (place.gone) return cleanPlace({ ...place, source: review.subject.source });
  const file = path === undefined ? undefined : createFileFinder(undefined, review.version)(place).next;
  if (path !== undefined && !(file && side)) return file && placeOfFile(review, file);
  const { lines, numbers } = textOf(file ? file[side === "old" ? "oldText" : "text"] : review.version.files[0].text);
  const all = searchIn(lines)(quote).map((rows) => rows.map((row) => numbers[row] ?? 0));
  const [from, to] = (all.length === 1 ? all[0] : all.find(([line]) => line === place.line)) ?? [];
  if (!from || !to) return undefined;
  return file && side
    ? placeOfRows(review, file, side, [{ [side]: from }, { [side]: to }], quote)
    : placeAt(review, { from, to, quote });
}

function createFinder(before: Review | undefined, review: Review): Finder {
  if (!before) return (place) => findByQuote(review, place);
  const follow = createFollower(before, review);
  const filesOf = createFileFinder(undefined, review.version);

  function linesAt(place: Place, [line, lastLine]: Range): string[] {
    const file = place.path === undefined ? review.version.files[0] : filesOf(place).next;
    const stretches: Stretch[] | undefined = place.side === "old" ? file?.oldText : file?.text;
    return linesIn(stretches ?? [], line, lastLine);
  }

  return (draft) => {
    const { place, changed } = follow({ place: cleanPlace(draft), changed: false });
    if (draft.gone) return place;
    if (place.gone || place.side !== draft.side) return undefined;
    if (!changed || (place.path !== undefined && !place.side)) return place;
    // The comment is still about its passage if only the words beside its quote have changed.
    return searchIn(linesAt(place, rangeOf(place)))(draft.quote).length > 0
      ? { ...place, quote: draft.quote }
      : undefined;
  };
}

/**
 * Gives a function that finds a place of the old documents in the new ones, if its quote still stands there. A plan may
 * have moved between context and file. `read` gives the texts of a repository's files.
 */
export function followPlaces(old: Documents, next: Documents, read?: (id: string) => LoadedText): Finder {
  const reviewsIn = (documents: Documents): Review[] =>
    reviewsOf(documents).map((review) => (read ? { ...review, version: withTexts(review.version, read) } : review));
  const finders = new Map<Place["source"], Finder[]>();
  return (place) => {
    const isOwn = ({ subject }: Review): boolean => subject.source === place.source;
    if (!finders.has(place.source)) {
      const before = reviewsIn(old).find(isOwn);
      const ownFirst = reviewsIn(next).toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
      finders.set(
        place.source,
        ownFirst.map((review) => createFinder(before, review)),
      );
    }
    for (const find of finders.get(place.source) ?? []) {
      const found = find(place);
      if (found) return cleanPlace({ ...found, alsoSelected: place.alsoSelected });
    }
    return undefined;
  };
}
