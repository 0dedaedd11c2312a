// A diff as both surfaces show it. Every `line` here is a line of the document, from 1, and not of a changed file.
import { marksIn } from "../text/hidden.ts";
import { withoutReturn } from "../text/line-ends.ts";

export interface DiffRow {
  /** `hunk` is an `@@` line. `note` is a remark of the diff's own, such as "No newline at end of file". */
  kind: "context" | "added" | "removed" | "hunk" | "note";
  line: number;
  /** Without the leading `+`, `-` or space. */
  text: string;
  /** Its number in the old and in the new file. A file whose hunk counts are wrong has no numbers. */
  old?: number;
  new?: number;
}

export interface DiffFile {
  type: "file";
  /** The first line of its header, and the last of its rows. */
  line: number;
  lastLine: number;
  /** Its new name, or its old name if it was deleted. */
  path: string;
  /** Set if the name has changed. */
  oldPath?: string;
  status: "added" | "deleted" | "renamed" | "copied" | "modified";
  binary: boolean;
  /** Git's mode, such as `100755`. `oldMode` is set if the mode has changed. */
  mode?: string;
  oldMode?: string;
  /** Set if some line ends in CRLF: `CRLF`, `mixed`, or a change such as `LF → CRLF`. */
  lineEnds?: string;
  /** The hashes of its contents, which are all that tells two versions of a binary file apart. */
  index?: string;
  added: number;
  removed: number;
  /** False if the hunk counts are wrong, so that no line number can be trusted. */
  numbered: boolean;
  rows: DiffRow[];
}

/** What stands before, between or after the files, such as a commit's message or a context's prose. */
export interface DiffText {
  type: "text";
  line: number;
  text: string;
}

export type DiffPart = DiffFile | DiffText;

export function filesIn(parts: DiffPart[] = []): DiffFile[] {
  return parts.filter((part) => part.type === "file");
}

export function fileAt(parts: DiffPart[] | undefined, line: number): DiffFile | undefined {
  return filesIn(parts).find((file) => file.line <= line && line <= file.lastLine);
}

export function isCode({ kind }: DiffRow): boolean {
  return kind !== "hunk" && kind !== "note";
}

/** A package manager's lock file, which starts folded. */
export function isLockFile({ path }: DiffFile): boolean {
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

function describeMode({ status, mode = "", oldMode }: DiffFile): string | undefined {
  const name = MODE_NAMES.get(mode);
  if (!oldMode) return name === "executable" && status !== "added" ? undefined : name;
  const change = `mode ${oldMode} → ${mode}`;
  const oldName = MODE_NAMES.get(oldMode);
  if (name) return `${change}, now ${name}`;
  return oldName ? `${change}, no longer ${oldName}` : change;
}

/** What its header says besides the name and the counts, such as `renamed from a.ts` and `binary`. */
export function remarksOn(file: DiffFile): string[] {
  const { path, status, oldPath, binary, lineEnds, numbered, rows } = file;
  const marks = marksIn([path, oldPath, ...rows.map(({ text }) => withoutReturn(text))].join("\n"));
  const cause = rows[0]?.text.startsWith("@@@") ? "it is a merge's combined diff" : "its hunk counts are wrong";
  const remarks = [
    oldPath ? `${status} from ${oldPath}` : status !== "modified" && status,
    binary && "binary",
    describeMode(file),
    marks.characters && "hidden characters",
    marks.bytes && "not UTF-8",
    lineEnds && `line endings: ${lineEnds}`,
    !numbered && `no line numbers: ${cause}`,
  ];
  return remarks.flatMap((remark) => remark || []);
}
