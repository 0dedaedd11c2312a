// A file of a version: its text, and if it is a changed file, its old text and what git says about it.
import { marksIn } from "../text/hidden.ts";
import { withoutReturn } from "../text/line-ends.ts";
import type { Entry } from "./repository/repository.ts";
import type { Side } from "./schema.ts";

/** Consecutive lines of a file. `line` is the number of the first, from 1. */
export interface Stretch {
  line: number;
  text: string;
}

/** A text that is known whole is one stretch. A patch gives a stretch for each hunk, with gaps between them. */
export interface VersionFile {
  text: Stretch[];
  oldText?: Stretch[];
}

export interface ChangedFile extends VersionFile {
  /** Its new name, or its old name if it was deleted. */
  path: string;
  /** Set if the name has changed. */
  oldPath?: string;
  oldText: Stretch[];
  status: "added" | "deleted" | "renamed" | "copied" | "modified";
  binary: boolean;
  /** Git's mode, such as `100755`. `oldMode` is set if the mode has changed. */
  mode?: string;
  oldMode?: string;
  /** Set if some line ends in CRLF: `CRLF`, `mixed`, or a change such as `LF → CRLF`. */
  lineEnds?: string;
  /** The hashes of its contents, which are all that tells two versions of a binary file apart. */
  index?: string;
  /** Why the patch has no usable numbers for it. Its lines are then counted from 1, and those numbers are never shown. */
  unnumbered?: string;
  /** Set unless both of its texts are plain UTF-8, such as `UTF-16`. A patch does not tell. */
  encoding?: string;
  /** Set in a repository's changes. */
  entry?: Entry;
}

/** Each thread of a file asks for its lines, and a file can have megabytes. */
const splitStretches = new WeakMap<Stretch, string[]>();

export function linesOfStretch(stretch: Stretch): string[] {
  const lines = splitStretches.get(stretch) ?? stretch.text.split("\n");
  splitStretches.set(stretch, lines);
  return lines;
}

/** Those of the lines from `first` to `last` that are not in a gap. */
export function linesIn(stretches: Stretch[], first: number, last: number): string[] {
  return stretches.flatMap((stretch) =>
    stretch.line > last
      ? []
      : linesOfStretch(stretch).slice(Math.max(0, first - stretch.line), last - stretch.line + 1),
  );
}

export function pathOn({ path, oldPath }: ChangedFile, side: Side | undefined): string {
  return side === "old" && oldPath ? oldPath : path;
}

/** A package manager's lock file, which starts folded. */
export function isLockFile({ path }: ChangedFile): boolean {
  return /(?:[.-]lock(?:\.json|\.ya?ml|\.hcl|b|file)?|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/.test(
    path,
  );
}

export const SUBMODULE_MODE = "160000";
const MODE_NAMES = new Map([
  ["100755", "executable"],
  ["120000", "symlink"],
  [SUBMODULE_MODE, "submodule"],
]);

function describeMode({ status, mode = "", oldMode }: ChangedFile): string | undefined {
  const name = MODE_NAMES.get(mode);
  if (!oldMode) return name === "executable" && status !== "added" ? undefined : name;
  const change = `mode ${oldMode} → ${mode}`;
  const oldName = MODE_NAMES.get(oldMode);
  if (name) return `${change}, now ${name}`;
  return oldName ? `${change}, no longer ${oldName}` : change;
}

/** The CR at the end of a line is left out, since the remark on line endings names it. */
export function marksOf({ path, oldPath, text, oldText }: ChangedFile): ReturnType<typeof marksIn> {
  const marked = [...oldText, ...text].filter((stretch) => stretch.text.includes("‹"));
  const lines = marked.flatMap((stretch) => stretch.text.split("\n").map(withoutReturn));
  return marksIn([path, oldPath, ...lines].join("\n"));
}

/** What its header says besides the name and the counts, such as `renamed from a.ts` and `binary`. */
export function remarksOn(file: ChangedFile): string[] {
  const { status, oldPath, binary, lineEnds, encoding, unnumbered, entry } = file;
  const marks = marksOf(file);
  const remarks = [
    oldPath ? `${status} from ${oldPath}` : status !== "modified" && status,
    entry?.status,
    binary && "binary",
    describeMode(file),
    marks.characters && "hidden characters",
    marks.bytes && "not UTF-8",
    encoding && `encoding: ${encoding}`,
    lineEnds && `line endings: ${lineEnds}`,
    unnumbered && `no line numbers: ${unnumbered}`,
  ];
  return remarks.flatMap((remark) => remark || []);
}
