// A document's trees as both surfaces show them: with their own line numbers, and the changes since the last round.
import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { type Document, documentOf, languageOfText } from "../ask/documents.ts";
import { type Allowance, createAllowance } from "../markdown/cost.ts";
import { prepareMarkdown } from "../markdown/prepare.ts";
import { type FileChanges, fileChangesOf } from "./file-changes.ts";
import { compareLines } from "./lines.ts";
import { markChanges } from "./marks.ts";
import type { DiffFile, DiffText } from "./model.ts";
import { describeRound } from "./round.ts";
import { changedSections } from "./sections.ts";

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

function treeOf({ line, text }: DiffText, language: string | undefined, allowance: Allowance): Root {
  const root = prepareMarkdown(text, { language, allowance });
  if (line === 1) return root;
  visit(root, (node) => {
    const data: { line?: number; lastLine?: number; firstLine?: number } = node.data ?? {};
    for (const key of ["line", "lastLine", "firstLine"] as const) if (data[key]) data[key] += line - 1;
  });
  return root;
}

function textsOf({ parts, text }: Document): DiffText[] {
  return parts?.filter((part) => part.type === "text") ?? [{ type: "text", line: 1, text }];
}

/** The document's lines, with those of a diff's files left empty. */
function textLines(document: Document): string[] {
  const lines: string[] = [];
  for (const { line, text } of textsOf(document)) {
    while (lines.length < line - 1) lines.push("");
    for (const own of text.split("\n")) lines.push(own);
  }
  return lines;
}

/** Yields after each stage that can take long. */
function* stagesOf(document: Document, allowance: Allowance): Generator<void, PreparedDocument> {
  const { source, name, parts: diff, round } = document;
  const languageOf = (of: Document): string | undefined => (of.parts ? languageOfText(of) : of.language);
  const parts = (diff ?? textsOf(document)).map((part) =>
    part.type === "file" ? part : treeOf(part, languageOf(document), allowance),
  );
  if (!round) return { parts, changes: [] };
  yield;
  const text = round.earlierText;
  const earlier = round.hunks.length > 0 && text ? documentOf(source, name, text) : undefined;
  if (!earlier) return { parts, changes: [], summary: describeRound(round, 0) };

  // All of a diff's texts are marked as one tree, and then handed back to their parts.
  const trees = parts.filter((part) => part.type === "root");
  const whole: Root = { type: "root", children: trees.flatMap(({ children }) => children) };
  const forEarlier = createAllowance(EARLIER_SECONDS);
  const old = diff ? earlier : { ...earlier, parts: undefined };
  const [lines, oldLines] = [textLines(document), textLines(old)];
  const hunks = diff ? compareLines(oldLines, lines) : round.hunks;
  // A section alone lacks the definitions of its links, so a short text that has some is parsed whole.
  const inSections = !diff && (text.length > LONG_CHARS || !/^ {0,3}\[[^\]\n]{1,200}\]:/m.test(text));
  const olds = (inSections ? changedSections(whole, hunks, oldLines) : textsOf(old)).flatMap(
    (part) => treeOf(part, languageOf(old), "plain" in part && part.plain ? createAllowance(0) : forEarlier).children,
  );
  yield;
  const changes = markChanges(
    { root: { type: "root", children: olds }, lines: oldLines },
    { root: whole, lines },
    hunks,
  );
  const starts = new Map(trees.map((tree) => [tree.children[0], tree]));
  let tree: Root = trees[0] ?? { type: "root", children: [] };
  if (trees.length === 0 && whole.children.length > 0) parts.unshift(tree);
  for (const emptied of trees) emptied.children = [];
  for (const child of whole.children) {
    tree = starts.get(child) ?? tree;
    tree.children.push(child);
  }
  yield;
  if (!diff) return { parts, changes, summary: describeRound(round, changes.length) };
  const fileChanges = fileChangesOf(earlier.parts ?? [], diff);
  const files = fileChanges.files.size + fileChanges.gone.length;
  const summary =
    changes.length > 0 ? describeRound(round, changes.length + files) : describeRound(round, files, "file");
  const all = [...changes, ...[...fileChanges.files.keys()].map(({ line }) => line)];
  return { parts, fileChanges, changes: all.sort((a, b) => a - b), summary };
}

export function prepareDocument(document: Document, allowance = createAllowance()): PreparedDocument {
  const stages = stagesOf(document, allowance);
  for (let stage = stages.next(); ; stage = stages.next()) if (stage.done) return stage.value;
}

/** The same for a later round, whose stages together would hold the thread too long. Other work runs between them. */
export async function prepareRound(document: Document): Promise<PreparedDocument> {
  const stages = stagesOf(document, createAllowance());
  for (let start = performance.now(); ; ) {
    const stage = stages.next();
    if (performance.now() - start > TURN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      start = performance.now();
    }
    if (stage.done) return stage.value;
  }
}
