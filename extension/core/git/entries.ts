// Reads the bytes of the files that differ, and decides how each one is shown.
import { isUtf8 } from "node:buffer";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isBinary } from "../../../server/store/decode.ts";
import { rasterType } from "../../../shared/ask/image.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { SUBMODULE_MODE } from "../../../shared/review/file.ts";
import { type Content, type Entry, loadableIds } from "../../../shared/review/repository/repository.ts";
import { markDistinctly, markFor } from "../../../shared/text/hidden.ts";
import type { Blob, Difference } from "./diff.ts";
import { type Git, inputOf, linesOf } from "./run.ts";

const ADVICE = "Ignore generated files, or review a part, such as the staged changes or one commit";
/** Other work runs after this many files have been looked at. */
const FILES_IN_TURN = 100;

/** Throws if `known` files are too many. `listed` is the count in the error, which is higher before renames are paired. */
export function checkFiles(known: number, listed = known): void {
  if (known > LIMITS.changedFiles) throw new Error(`${listed} files differ, and the limit is 5,000. ${ADVICE}`);
}

export function checkBytes(bytes: number): void {
  if (bytes > LIMITS.changesBytes) throw new Error(`the changed files hold over 50 MB. ${ADVICE}`);
}

/** A path of `fieldsOf` as it is shown. As in git, the bytes of a name that is not UTF-8 are written in octal. */
export function shownPath(path: string): string {
  const bytes = Buffer.from(path, "latin1");
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8)}`;
  const name = isUtf8(bytes) ? bytes.toString() : path.replace(/[\x80-\xff]/g, octal);
  return markDistinctly(name).replace(/[\t\n]/g, markFor);
}

const sidesOf = ({ old, next }: Difference): Blob[] => [old, next].flatMap((side) => side ?? []);
const isInGit = ({ mode, size }: Blob): boolean => mode !== SUBMODULE_MODE && size === undefined;
const idsOf = (differences: Difference[]): string[] => [
  ...new Set(
    differences.flatMap((difference) => sidesOf(difference).flatMap((side) => (isInGit(side) ? side.id : []))),
  ),
];

function sizeIn(header: string): { id: string; size: number } {
  const [id = "", type, size] = header.split(" ");
  if (type !== "blob") throw new Error(`the repository lacks the object ${id}`);
  return { id, size: Number(size) };
}

async function readSizes(git: Git, ids: string[]): Promise<Map<string, number>> {
  const headers = linesOf(await git(["cat-file", "--batch-check", "--buffer"], { input: inputOf(ids, "\n") }));
  return new Map(headers.map(sizeIn).map(({ id, size }) => [id, size]));
}

/** Git prints each object as a line of header, its bytes, and a newline. */
async function readBlobs(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const output = await git(["cat-file", "--batch", "--buffer"], { input: inputOf(ids, "\n") });
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const { id, size } = sizeIn(output.toString("latin1", at, start - 1));
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}

function whyUnshown(difference: Difference, blobs: Map<string, Buffer>): Entry["unshown"] {
  const sides = sidesOf(difference);
  if (sides.some(({ mode }) => mode === SUBMODULE_MODE)) return "submodule";
  const read = sides.flatMap(({ id }) => blobs.get(id) ?? []);
  if (read.length < sides.length) return "large";
  const binary = read.filter(isBinary);
  if (binary.length === 0) return undefined;
  return binary.length === read.length && read.every(rasterType) ? "image" : "binary";
}

/** A submodule that has replaced a file, or the reverse, would otherwise hide that file's text. */
function withoutMixedSides(difference: Difference): Difference {
  const { old, next } = difference;
  if (!old || !next || (old.mode === SUBMODULE_MODE) === (next.mode === SUBMODULE_MODE)) return difference;
  const isFileNow = old.mode === SUBMODULE_MODE;
  const status = isFileNow ? "was a submodule" : "now a submodule";
  return { ...difference, status, ...(isFileNow ? { old: undefined } : { next: undefined }) };
}

/** `texts` has the bytes of each side that a surface can show. Throws if the changes are past a limit. */
export async function readEntries(
  git: Git,
  found: Difference[],
): Promise<{ files: Entry[]; texts: Map<string, Buffer> }> {
  checkFiles(found.filter(({ isStagedText }) => !isStagedText).length);
  const differences = found.map(withoutMixedSides);
  const sizes = await readSizes(git, idsOf(differences));
  const sizeOf = ({ id, size }: Blob): number => size ?? sizes.get(id) ?? 0;
  const largerSide = (difference: Difference): number => Math.max(...sidesOf(difference).map(sizeOf));
  const readable = differences.filter((difference) => largerSide(difference) <= LIMITS.changedFileBytes);
  checkBytes(readable.reduce((sum, difference) => sum + largerSide(difference), 0));
  const blobs = await readBlobs(git, idsOf(readable));

  const contentOf = (side: Blob | undefined): Content | undefined => side && { ...side, size: sizeOf(side) };
  const files: Entry[] = [];
  for (const difference of differences) {
    if (files.length % FILES_IN_TURN === 0) await nextTurn();
    const { path, oldPath, old, next, counts, status, isStagedText } = difference;
    const unshown = whyUnshown(difference, blobs);
    files.push({
      path: shownPath(path),
      oldPath: oldPath && shownPath(oldPath),
      old: contentOf(old),
      next: contentOf(next),
      // A surface counts a file's lines again when it loads the file.
      ...((!unshown && counts) || { added: 0, removed: 0 }),
      unshown,
      status,
      isStagedText,
    });
  }
  const shown = new Set(files.flatMap(loadableIds));
  return { files, texts: new Map([...blobs].filter(([id]) => shown.has(id))) };
}
