// A review's trees as both surfaces show them: with their own line numbers, and the changes since the last round.
import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { type Allowance, createAllowance } from "../../markdown/cost.ts";
import { prepareMarkdown } from "../../markdown/prepare.ts";
import type { DiffFile } from "../diff.ts";
import type { Stretch } from "../file.ts";
import { repositoryRound } from "../repository/round.ts";
import type { Review } from "../review.ts";
import { describeRound } from "../review.ts";
import { languageOfText, type Version } from "../version.ts";
import { type FileChanges, fileChangesOf } from "./file-changes.ts";
import { compareLines, type Hunk } from "./lines.ts";
import { markChanges, type ParsedText } from "./marks.ts";
import { changedSections } from "./sections.ts";
import { spanningMoves } from "./spans.ts";

export interface PreparedDocument {
  /** One tree, or for a diff its files with a tree for each text between them. */
  parts: (Root | DiffFile)[];
  /** Set for a diff in a later round. */
  fileChanges?: FileChanges;
  /** The line of each change since the last round, in order. In a diff, each file that differs is one change. */
  changes: number[];
  /** Set in a later round, such as `3 changes since your last review`. */
  summary?: string;
}

/** The earlier text is parsed only for its words, so it gets less time than the text that is shown. */
const EARLIER_SECONDS = 0.3;
const LONG_CHARS = 20_000;
const TURN_MS = 50;

function treeOf({ line, text }: Stretch, language: string | undefined, allowance: Allowance): Root {
  const root = prepareMarkdown(text, { language, allowance });
  if (line === 1) return root;
  visit(root, (node) => {
    const data: { line?: number; lastLine?: number; firstLine?: number } = node.data ?? {};
    for (const key of ["line", "lastLine", "firstLine"] as const) if (data[key]) data[key] += line - 1;
  });
  return root;
}

/** The lines of a text, with those in its gaps left empty. */
function linesWithGaps(stretches: Stretch[]): string[] {
  const lines: string[] = [];
  for (const { line, text } of stretches) {
    while (lines.length < line - 1) lines.push("");
    for (const own of text.split("\n")) lines.push(own);
  }
  return lines;
}

/**
 * Parses as much of the earlier version's own text as is needed to mark the new one. A diff comes without `found`,
 * since the hunks of its round are those of its whole text.
 */
function earlierText(earlier: Version, next: ParsedText, found?: Hunk[]): ParsedText & { hunks: Hunk[] } {
  const isDiff = !found;
  // A text that is no diff any more is compared with all that it was.
  const stretches = isDiff ? earlier.files[0].text : [{ line: 1, text: earlier.text }];
  const language = isDiff ? languageOfText(earlier) : earlier.language;
  const lines = linesWithGaps(stretches);
  const hunks = spanningMoves(found ?? compareLines(lines, next.lines), lines, next.lines);
  // A section alone lacks the definitions of its links, so a short text that has some is parsed whole.
  const needsWhole = earlier.text.length <= LONG_CHARS && /^ {0,3}\[[^\]\n]{1,200}\]:/m.test(earlier.text);
  const allowance = createAllowance(EARLIER_SECONDS);
  const children = (isDiff || needsWhole ? stretches : changedSections(next.root, hunks, lines)).flatMap(
    (part) => treeOf(part, language, "plain" in part && part.plain ? createAllowance(0) : allowance).children,
  );
  return { root: { type: "root", children }, lines, hunks };
}

/** Gives each block of the marked tree back to the part that it came from. A removed block goes with the one above it. */
function handBack(whole: Root, parts: PreparedDocument["parts"]): void {
  const trees = parts.filter((part) => part.type === "root");
  const starts = new Map(trees.map((tree) => [tree.children[0], tree]));
  let tree: Root = trees[0] ?? { type: "root", children: [] };
  if (trees.length === 0 && whole.children.length > 0) parts.unshift(tree);
  for (const emptied of trees) emptied.children = [];
  for (const child of whole.children) {
    tree = starts.get(child) ?? tree;
    tree.children.push(child);
  }
}

/** Yields after each stage that can take long. */
function* stagesOf({ version, round }: Review, allowance: Allowance): Generator<void, PreparedDocument> {
  const {
    parts: diff,
    files: [own],
  } = version;
  const parts = (diff ?? own.text).map((part) =>
    "rows" in part ? part : treeOf(part, languageOfText(version), allowance),
  );
  if (!round) return { parts, changes: [] };
  if (version.repository) return { parts, ...repositoryRound(round, version.repository, version) };
  yield;
  const earlier = round.hunks.length > 0 && round.earlier?.();
  if (!earlier) return { parts, changes: [], summary: describeRound(round, 0) };

  // All the stretches of a diff's own text are marked as one tree.
  const whole: Root = { type: "root", children: parts.flatMap((part) => (part.type === "root" ? part.children : [])) };
  const lines = linesWithGaps(own.text);
  const { hunks, ...old } = earlierText(earlier, { root: whole, lines }, diff ? undefined : round.hunks);
  yield;
  const changes = markChanges(old, { root: whole, lines }, hunks);
  handBack(whole, parts);
  yield;
  if (!diff) return { parts, changes, summary: describeRound(round, changes.length) };
  const fileChanges = fileChangesOf(earlier.parts ?? [], diff);
  const files = fileChanges.files.size + fileChanges.gone.length;
  const summary =
    changes.length > 0 ? describeRound(round, changes.length + files) : describeRound(round, files, "file");
  const all = [...changes, ...[...fileChanges.files.keys()].map(({ line }) => line)];
  return { parts, fileChanges, changes: all.sort((a, b) => a - b), summary };
}

export function prepareDocument(review: Review, allowance = createAllowance()): PreparedDocument {
  const stages = stagesOf(review, allowance);
  for (let stage = stages.next(); ; stage = stages.next()) if (stage.done) return stage.value;
}

/** The document without the marks of its round. Every block has the same lines as with them. */
export function prepareClean(review: Review, allowance = createAllowance()): PreparedDocument {
  return prepareDocument({ ...review, round: undefined }, allowance);
}

/** `prepareDocument` for a later round, whose stages together would hold the thread too long. Other work runs between them. */
export async function prepareRound(review: Review): Promise<PreparedDocument> {
  const stages = stagesOf(review, createAllowance());
  for (let start = performance.now(); ; ) {
    const stage = stages.next();
    if (performance.now() - start > TURN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      start = performance.now();
    }
    if (stage.done) return stage.value;
  }
}
