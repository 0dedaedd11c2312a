// Replays this repository's history: each edit of a file is a round, with a thread on every fifth line. Git judges the
// result, with none of the product's code.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { nextRound } from "../../shared/review/follow/next-round.ts";
import { commentIn, reviewOf, threadOf } from "../../shared/review/testing.ts";

export interface Edit {
  path: string;
  old: string[];
  next: string[];
}

/** The release of 0.3. A fixed history keeps the figure from moving with each commit. */
const LAST_COMMIT = "9a9a129";
const OUTPUT = { encoding: "utf8", maxBuffer: 2 ** 30 } as const;
const git = (...args: string[]) => execFileSync("git", args, { cwd: ROOT, ...OUTPUT });

/** Every edit of a page or a source file. */
export function history(): Edit[] {
  const log = git("log", "--raw", "--no-abbrev", "--no-renames", "--format=", "--diff-filter=M", LAST_COMMIT);
  const linesOf = (id: string) => git("cat-file", "blob", id).trimEnd().split("\n");
  return [...log.matchAll(/^:\d+ \d+ (\w+) (\w+) M\t(.*\.(?:md|tsx?|mjs|css))$/gm)].map(([, old, next, path]) => ({
    path,
    old: linesOf(old),
    next: linesOf(next),
  }));
}

/** For each edit and each old line: the index of the new line that `git diff` keeps it as. */
function keptByGit(edits: Edit[], algorithm: string, backwards: boolean): (number | undefined)[][] {
  const folder = mkdtempSync(join(tmpdir(), "ask-replay-"));
  for (const side of ["old", "next"] as const) {
    mkdirSync(join(folder, side));
    for (const [at, edit] of edits.entries())
      writeFileSync(join(folder, side, `${at}`), `${(backwards ? edit[side].toReversed() : edit[side]).join("\n")}\n`);
  }
  const options = ["--no-index", "--no-color", "--no-ext-diff", "--no-indent-heuristic", "--no-prefix", "-U0"];
  const args = ["diff", ...options, `--diff-algorithm=${algorithm}`, "old", "next"];
  const diff = spawnSync("git", args, { cwd: folder, ...OUTPUT }).stdout;
  rmSync(folder, { recursive: true });
  const patches = new Map(diff.split(/^diff --git old\//m).map((patch) => [Number.parseInt(patch, 10), patch]));
  return edits.map(({ old, next }, at) => {
    const kept: (number | undefined)[] = [];
    let shift = 0;
    const keepUpTo = (end: number) => {
      while (kept.length < end) kept.push(kept.length + shift);
    };
    const hunks = patches.get(at)?.matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm) ?? [];
    for (const [, start, removed = "1", added = "1"] of hunks) {
      keepUpTo(Number(start) - (removed === "0" ? 0 : 1));
      kept.push(...Array(Number(removed)).fill(undefined));
      shift += Number(added) - Number(removed);
    }
    keepUpTo(old.length);
    return backwards ? kept.reverse().map((line) => (line === undefined ? line : next.length - 1 - line)) : kept;
  });
}

/** The new line that a long line has moved to, if both versions have it exactly once. */
function movedTo({ old, next }: Edit, at: number): number | undefined {
  const text = old[at].trim();
  const placesIn = (lines: string[]) => lines.flatMap((line, index) => (line.trim() === text ? index : []));
  const places = text.replace(/\W/g, "").length >= 20 && placesIn(old).length === 1 ? placesIn(next) : [];
  return places.length === 1 ? places[0] : undefined;
}

export interface Outcome {
  edit: Edit;
  /** The indexes of the commented line, of the line at which git has it now, and of the line that its thread is on. */
  at: number;
  expected?: number;
  found?: number;
  verdict: "in place" | "above" | "misplaced" | "no survivor";
}

/**
 * A line has survived if two algorithms, one of them reading from the end, keep it as the same line. They disagree
 * where it could be either of two equal lines. It has also survived if it has clearly moved.
 */
export function replay(edits: Edit[]): Outcome[] {
  const forwards = keptByGit(edits, "patience", false);
  const backwards = keptByGit(edits, "minimal", true);
  return edits.flatMap((edit, index) => {
    const agreed = forwards[index].map((line, at) => (line === backwards[index][at] ? line : undefined));
    const survivors: (number | undefined)[] = [];
    for (const [at, line] of agreed.entries()) {
      // Git keeps a closing brace or fence as any other that is equal, so it is believed only along with the line above.
      const isBelieved = /\w/.test(edit.old[at]) || survivors[at - 1] === line - 1;
      survivors.push(isBelieved ? (line ?? movedTo(edit, at)) : undefined);
    }
    const before = reviewOf(edit.path, edit.old.join("\n"));
    const commented = edit.old.flatMap((line, at) => (at % 5 === 4 && line.trim() ? at : []));
    const threads = commented.map((at) => threadOf(commentIn(before, at + 1)));
    return nextRound(before, threads, reviewOf(edit.path, edit.next.join("\n"))).threads.map(
      ({ place, above }, nth) => {
        const at = commented[nth];
        const expected = survivors[at];
        const found = above ? undefined : place.line - 1;
        const covers = (line: number) => found <= line && line < (place.lastLine ?? place.line);
        let verdict: Outcome["verdict"] = "no survivor";
        if (expected !== undefined) verdict = above ? "above" : covers(expected) ? "in place" : "misplaced";
        // The thread of an edited or deleted line may be on a new line, but never on what another line has become.
        else if (!above && !place.lastLine && /\w/.test(edit.old[at]) && survivors.includes(found))
          verdict = "misplaced";
        return { edit, at, expected, found, verdict };
      },
    );
  });
}
