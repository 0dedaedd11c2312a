// Which file of a diff is the next version of which file of the last round.
import type { DiffFile } from "../diff.ts";
import { marksOf } from "../file.ts";
import { areOtherHashes } from "./base.ts";
import { sharedPart } from "./phrases.ts";

/** Line numbers are left out, since a change elsewhere moves them. */
export function rowKeys({ rows }: DiffFile): string[] {
  return rows.map(({ kind, text }) => (kind === "hunk" ? "@@" : `${kind} ${text}`));
}

/** All that a file shows, with the place of each hunk. A repository's file is known by the ids of its texts. */
export function changeOf(file: DiffFile): string {
  const { path, oldPath, status, mode, oldMode, binary, lineEnds, index, entry, rows } = file;
  // The empty lines at the end of a patch are often cut off, so they only show while the file is not the last.
  const end = rows.findLastIndex(({ kind, text }) => kind !== "context" || text.trim()) + 1;
  const shown = rows.slice(0, end).map((row) => [row.kind, row.text, row.old, row.new]);
  return JSON.stringify([
    path,
    oldPath,
    status,
    mode,
    oldMode,
    binary,
    lineEnds,
    entry || rows.length === 0 ? index : shown,
  ]);
}

/** Whether both have the same old text and the same new text, as far as they tell. */
export function isSameFile(a: DiffFile, b: DiffFile): boolean {
  const hashesOf = ({ index }: DiffFile): string[] => index?.split("..") ?? [];
  if (hashesOf(a).some((hash, side) => areOtherHashes(hash, hashesOf(b)[side]))) return false;
  // All invalid bytes read alike, and binary files show nothing, so only git's hashes can tell that those are the same.
  if (!b.entry && !(a.index && b.index) && (b.binary || marksOf(b).bytes)) return false;
  return changeOf(a) === changeOf(b);
}

/** A staged text is never the next version of a working file. */
const keyOf = ({ entry }: DiffFile, name: string): string => `${entry?.isStagedText ? "staged" : ""}\n${name}`;

function groupedBy(files: DiffFile[], nameOf: (file: DiffFile) => string | undefined): Map<string, DiffFile[]> {
  const groups = new Map<string, DiffFile[]>();
  for (const file of files) {
    const name = nameOf(file);
    if (name !== undefined && !groups.get(keyOf(file, name))?.push(file)) groups.set(keyOf(file, name), [file]);
  }
  return groups;
}

/** A series of commits changes one path several times. A commit may have been added or dropped, so their rows decide. */
function pairInSeries(olds: DiffFile[], nexts: DiffFile[]): [next: DiffFile, old: DiffFile][] {
  const changedRows = (file: DiffFile): Set<string> =>
    new Set(rowKeys(file).filter((key) => /^(?:added|removed) .*\w/.test(key)));
  const nextRows = nexts.map(changedRows);
  const offers = olds.flatMap((old, oldAt) => {
    const rows = changedRows(old);
    return nexts.map((next, at) => {
      const isAtSamePlace = olds.length === nexts.length && at === oldAt;
      return { old, next, score: sharedPart(rows, nextRows[at] ?? new Set()) + (isAtSamePlace ? 0.01 : 0) };
    });
  });
  const taken = new Set<DiffFile>();
  return offers
    .sort((a, b) => b.score - a.score)
    .flatMap(({ old, next, score }): [DiffFile, DiffFile][] => {
      if (score === 0 || taken.has(old) || taken.has(next)) return [];
      taken.add(old).add(next);
      return [[next, old]];
    });
}

/** The names under which a file is looked for, in turn: its own, its base's, and for a new file its contents. */
const NAMES: ((file: DiffFile) => string | undefined)[] = [
  ({ path }) => path,
  ({ status, path, oldPath }) => (status === "copied" ? undefined : (oldPath ?? path)),
  (file) => (file.status === "added" ? (file.entry ? file.entry.next?.id : file.text[0]?.text) : undefined),
];

/** Each new file with its earlier version. It reads no text of a repository's files. */
export function pairFiles(olds: DiffFile[], nexts: DiffFile[]): Map<DiffFile, DiffFile> {
  const pairs = new Map<DiffFile, DiffFile>();
  for (const nameOf of NAMES) {
    const taken = new Set(pairs.values());
    const oldGroups = groupedBy(
      olds.filter((old) => !taken.has(old)),
      nameOf,
    );
    for (const [name, group] of groupedBy(
      nexts.filter((next) => !pairs.has(next)),
      nameOf,
    )) {
      const earlier = oldGroups.get(name) ?? [];
      const [next] = group;
      const [old] = earlier;
      if (next && old && group.length + earlier.length === 2) pairs.set(next, old);
      else if (old) for (const pair of pairInSeries(earlier, group)) pairs.set(...pair);
    }
  }
  return pairs;
}
