// Shows the blocks that only the last round had, between the blocks of the new text.
import type { Parents, Root, RootContent } from "mdast";
import { codeNode } from "../../markdown/code.ts";
import { type Block, textOf } from "./blocks.ts";
import { isByLine, isMarkedCode, lineChangeOf } from "./code-lines.ts";
import type { Group } from "./groups.ts";
import type { BlockPair } from "./pair-blocks.ts";

/** A node to add to the new tree: after a sibling, or else first in the root. */
export interface Insertion {
  node: RootContent;
  parent?: Parents;
  after?: RootContent;
}

export function placeBetween(above: Block | undefined, below: Block | undefined): Omit<Insertion, "node"> {
  const isInside = above && above.top === below?.top && above.node.type !== "tableRow";
  return isInside ? { parent: above.parent, after: above.node } : { after: above?.top };
}

/** Shows a removed run between two blocks of the new text. Lines of code join their neighbour, and need no node. */
export function showRemoved(run: Block[], above: Block | undefined, below: Block | undefined): Insertion[] {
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
  const isWhole = texts.join("\n") === first.node.value;
  if (!below?.code || (isWhole && !isMarkedCode(below))) return [{ node: codeNode(texts, "", 1), ...place }];
  const change = lineChangeOf(below);
  change.above = (change.above ?? []).concat(texts);
  return [];
}

/** The old blocks that are not shown as part of a new one, in runs, each with the index of the new block below it. */
export function removedRuns(
  groups: Group[],
  pairs: BlockPair[],
  indexes: Map<Block, number>,
): [run: Block[], at: number][] {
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

export function insertAll(root: Root, insertions: Insertion[]): void {
  const following = new Map<RootContent | undefined, RootContent[]>();
  for (const { node, after } of insertions) if (!following.get(after)?.push(node)) following.set(after, [node]);
  for (const parent of new Set(insertions.map(({ parent = root }) => parent)))
    Object.assign(parent, { children: parent.children.flatMap((child) => [child, ...(following.get(child) ?? [])]) });
  root.children = (following.get(undefined) ?? []).concat(root.children);
}
