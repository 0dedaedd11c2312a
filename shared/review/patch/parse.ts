// Finds the files of a diff in a text. Each is parsed alone, so a mistake in one costs only its own line numbers.
import type { StructuredPatchHunk } from "diff";
// The package's index would bring all of its comparing code into the page.
import { parsePatch } from "diff/lib/patch/parse.js";
import { withoutReturn, withoutReturnsInProse } from "../../text/line-ends.ts";
import type { DiffFile, DiffPart, DiffRow } from "../diff.ts";
import { SUBMODULE_MODE } from "../file.ts";
import { readHeader } from "./header.ts";
import { areInOrder, contentsOf, rowsOf } from "./rows.ts";

const GIT_COMMAND = /^diff --(?:git|cc|combined) \S/;
const GIT_HEADER =
  /^(?:index|mode|(?:old|new|new file|deleted file) mode|(?:dis)?similarity|(?:rename|copy) (?:from|to)) /;
/** What `diff -r` and Subversion write above a file's names. */
const OTHER_HEADER = /^(?:diff -|Index: |={20,}$)/;
const BINARY = /^(?:Binary files |GIT binary patch$)/;
const BINARY_DATA = /^(?:(?:literal|delta) \d+|[A-Za-z]\S{5,65}|)$/;
const ROW = /^(?:[-+ \\]|@@|$)/;
/** How `diff.submodule=log` announces a submodule, and lists its commits. */
const SUBMODULE =
  /^Submodule (.+?) (?:[\da-f]{7,}\.{2,3}[\da-f]{7,}(?: \([a-z ]+\))?:?|contains (?:modified|untracked) content)$/;
const SUBMODULE_COMMIT = /^ {2}[<>] /;
const FENCE = /^(?:```|~~~)/;

/** The index after the lines from `at` that all match. */
function skip(lines: string[], at: number, pattern: RegExp): number {
  let end = at;
  while (end < lines.length && pattern.test(lines[end] ?? "")) end++;
  return end;
}

function hasNames(lines: string[], at: number): boolean {
  return lines[at]?.startsWith("--- ") === true && lines[at + 1]?.startsWith("+++ ") === true;
}

/** The index after the header that starts at `at`, if one does. */
function headerEnd(lines: string[], at: number): number | undefined {
  if (!GIT_COMMAND.test(lines[at] ?? "")) {
    const names = at + skip(lines.slice(at, at + 3), 0, OTHER_HEADER);
    return hasNames(lines, names) && lines[names + 2]?.startsWith("@@") ? names + 2 : undefined;
  }
  const end = skip(lines, at + 1, GIT_HEADER);
  if (lines[end] === "GIT binary patch") return skip(lines, end + 1, BINARY_DATA);
  return hasNames(lines, end) ? end + 2 : end + Number(BINARY.test(lines[end] ?? ""));
}

/** Undefined unless the hunks' counts account for exactly these lines. */
function hunksOf(body: string[]): StructuredPatchHunk[] | undefined {
  // An editor trims the unchanged empty lines at the end, of which there can be three.
  for (let trimmed = 0; trimmed <= 3; trimmed++) {
    try {
      const hunks = parsePatch(`${body.join("\n")}\n${" \n".repeat(trimmed)}`).flatMap((patch) => patch.hunks);
      const read = hunks.reduce((sum, hunk) => sum + hunk.lines.length + 1, 0);
      if (read === body.length + trimmed && hunks.every(({ oldStart }) => oldStart >= 0)) return hunks;
    } catch {
      // The counts are wrong for this many lines.
    }
  }
  return undefined;
}

/** The ways to end the rows that start at `from`, the likeliest first. Prose after a diff can look like rows. */
function possibleEnds(lines: string[], from: number, inGit: boolean): number[] {
  if (!lines[from]?.startsWith("@@")) return [from];
  let end = from;
  let lastHunk = from;
  let nextFile: number | undefined;
  for (; end < lines.length && ROW.test(lines[end] ?? ""); end++) {
    // In git's output these would be a removed `-- x` and an added `++ y`.
    if (headerEnd(lines, end) !== undefined) nextFile ??= end;
    if (nextFile !== undefined && !inGit) break;
    if (lines[end]?.startsWith("@@")) lastHunk = end;
  }
  // `-- ` starts the signature of `git format-patch`.
  const gap = lines.slice(lastHunk, end).findIndex((line) => line === "" || line === "-- ");
  const ends = [end, ...(gap < 0 ? [] : [lastHunk + gap]), ...(nextFile === undefined ? [] : [nextFile])];
  return ends.map((last) => from + lines.slice(from, last).findLastIndex((line) => line !== "") + 1);
}

function whyUnnumbered(body: string[], hunks: StructuredPatchHunk[] | undefined): string | undefined {
  if (body[0]?.startsWith("@@@")) return "it is a merge's combined diff";
  return hunks && areInOrder(hunks) ? undefined : "its hunk counts are wrong";
}

/** The file whose header has the lines from `start`, and whose rows begin at `from`. `whole` is `lines` with their CRs. */
function fileOf(lines: string[], whole: string[], start: number, from: number): DiffFile {
  const ends = possibleEnds(lines, from, GIT_COMMAND.test(lines[start] ?? ""));
  let hunks: StructuredPatchHunk[] | undefined;
  const fitting = ends.find((end) => {
    hunks = end === from ? [] : hunksOf(lines.slice(from, end));
    return hunks;
  });
  const end = fitting ?? ends[0] ?? from;
  const body = lines.slice(from, end);
  const unnumbered = whyUnnumbered(body, hunks);
  const contents = contentsOf(rowsOf(body, from + 1, unnumbered ? [] : hunks), whole);
  const header = readHeader(lines.slice(start, from));
  return { type: "file", line: start + 1, lastLine: end, ...header, ...contents, unnumbered };
}

/** A submodule has no hunks. All that git says about it becomes its notes. */
function submoduleAt(lines: string[], start: number): DiffFile | undefined {
  const pathAt = (at: number): string | undefined => SUBMODULE.exec(lines[at] ?? "")?.[1];
  const path = pathAt(start);
  if (!path) return undefined;
  let end = start;
  while (pathAt(end) === path || SUBMODULE_COMMIT.test(lines[end] ?? "")) end++;
  const rows = lines.slice(start, end).map((text, at): DiffRow => ({ kind: "note", line: start + at + 1, text }));
  let status: DiffFile["status"] = "modified";
  if (lines[end - 1]?.endsWith("(new submodule)")) status = "added";
  if (lines[end - 1]?.endsWith("(submodule deleted)")) status = "deleted";
  const header = { path, status, binary: false, mode: SUBMODULE_MODE };
  return { type: "file", line: start + 1, lastLine: end, ...header, ...contentsOf(rows, lines) };
}

/**
 * Takes a text that has its marks. Every line of it is in one part, except empty lines between parts and the code
 * fences around files.
 */
export function parseDiff(text: string): DiffPart[] {
  const whole = text.split("\n");
  const lines = whole.map(withoutReturn);
  const parts: DiffPart[] = [];
  let done = 0;
  let fenced = false;

  function addText(until: number): void {
    const filled = lines.slice(done, until).flatMap((line, at) => (line.trim() ? done + at : []));
    const fences = filled.filter((at) => FENCE.test(lines[at] ?? ""));
    const closes = fenced ? fences.shift() : undefined;
    const opens = fences.length % 2 === 1 && until < lines.length ? fences.at(-1) : undefined;
    if (closes !== undefined || opens !== undefined) fenced = opens !== undefined;
    // A fence that is left out still divides the text.
    for (const [after, before] of [
      [-1, closes ?? -1],
      [closes ?? -1, opens ?? until],
      [opens ?? until, until],
    ] as const) {
      const own = filled.filter((at) => after < at && at < before);
      const first = own[0];
      const last = own.at(-1) ?? 0;
      if (first !== undefined)
        parts.push({
          type: "text",
          line: first + 1,
          text: withoutReturnsInProse(whole.slice(first, last + 1).join("\n")),
        });
    }
  }

  for (let at = 0; at < lines.length; at++) {
    const from = headerEnd(lines, at);
    const file = from === undefined ? submoduleAt(lines, at) : fileOf(lines, whole, at, from);
    if (!file) continue;
    addText(at);
    parts.push(file);
    done = file.lastLine;
    at = done - 1;
  }
  addText(lines.length);
  return parts;
}
