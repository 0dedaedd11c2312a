// Marks a document's tree with what has changed since the last round. The lines that differ say which blocks may be
// marked, and the blocks' own words say how.
import type { Code, Parents, Root, RootContent } from "mdast";
import { codeNode } from "../markdown/code.ts";
import { type Block, blocksOf, type Word, wordsIn } from "./blocks.ts";
import { type Hunk, touches } from "./lines.ts";
import { markInline, merged } from "./mark-words.ts";
import { pairUp } from "./pair.ts";
import type { BlockChange } from "./round.ts";
import type { Piece } from "./words.ts";

export interface LineChange {
  change?: "added" | "changed";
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
  }
  interface CodeData {
    /** By the index of the line. */
    lineChanges?: Map<number, LineChange>;
  }
}

/** After this long, the remaining blocks are marked whole. */
const BUDGET_MS = 250;

/** Hunks that touch the same block, with the blocks that they touch. `before` is the last block above them. */
interface Group {
  hunks: Hunk[];
  olds: Block[];
  nexts: Block[];
  before?: Block;
}

function groupsOf(hunks: Hunk[], olds: Block[], nexts: Block[]): Group[] {
  const groups: Group[] = [];
  const at = { old: 0, next: 0 };
  function touched(blocks: Block[], side: "old" | "next", hunk: Hunk): Block[] {
    while ((blocks[at[side]]?.lastLine ?? Number.POSITIVE_INFINITY) < hunk[side][0]) at[side]++;
    let end = at[side];
    while (touches(hunk[side], blocks[end]?.line ?? Number.NaN, blocks[end]?.lastLine ?? 0)) end++;
    return blocks.slice(at[side], end);
  }
  for (const hunk of hunks) {
    const own = { olds: touched(olds, "old", hunk), nexts: touched(nexts, "next", hunk) };
    // A block that lost or gained lines at its edge is touched on one side only, and its other version lies beside the hunk.
    for (const [side, other, blocks, list] of [
      ["old", "next", nexts, "nexts"],
      ["next", "old", olds, "olds"],
    ] as const) {
      const mine = side === "old" ? own.olds : own.nexts;
      const [above, below] = [blocks[at[other] - 1], blocks[at[other] + own[list].length]];
      const [from, to] = hunk[other];
      if (
        (mine[0]?.line ?? hunk[side][0]) < hunk[side][0] &&
        above?.lastLine === from - 1 &&
        !((own[list][0]?.line ?? from) < from)
      )
        own[list].unshift(above);
      if (
        (mine.at(-1)?.lastLine ?? 0) >= hunk[side][1] &&
        below?.line === to &&
        !((own[list].at(-1)?.lastLine ?? 0) >= to)
      )
        own[list].push(below);
    }
    const last = groups.at(-1);
    const shares = (list: "olds" | "nexts"): boolean => own[list].length > 0 && last?.[list].at(-1) === own[list][0];
    if (last && (shares("olds") || shares("nexts"))) {
      for (const list of ["olds", "nexts"] as const)
        last[list] = last[list].concat(own[list].slice(Number(shares(list))));
      last.hunks.push(hunk);
    } else
      groups.push({
        hunks: [hunk],
        ...own,
        before: nexts[at.next - (own.nexts[0] && own.nexts[0] === nexts[at.next - 1] ? 2 : 1)],
      });
  }
  return groups;
}

function lineChangeOf({ node, code }: Block): LineChange {
  const data = Object.assign((node as Code).data ?? {}, { lineChanges: (node as Code).data?.lineChanges ?? new Map() });
  node.data = data;
  const change: LineChange = data.lineChanges.get(code?.index) ?? {};
  data.lineChanges.set(code?.index, change);
  return change;
}

const textOf = (block: Block): string =>
  block.code?.text ??
  wordsIn(block)
    .map(({ text }) => text)
    .join("");

/** `lines` are the new text's, and `oldLines` the earlier text's. Returns the line of each change, in order. */
export function markChanges(root: Root, earlier: Root, hunks: Hunk[], lines: string[], oldLines: string[]): number[] {
  const until = performance.now() + BUDGET_MS;
  const all = blocksOf(root);
  const changes: number[] = [];
  /** The nodes to add after a node. Those after the root go first. */
  const insertions = new Map<RootContent | Root, RootContent[]>();
  const parents = new Set<Parents>([root]);

  function insert(
    after: RootContent | Root,
    parent: Parents,
    node: RootContent,
    line: number,
    change: BlockChange,
  ): void {
    node.data = { ...node.data, line, lastLine: line, change };
    if (!insertions.get(after)?.push(node)) insertions.set(after, [node]);
    parents.add(parent);
  }

  /** `goesOn`: the block that follows the removed ones. */
  function markRemoved(removed: Block[], after: Block | undefined, goesOn: Block | undefined): void {
    const line = after?.lastLine ?? all[0]?.line ?? 1;
    const inside = after !== undefined && after.top === goesOn?.top;
    for (let at = 0; at < removed.length; ) {
      const block = removed[at] as Block;
      const from = at++;
      changes.push(line);
      if (block.code) {
        while (removed[at]?.node === block.node) at++;
        const texts = removed.slice(from, at).map(textOf);
        const own = (block.node as Code).data?.firstLine ?? 0;
        if (after?.code && block.line > own)
          lineChangeOf(after).below = [...(lineChangeOf(after).below ?? []), ...texts];
        else if (
          goesOn?.code &&
          block.node.data?.lastLine !== undefined &&
          (removed[at - 1]?.code?.index ?? 0) < (block.node as Code).value.split("\n").length - 1
        )
          lineChangeOf(goesOn).above = texts;
        else
          insert(
            inside ? after.node : (after?.top ?? root),
            inside ? after.parent : root,
            codeNode(texts, "", line),
            line,
            "removed",
          );
      } else if (block.node.type === "tableRow" && after?.node.type === "tableRow")
        insert(after.node, after.parent, block.node, line, "removed");
      else {
        const paragraph: RootContent = {
          type: "paragraph",
          children: [{ type: "removedWords", value: textOf(block) }],
        };
        const nests = inside && after.node.type !== "tableRow";
        insert(nests ? after.node : (after?.top ?? root), nests ? after.parent : root, paragraph, line, "removed");
      }
    }
  }

  function markBlock(block: Block, words?: [old: Word[], next: Word[]]): void {
    const change = words ? "changed" : "added";
    const pieces = words && merged(...words);
    // A run of new lines of code is one change.
    if (!block.code || words || (block.node as Code).data?.lineChanges?.get(block.code.index - 1)?.change !== "added")
      changes.push(block.line);
    if (block.code) Object.assign(lineChangeOf(block), { change, pieces });
    else block.node.data = { ...block.node.data, change };
    if (pieces && "children" in block.node) markInline(block.node, pieces);
  }

  /** A link's definition or a code fence's language has no block, so its lines are shown as they were typed. */
  function markUnseen({ old, next }: Hunk, after: Block | undefined): void {
    const typed = [oldLines.slice(old[0] - 1, old[1] - 1), lines.slice(next[0] - 1, next[1] - 1)].map((part) =>
      part.join("\n").trim(),
    );
    const [was = "", is = ""] = typed;
    if (was === is) return;
    const paragraph: RootContent = { type: "paragraph", children: [] };
    if (was) paragraph.children.push({ type: "removedWords", value: was });
    if (is) paragraph.children.push({ type: "addedWords", children: [{ type: "inlineCode", value: is }] });
    const line = after?.top.data?.lastLine ?? all[0]?.line ?? 1;
    insert(after?.top ?? root, root, paragraph, line, is ? "changed" : "removed");
    changes.push(line);
  }

  const indexes = new Map(all.map((block, at) => [block, at]));
  for (const { hunks: own, olds, nexts, before } of groupsOf(hunks, blocksOf(earlier), all)) {
    if (olds.length + nexts.length === 0) for (const hunk of own) markUnseen(hunk, before);
    const inTime = (): boolean => performance.now() < until;
    const wordsFor = (blocks: Block[]): Word[][] => blocks.map((block) => (inTime() ? wordsIn(block) : []));
    const [oldWords, nextWords] = [wordsFor(olds), wordsFor(nexts)];
    const texts = (list: Word[][]): string[][] => list.map((words) => words.map(({ text }) => text));
    const pairs = inTime() ? pairUp(texts(oldWords), texts(nextWords), inTime) : [];
    let [old, next] = [0, 0];
    for (const [oldAt, nextAt] of [...pairs, [olds.length, nexts.length] as const]) {
      const after = nexts[next - 1] ?? before;
      markRemoved(olds.slice(old, oldAt), after, all[after ? (indexes.get(after) ?? 0) + 1 : 0]);
      for (const block of nexts.slice(next, nextAt)) markBlock(block);
      const [was, is] = [olds[oldAt], nexts[nextAt]];
      const source = (block: Block, of: string[]): string => of.slice(block.line - 1, block.lastLine).join("\n");
      if (was && is && source(was, oldLines) !== source(is, lines))
        markBlock(
          is,
          inTime()
            ? [oldWords[oldAt] ?? [], nextWords[nextAt] ?? []]
            : [[{ text: textOf(was), key: "" }], nextWords[nextAt] ?? []],
        );
      [old, next] = [oldAt + 1, nextAt + 1];
    }
  }
  for (const parent of parents) {
    const children = parent.children.flatMap((child) => [child, ...(insertions.get(child) ?? [])]);
    Object.assign(parent, {
      children: [...(insertions.get(parent) && parent === root ? (insertions.get(root) ?? []) : []), ...children],
    });
  }
  return changes.sort((a, b) => a - b);
}
