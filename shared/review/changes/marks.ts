// Marks a document's tree with what has changed since the last round. The lines that differ say which blocks may be
// marked, and the blocks' own words say how.
import type { Code, Parents, PhrasingContent, Root, RootContent } from "mdast";
import { codeNode } from "../../markdown/code.ts";
import { type Block, blocksOf, formOf, textOf, wordsIn } from "./blocks.ts";
import { type Group, groupsOf } from "./groups.ts";
import type { Hunk } from "./lines.ts";
import { markInline, merged, type Placed } from "./mark-words.ts";
import { type BlockPair, pairBlocks } from "./pair-blocks.ts";
import type { Piece } from "./words.ts";

export type BlockChange = "added" | "changed" | "removed";

export type Moved = NonNullable<BlockPair["moved"]>;

export interface LineChange {
  change?: "added" | "changed";
  moved?: Moved;
  /** A changed line's text, with its new words marked. Only plain text has its removed words in between. */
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
    /** The paragraph only shows a change of markup, such as a fence's language, and is not part of the document. */
    isOnlyMark?: true;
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

/** Code is shown as a diff is, with old lines above new ones. Text that is too long to format has its words marked. */
function isByLine({ node }: Block): boolean {
  return node.type === "code" && !node.data?.plain;
}

/** Whether it is a line of code that is new or edited. */
function isMarkedCode(block: Block | undefined): boolean {
  return (
    block?.code !== undefined && (block.node as Code).data?.lineChanges?.get(block.code.index)?.change !== undefined
  );
}

function mark(block: Block, marks: Pick<LineChange, "change" | "moved"> & { pieces?: Placed[] }): void {
  const { pieces, ...own } = marks;
  const { node } = block;
  if (block.code) Object.assign(lineChangeOf(block), marks);
  else node.data = { ...node.data, ...own };
  if (pieces && "children" in node) markInline(node, pieces);
}

function placeBetween(above: Block | undefined, below: Block | undefined): Omit<Insertion, "node"> {
  const isInside = above && above.top === below?.top && above.node.type !== "tableRow";
  return isInside ? { parent: above.parent, after: above.node } : { after: above?.top };
}

/** Shows a removed run between two blocks of the new text. Lines of code join their neighbour, and need no node. */
function showRemoved(run: Block[], above: Block | undefined, below: Block | undefined): Insertion[] {
  const first = run[0];
  const texts = run.map(textOf);
  const place = placeBetween(above, below);
  if (first?.node.type === "tableRow" && above?.node.type === "tableRow")
    return [{ node: first.node, parent: above.parent, after: above.node }];
  if (above?.code && (above.node === below?.node || (first?.code?.index ?? 0) > 0)) {
    const change = lineChangeOf(above);
    change.below = (change.below ?? []).concat(texts);
    return [];
  }
  if (first?.node.type !== "code")
    return [{ node: { type: "paragraph", children: [{ type: "removedWords", value: texts.join("") }] }, ...place }];
  const isWhole = texts.length === first.node.value.split("\n").length;
  if (!below?.code || (isWhole && !isMarkedCode(below))) return [{ node: codeNode(texts, "", 1), ...place }];
  const change = lineChangeOf(below);
  change.above = (change.above ?? []).concat(texts);
  return [];
}

/** A code fence or a table's rule has no block, so its lines are shown as they were typed. */
function showTyped(was: string, is: string): RootContent {
  const children: PhrasingContent[] = was ? [{ type: "removedWords", value: was }] : [];
  if (is) children.push({ type: "addedWords", children: [{ type: "inlineCode", value: is }] });
  return { type: "paragraph", children, data: { change: is ? "changed" : "removed", isOnlyMark: true } };
}

/** What these lines say, without the padding of a table's rule and the signs of an empty line in a quote. */
function typedIn({ lines }: ParsedText, [from, to]: Hunk["old"]): string {
  const plain = (line: string): string =>
    /^[\s|:>-]*$/.test(line) ? line.replace(/[\s>]/g, "").replace(/-+/g, "-") : line;
  return lines
    .slice(from - 1, to - 1)
    .map(plain)
    .join("\n")
    .trim();
}

const labelOf = ({ node }: Block): string => (node.type === "code" && (node.meta || node.lang)) || "";

/** The old blocks that are not shown as part of a new one, in runs, each with the index of the new block below it. */
function removedRuns(groups: Group[], pairs: BlockPair[], indexes: Map<Block, number>): [run: Block[], at: number][] {
  const byOld = new Map(pairs.map((pair) => [pair.old, pair]));
  const runs: [Block[], number][] = [];
  for (const { olds, start } of groups) {
    /** Below the last block that has stayed, and below the last that has stayed or moved. */
    let inPlace = start;
    let at = start;
    for (const old of olds) {
      const pair = byOld.get(old);
      const index = pair && (indexes.get(pair.next) ?? 0);
      if (index !== undefined && pair && !(isByLine(pair.next) && isMarkedCode(pair.next))) {
        at = index + 1;
        if (!pair.moved) inPlace = at;
        continue;
      }
      // What was removed from a section that has moved is shown at the section's new place.
      if (pair) at = pair.moved === "first" ? (index ?? at) : pair.moved ? at : inPlace;
      else if (old.node.type === "heading") at = inPlace;
      const [run, runAt] = runs.at(-1) ?? [];
      if (run?.[0]?.node === old.node && runAt === at) run.push(old);
      else runs.push([[old], at]);
    }
  }
  return runs;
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
  const all = blocksOf(next.root);
  const indexes = new Map(all.map((block, at) => [block, at]));
  const groups = groupsOf(hunks, blocksOf(old.root), all);
  const pairs = pairBlocks(groups, inTime);
  const changes: number[] = [];
  const insertions: Insertion[] = [];
  const relabelled = new Set<RootContent>();

  /** `at` is the index of the new block below the change. */
  function add(added: Insertion[], at: number, counts = true): void {
    const line = all[at - 1]?.lastLine ?? all[0]?.line ?? 1;
    for (const { node } of added) node.data = { change: "removed", ...node.data, line, lastLine: line };
    insertions.push(...added);
    if (counts) changes.push(line);
  }

  function markPair({ old: was, next: is, hasSameKey }: BlockPair): boolean {
    const sourceOf = ({ lines }: ParsedText, { line, lastLine }: Block): string =>
      lines.slice(line - 1, lastLine).join("\n");
    if (sourceOf(old, was) === sourceOf(next, is) || (hasSameKey && formOf(was) === formOf(is))) return false;
    // Out of time, the old text counts as one word.
    const pieces = merged(inTime() ? wordsIn(was) : [{ text: textOf(was), key: "\n" }], wordsIn(is));
    mark(is, { change: "changed", pieces: isByLine(is) ? pieces.filter((piece) => piece.mark !== "removed") : pieces });
    return true;
  }

  function markLabel({ old: was, next: is }: BlockPair): void {
    if (!isByLine(was) || !isByLine(is) || labelOf(was) === labelOf(is) || relabelled.has(is.node)) return;
    relabelled.add(is.node);
    const at = (indexes.get(is) ?? 0) - (is.code?.index ?? 0);
    add([{ node: showTyped(`\`\`\`${labelOf(was)}`, `\`\`\`${labelOf(is)}`), ...placeBetween(all[at - 1], is) }], at);
  }

  const byNext = new Map(pairs.map((pair) => [pair.next, pair]));
  for (const { hunks: own, olds, nexts, start } of groups) {
    for (const hunk of olds.length + nexts.length === 0 ? own : []) {
      const was = typedIn(old, hunk.old);
      const is = typedIn(next, hunk.next);
      if (was !== is) add([{ node: showTyped(was, is), after: all[start - 1]?.top }], start);
    }
    for (const [at, block] of nexts.entries()) {
      const pair = byNext.get(block);
      if (!pair) mark(block, { change: "added" });
      else if (pair.moved) mark(block, { moved: pair.moved });
      else markLabel(pair);
      const isMarked = !pair || markPair(pair);
      // Lines of code that were replaced together are one change.
      const continuesRun =
        nexts[at - 1]?.node === block.node && isMarkedCode(nexts[at - 1]) && (!pair || isByLine(block));
      if (pair?.moved === "first" || (isMarked && !continuesRun)) changes.push(block.line);
    }
  }
  for (const [run, at] of removedRuns(groups, pairs, indexes))
    add(showRemoved(run, all[at - 1], all[at]), at, !(run[0]?.code && isMarkedCode(all[at])));
  insertAll(next.root, insertions);
  return changes.sort((a, b) => a - b);
}
