// Diffs from real git, read as the model's `file` is read. A comment on any line must name a place that has its quote.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { GAP } from "../../shared/review/comments.ts";
import { filesIn, isCode } from "../../shared/review/diff.ts";
import { placeAt } from "../../shared/review/pointing.ts";
import { reportComment } from "../../shared/review/report.ts";
import { reviewOf } from "../../shared/review/testing.ts";
import { openFile } from "./file.ts";

const PORTABLE = [
  "net.ts",
  "src/a b.md",
  "a/b/c.txt",
  "b/日本語.txt",
  "é/ü.py",
  "x b/y.txt",
  "-- x",
  "#1 (new).c",
  "package-lock.json",
];
const NAMES = process.platform === "win32" ? PORTABLE : [...PORTABLE, 'say "hi".txt', "back\\slash", "ends "];
const ODD = [
  "",
  " ",
  "-- a/x",
  "++ b/x",
  "- ",
  "@@ -1 +1 @@",
  "diff --git a/q b/q",
  "\\ No newline",
  "```",
  "\ta\tb",
  "}",
  "é 語 😀",
];
const FORMATS = [[], ["-U0"], ["--no-prefix"], ["--binary"], ["-C", "--find-copies-harder"], ["--stat", "-p"]];

const line = fc.oneof(fc.constantFrom(...ODD), { weight: 2, arbitrary: fc.nat(999).map((n) => `call(${n});`) });
const content = fc.record({
  lines: fc.array(line, { maxLength: 30, size: "max" }),
  end: fc.constantFrom("\n", "\n", "\r\n"),
  last: fc.boolean(),
  binary: fc.constantFrom(false, false, false, false, true),
});
const history = fc.record({
  content,
  fate: fc.constantFrom("edit", "edit", "add", "delete", "rename", "mode"),
  edits: fc.array(fc.tuple(fc.nat(30), fc.nat(2), fc.array(line, { maxLength: 2 })), { maxLength: 3 }),
});

const bytesOf = ({ lines, end, last, binary }) => (binary ? "\0" : "") + lines.join(end) + (last ? end : "");

/** The files before and after, each under a folder of its own, so that one repository serves many cases. */
function versionsOf(cases) {
  const before = new Map();
  const after = new Map();
  cases.forEach(([name, { content, fate, edits }], at) => {
    const path = at < NAMES.length ? NAMES[at] : `case${at}/${name}`;
    const lines = edits.reduce((all, [from, count, added]) => all.toSpliced(from, count, ...added), content.lines);
    if (fate !== "add") before.set(path, content);
    if (fate !== "delete")
      after.set(
        fate === "rename" ? `moved/${path}` : path,
        fate === "mode" ? { ...content, runs: true } : { ...content, lines },
      );
  });
  return [before, after];
}

test("a comment on any lines of git's diff names a file and lines that hold its quote, and no file is left out", async () => {
  const root = mkdtempSync(join(tmpdir(), "ask-git-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  let checked = 0;
  const repositories = fc.array(fc.tuple(fc.constantFrom(...NAMES), history), { minLength: 25, maxLength: 25 });

  await fc.assert(
    fc.asyncProperty(repositories, async (cases) => {
      const cwd = mkdtempSync(join(root, "case-"));
      const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
      git("init");
      const [before, after] = versionsOf(cases);
      const trees = [before, after].map((files, at) => {
        for (const [path, file] of files) {
          const full = join(cwd, `tree${at}`, path);
          mkdirSync(dirname(full), { recursive: true });
          writeFileSync(full, bytesOf(file));
          if (file.runs) chmodSync(full, 0o755);
        }
        git("add", `tree${at}`);
        return git("write-tree", `--prefix=tree${at}/`).trim();
      });

      for (const format of FORMATS) {
        writeFileSync(join(cwd, "change.txt"), git("diff", "-M", ...format, ...trees));
        const { text } = await openFile("change.txt", cwd);
        const review = reviewOf("change.txt", text);
        const files = filesIn(review.version.parts);
        const counts = git(
          "diff",
          "-M",
          ...format.filter((flag) => /-C|copies/.test(flag)),
          "--numstat",
          "-z",
          ...trees,
        );
        const expected = [...counts.matchAll(/(\S+)\t(\S+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)];
        expect(files.map(({ path }) => path)).toEqual(expected.map(([, , , path]) => path));
        // Git does not say that a file is binary if only its name or mode has changed.
        expect(files.map(({ binary }) => binary)).toEqual(
          expected.map(([, added], at) => added === "-" && Boolean(files[at].index)),
        );
        expect(review.version.parts.length - files.length).toBe(Number(format.includes("--stat")));

        for (const file of files) {
          expect(file.unnumbered).toBeUndefined();
          const pointed = file.rows
            .filter(isCode)
            .flatMap(({ line: from }) => [{ from }, { from, to: from + 3 }, { from, to: from + 2, side: "old" }]);
          for (const lines of pointed) {
            const { inDiff, quote } = reportComment({ ...placeAt(review, lines), text: "" }, [review]);
            const source = (inDiff.side === "old" ? before : after).get(inDiff.path);
            const own = source.lines
              .slice(inDiff.line - 1, inDiff.lastLine ?? inDiff.line)
              .map((text) => text.trim())
              .filter(Boolean);
            if (quote !== (own.length > 1 ? own[0] + GAP + own.at(-1) : (own[0] ?? "")))
              expect({ quote, inDiff }).toEqual(own);
            checked++;
          }
        }
      }
    }),
    { numRuns: scaled(15), endOnFailure: true },
  );
  expect(checked).toBeGreaterThan(1000);
});
