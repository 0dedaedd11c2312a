// The bytes of the files in a repository's changes. An ask keeps its own, so a link to it can read no other file, and
// they are deleted with it.
import { closeSync, openSync, readSync, writevSync } from "node:fs";
import { rasterType } from "../../shared/ask/image.ts";
import type { LoadedText } from "../../shared/review/repository/repository.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { decodeDocument, isBinary } from "./decode.ts";

/** Bytes by git's id. A `Map` is one. */
export interface Texts {
  keys(): Iterable<string>;
  /** Throws if the stored file cannot be read. */
  get(id: string): Buffer | undefined;
}

/** The id and size of each text, in the order in which the bytes are stored. */
export type TextIndex = [id: string, size: number][];

/** Writes all bytes into one file, since thousands of small files would take seconds. */
export function writeTexts(path: string, texts: Texts): TextIndex {
  const all = [...texts.keys()].map((id) => ({ id, bytes: texts.get(id) ?? Buffer.alloc(0) }));
  const buffers = all.map(({ bytes }) => bytes);
  const file = openSync(path, "w", 0o600);
  try {
    const size = buffers.reduce((sum, { length }) => sum + length, 0);
    // A disk that fills up halfway takes only a part, and reports no error.
    if (size > 0 && writevSync(file, buffers) < size) throw Object.assign(new Error("disk full"), { code: "ENOSPC" });
  } finally {
    closeSync(file);
  }
  return all.map(({ id, bytes }) => [id, bytes.length]);
}

/** `readIndex` runs when a text is first needed. */
export function storedTexts(path: string, readIndex: () => TextIndex): Texts {
  let ranges: Map<string, { start: number; size: number }> | undefined;

  function allRanges(): NonNullable<typeof ranges> {
    let end = 0;
    ranges ??= new Map(
      readIndex().map(([id, size]) => {
        end += size;
        return [id, { start: end - size, size }];
      }),
    );
    return ranges;
  }

  return {
    keys: () => allRanges().keys(),
    get(id) {
      const range = allRanges().get(id);
      if (!range) return undefined;
      const bytes = Buffer.alloc(range.size);
      const file = openSync(path, "r");
      try {
        if (readSync(file, bytes, 0, range.size, range.start) < range.size) throw new Error(`${path} is damaged`);
      } finally {
        closeSync(file);
      }
      return bytes;
    },
  };
}

/** One text as a surface gets it. Never throws. */
export function loadText(texts: Texts | undefined, id: string): LoadedText {
  try {
    const bytes = texts?.get(id);
    if (!bytes) return { error: "its text is no longer stored" };
    const imageType = isBinary(bytes) && rasterType(bytes);
    return imageType ? { image: `data:${imageType};base64,${bytes.toString("base64")}` } : decodeDocument(bytes);
  } catch (error) {
    return { error: describeError(error) };
  }
}
