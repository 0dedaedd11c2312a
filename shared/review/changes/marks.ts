// Marks a document's tree with what has changed since the last round. The lines that differ say which blocks may be
// marked, and the blocks' own words say how.
import type { PhrasingContent, Root, RootContent } from "mdast";
import { type Block, blocksOf, settingOf, styleOf, textOf, wordsIn } from "./blocks.ts";
import { isByLine, isMarkedCode, type LineChange, lineChangeOf } from "./code-lines.ts";
import { groupsOf } from "./groups.ts";
import type { Hunk } from "./lines.ts";
import { markInline, merged, type Placed } from "./mark-words.ts";
import { type BlockPair, type Moved, pairBlocks } from "./pair-blocks.ts";
import { type Insertion, insertAll, placeBetween, removedRuns, showRemoved } from "./removed.ts";

export type BlockChange = "added" | "changed" | "removed";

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

function mark(block: Block, marks: Pick<LineChange, "change" | "moved"> & { pieces?: Placed[] }): void {
  const { pieces, ...own } = marks;
  const { node } = block;
  if (block.code) Object.assign(lineChangeOf(block), marks);
  else node.data = { ...node.data, ...own };
  if (pieces && "children" in node) markInline(node, pieces);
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
    const readsAlike = sourceOf(old, was) === sourceOf(next, is) || (hasSameKey && styleOf(was) === styleOf(is));
    if (readsAlike && settingOf(was) === settingOf(is)) return false;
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
      if (pair) markLabel(pair);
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
