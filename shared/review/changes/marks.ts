// Marks a document's tree with what has changed since the last round. The lines that differ say which blocks may be
// marked, and the blocks' own words say how.
import type { Code, Parents, PhrasingContent, Root, RootContent } from "mdast";
import { codeNode } from "../../markdown/code.ts";
import { type Block, blocksOf, type Word, wordsIn } from "./blocks.ts";
import { groupsOf } from "./groups.ts";
import type { Hunk } from "./lines.ts";
import { markInline, merged } from "./mark-words.ts";
import { pairUp } from "./pair.ts";
import type { Piece } from "./words.ts";

export type BlockChange = "added" | "changed" | "removed";

/** Of the blocks that were moved together, the `first` gets the label. */
export type Moved = "first" | "rest";

export interface LineChange {
  change?: "added" | "changed";
  moved?: Moved;
  /** A changed line's text, with its removed words in between. */
  pieces?: Piece[];
  /** The lines that stood above it, and below it, in the last round. */
  above?: string[];
  below?: string[];
}

declare module "mdast" {
  interface Data {
    /** On a paragraph, heading, row or rule, and on code as a whole. A removed block is not part of the document. */
    change?: BlockChange;
    /** It stood elsewhere in the last round. It may have a `change` too. */
    moved?: Moved;
  }
  interface CodeData {
    /** By the index of the line. */
    lineChanges?: Map<number, LineChange>;
  }
}

/** After this long, the remaining blocks are marked whole. */
const BUDGET_MS = 250;

/** One version of a text, parsed. */
export interface ParsedText {
  root: Root;
  lines: string[];
}

/** A node to add to the new tree: after a sibling, or else first in the root. */
interface Insertion {
  node: RootContent;
  parent?: Parents;
  after?: RootContent;
}

function lineChangeOf({ node, code }: Block): LineChange {
  const data = (node as Code).data ?? {};
  data.lineChanges ??= new Map();
  node.data = data;
  const index = code?.index ?? 0;
  const change = data.lineChanges.get(index) ?? {};
  data.lineChanges.set(index, change);
  return change;
}

const textOf = (block: Block): string =>
  block.code?.text ??
  wordsIn(block)
    .map(({ text }) => text)
    .join("");

/** Each removed block alone, except that lines of the same code stay together. */
function runsOf(blocks: Block[]): Block[][] {
  const runs: Block[][] = [];
  for (const block of blocks) {
    if (runs.at(-1)?.[0]?.node === block.node) runs.at(-1)?.push(block);
    else runs.push([block]);
  }
  return runs;
}

/** Shows a removed run between two blocks of the new text. Lines of code join their neighbour, and need no node. */
function showRemoved(run: Block[], above: Block | undefined, below: Block | undefined): Insertion[] {
  const first = run[0];
  const texts = run.map(textOf);
  const inside = above && above.top === below?.top && above.node.type !== "tableRow";
  const place = inside ? { parent: above.parent, after: above.node } : { after: above?.top };
  if (first?.node.type === "tableRow" && above?.node.type === "tableRow")
    return [{ node: first.node, parent: above.parent, after: above.node }];
  if (above?.code && (above.node === below?.node || (first?.code?.index ?? 0) > 0)) {
    const change = lineChangeOf(above);
    change.below = (change.below ?? []).concat(texts);
    return [];
  }
  if (first?.node.type !== "code")
    return [{ node: { type: "paragraph", children: [{ type: "removedWords", value: texts.join("") }] }, ...place }];
  if (!below?.code || texts.length === first.node.value.split("\n").length)
    return [{ node: codeNode(texts, "", 1), ...place }];
  lineChangeOf(below).above = texts;
  return [];
}

/** A code fence or a table's rule has no block, so its lines are shown as they were typed. */
function showTyped(was: string, is: string): RootContent {
  const children: PhrasingContent[] = was ? [{ type: "removedWords", value: was }] : [];
  if (is) children.push({ type: "addedWords", children: [{ type: "inlineCode", value: is }] });
  return { type: "paragraph", children, data: { change: is ? "changed" : "removed" } };
}

/** Without `words`, the block is new. Returns false if it only continues a run of new lines of code. */
function markBlock(block: Block, words?: [old: Word[], next: Word[]]): boolean {
  const { node, code } = block;
  const change = words ? "changed" : "added";
  const pieces = words && merged(...words);
  if (code) Object.assign(lineChangeOf(block), { change, pieces });
  else node.data = { ...node.data, change };
  if (pieces && "children" in node) markInline(node, pieces);
  return !code || Boolean(words) || (node as Code).data?.lineChanges?.get(code.index - 1)?.change !== "added";
}

function insertAll(root: Root, insertions: Insertion[]): void {
  const following = new Map<RootContent | undefined, RootContent[]>();
  for (const { node, after } of insertions) if (!following.get(after)?.push(node)) following.set(after, [node]);
  for (const parent of new Set(insertions.map(({ parent = root }) => parent)))
    Object.assign(parent, { children: parent.children.flatMap((child) => [child, ...(following.get(child) ?? [])]) });
  root.children = (following.get(undefined) ?? []).concat(root.children);
}

/** Changes `next.root`. Returns the line of each change, in order. */
export function markChanges(old: ParsedText, next: ParsedText, hunks: Hunk[]): number[] {
  const until = performance.now() + BUDGET_MS;
  const inTime = (): boolean => performance.now() < until;
  const sourceOf = ({ lines }: ParsedText, from: number, to: number): string => lines.slice(from - 1, to).join("\n");
  const all = blocksOf(next.root);
  const changes: number[] = [];
  const insertions: Insertion[] = [];

  /** `at` is the index of the new block below the change. */
  function add(added: Insertion[], at: number): void {
    const line = all[at - 1]?.lastLine ?? all[0]?.line ?? 1;
    for (const { node } of added) node.data = { change: "removed", ...node.data, line, lastLine: line };
    insertions.push(...added);
    changes.push(line);
  }

  for (const { hunks: own, olds, nexts, start } of groupsOf(hunks, blocksOf(old.root), all)) {
    for (const hunk of olds.length + nexts.length === 0 ? own : []) {
      const was = sourceOf(old, hunk.old[0], hunk.old[1] - 1).trim();
      const is = sourceOf(next, hunk.next[0], hunk.next[1] - 1).trim();
      if (was !== is) add([{ node: showTyped(was, is), after: all[start - 1]?.top }], start);
    }
    const wordsFor = (blocks: Block[]): Word[][] => blocks.map((block) => (inTime() ? wordsIn(block) : []));
    const oldWords = wordsFor(olds);
    const nextWords = wordsFor(nexts);
    const textsOf = (list: Word[][]): string[][] => list.map((words) => words.map(({ text }) => text));
    let oldFrom = 0;
    let nextFrom = 0;
    for (const [oldAt, nextAt] of [
      ...pairUp(textsOf(oldWords), textsOf(nextWords), inTime),
      [olds.length, nexts.length] as const,
    ]) {
      const at = start + nextFrom;
      for (const run of runsOf(olds.slice(oldFrom, oldAt))) add(showRemoved(run, all[at - 1], all[at]), at);
      for (const block of nexts.slice(nextFrom, nextAt)) if (markBlock(block)) changes.push(block.line);
      const was = olds[oldAt];
      const is = nexts[nextAt];
      if (was && is && sourceOf(old, was.line, was.lastLine) !== sourceOf(next, is.line, is.lastLine)) {
        // Out of time, the old text counts as one word.
        markBlock(is, [(inTime() && oldWords[oldAt]) || [{ text: textOf(was), key: "\n" }], nextWords[nextAt] ?? []]);
        changes.push(is.line);
      }
      oldFrom = oldAt + 1;
      nextFrom = nextAt + 1;
    }
  }
  insertAll(next.root, insertions);
  return changes.sort((a, b) => a - b);
}
