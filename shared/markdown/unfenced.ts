// Finds the diffs, drawings and code that their author did not fence. The patterns see only the start and the end of a
// long line.
import { titleParts } from "./title.ts";

/** Lines `from` up to but without `to`. */
export interface Unfenced {
  from: number;
  to: number;
  language: "diff" | "text" | "";
}

export const LIST_ITEM = /^[ \t]{0,40}(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)/;
export const BOXES = /[─-▟]|\+[-=]{2}|[-=]{2}\+|^[ |]{0,40}[|`\\]-- /;
const DIFF_HEADER = /^(?:diff --git |@@ .{0,60}@@|@@$|\*\*\* (?:Begin Patch|Update File))/;
const DIFF_LINE = /^(?:[-+ \\]|@@|diff |index |(?:new|deleted) file|(?:old|new) mode|rename |similarity |\*\*\* )/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-:| \t]+$/;
const STATEMENT =
  /^(?:(?:async )?def \w+\(|class \w+[(:]|import [\w.]+$|from [\w.]+ import |#include|#!\/|@[\w.]+(?:\(|$)|(?:const|let|var) \w+ =)/;

export function indentOf(line: string): number {
  const rest = line.trimStart();
  return line.slice(0, line.length - rest.length).replaceAll("\t", "    ").length;
}

function isProse(line: string): boolean {
  return /\]\(http|!\[|^ {0,8}>/.test(line) || titleParts(line).some(({ bold }) => bold);
}

function isTable(run: string[]): boolean {
  return (
    !run[0]?.trimStart().startsWith("+-") && run.some((line, at) => TABLE_RULE.test(line) && run[at - 1]?.includes("|"))
  );
}

/** Its items start with `-` or `+`, like the rows of a diff. */
function isTaskList(run: string[]): boolean {
  return run.some((line) => /^[-+] \[[ xX]\] /.test(line)) && !run.some((line) => /^[-+]\S/.test(line));
}

function isBlank(line: string | undefined): boolean {
  return line?.trim() === "";
}

/**
 * Moves the end of a block from `to` past each following line that `belongs`, and past the blank lines between such
 * lines.
 */
function extend(lines: readonly string[], to: number, belongs: (line: string, afterBlank: boolean) => boolean): number {
  let end = to;
  for (let at = to; at < lines.length && at < end + 3; at++) {
    const line = lines[at] ?? "";
    if (isBlank(line)) continue;
    if (/^ {0,3}(?:```|~~~)/.test(line) || !belongs(line, at > end)) break;
    end = at + 1;
  }
  return end;
}

function findDiff(lines: readonly string[], run: string[], start: number): Unfenced | undefined {
  const header = run.findIndex(
    (line, at) => DIFF_HEADER.test(line) || (line.startsWith("--- ") && run[at + 1]?.startsWith("+++ ")),
  );
  if (header >= 0) {
    const from = start + header;
    return { from, to: extend(lines, from + 1, (line) => DIFF_LINE.test(line)), language: "diff" };
  }
  const signed = (sign: string): boolean => run.some((line) => line[0] === sign && !/^(?:\+[-=]{2}|-{3,}$)/.test(line));
  if (!signed("+") || !signed("-") || isTable(run) || isTaskList(run)) return undefined;
  const first = run.findIndex((line) => /^[-+ ]/.test(line));
  const last = run.findLastIndex((line) => /^[-+ })\]]/.test(line));
  // The lines above the first change are part of the diff only if they look like code.
  const from = /[{([;,]$/.test(run[first - 1] ?? "") ? 0 : first;
  return { from: start + from, to: start + last + 1, language: "diff" };
}

function isDrawing(run: string[]): boolean {
  const some = (pattern: RegExp): number => run.filter((line) => pattern.test(line)).length;
  if (some(BOXES) > 1) return some(LIST_ITEM) < some(BOXES);
  if (run.some(isProse) || some(LIST_ITEM)) return false;
  if (some(/^ *\|.*\|$/) > 1) return true;
  return some(BOXES) > 0 || some(/^[ |/\\v^]+$/) > 0 || (some(/\S {3,}\S/) > 1 && !some(/`/));
}

function isCode(run: string[]): boolean {
  const [first = ""] = run;
  if (LIST_ITEM.test(first) || /^\[(?:\^|[^\]]+\]:(?: \S+)?$)/.test(first) || run.some(isProse)) return false;
  if (run.some((line) => STATEMENT.test(line))) return true;
  const deeper = run.find((line, at) => at > 0 && indentOf(line) >= indentOf(run[at - 1] ?? "") + 2);
  const firstItem = run.findIndex((line) => LIST_ITEM.test(line));
  if (deeper !== undefined) return firstItem < 0 || firstItem > run.indexOf(deeper);
  return firstItem < 0 && run.filter((line) => /[{}]$|[)\]=].{0,40};$/.test(line)).length * 2 > run.length;
}

/** Finds code among the non-blank lines from `start` to `end`. The code may go on past `end`. */
export function findUnfenced(lines: readonly string[], start: number, end: number): Unfenced | undefined {
  const run = lines.slice(start, end).map((line) => (line.length > 240 ? line.slice(0, 200) + line.slice(-40) : line));
  const diff = findDiff(lines, run, start);
  if (diff || run.length < 2 || isTable(run)) return diff;
  // A sentence or heading that introduces the block stays prose.
  const lead = /^(?:#{2,6} |\*\*\p{L}|\p{Lu}[\p{L} ,']*:$)/u.test(run[0] ?? "") ? 1 : 0;
  const body = run.slice(lead);
  if (body.length < 2) return undefined;
  const from = start + lead;
  if (isDrawing(body)) return { from, to: end, language: "text" };
  if (!isCode(body)) return undefined;
  const indent = indentOf(body[0] ?? "");
  const goesOn = (line: string, afterBlank: boolean): boolean =>
    !afterBlank || indentOf(line) > indent || STATEMENT.test(line) || /^[})\]]/.test(line);
  return { from, to: extend(lines, end, goesOn), language: "" };
}
