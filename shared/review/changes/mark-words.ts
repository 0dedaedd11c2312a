// Marks the words in which a block differs from its earlier version.
import type { Node, Nodes, Parent, Parents, PhrasingContent } from "mdast";
import type { Word } from "./blocks.ts";
import { differing, type Piece } from "./words.ts";

/** Words that are new since the last round. */
export interface AddedWords extends Parent {
  type: "addedWords";
  children: PhrasingContent[];
}

/** Words that only the last round had. They are not part of the document, so no comment quotes them. */
export interface RemovedWords extends Node {
  type: "removedWords";
  value: string;
}

declare module "mdast" {
  interface PhrasingContentMap {
    addedWords: AddedWords;
    removedWords: RemovedWords;
  }
  interface RootContentMap {
    addedWords: AddedWords;
    removedWords: RemovedWords;
  }
}

export type Placed = Piece & Pick<Word, "node">;

/** The new words in pieces, with the removed ones between them. A piece never spans two nodes. */
export function merged(olds: Word[], nexts: Word[]): Placed[] {
  const keysOf = (words: Word[]): string[] => words.map(({ key }) => key);
  const [removed, differs] = differing(keysOf(olds), keysOf(nexts));
  const pieces: Placed[] = [];
  /** The piece that holds the removed words of the phrase that is being replaced. */
  let replaced: Placed | undefined;
  let old = 0;

  function takeRemoved(node: Word["node"]): void {
    for (; removed[old]; old++) {
      if (!replaced) {
        replaced = { text: "", mark: "removed", node };
        pieces.push(replaced);
      }
      replaced.text += olds[old]?.text;
    }
  }

  nexts.forEach(({ text, style = "", node }, at) => {
    takeRemoved(node ?? nexts[at - 1]?.node ?? nexts[at + 1]?.node);
    // A space that both versions have, between two changes, joins them into one phrase.
    const joins =
      !differs[at] && !text.trim() && (removed[old - 1] || differs[at - 1]) && (removed[old + 1] || differs[at + 1]);
    const isAdded = differs[at] || joins;
    if (joins && replaced) replaced.text += text;
    // A word that only has another emphasis is marked as new, and is not struck out beside itself.
    const isRestyled = !differs[at] && (olds[old]?.style ?? "") !== style;
    if (!differs[at]) old++;
    if (!isAdded) replaced = undefined;
    const mark = isAdded || isRestyled ? ("added" as const) : undefined;
    const last = pieces.at(-1);
    if (last && last.node === node && last.mark === mark) last.text += text;
    else pieces.push({ text, mark, node });
  });
  takeRemoved(nexts.findLast(({ node }) => node)?.node);
  return pieces;
}

function nodesFor(node: PhrasingContent, pieces: Placed[]): PhrasingContent[] {
  return pieces.map(({ text, mark }) => {
    if (mark === "removed") return { type: "removedWords", value: text.replaceAll("\n", " ") };
    const own = node.type === "text" ? { ...node, value: text } : node;
    return mark ? { type: "addedWords", children: [own] } : own;
  });
}

/** Puts the pieces in place of the nodes that they came from. */
export function markInline(block: Parents, pieces: Placed[]): void {
  const byNode = new Map<unknown, Placed[]>();
  for (const piece of pieces) if (!byNode.get(piece.node)?.push(piece)) byNode.set(piece.node, [piece]);
  function replaceIn(parent: Parents): void {
    const children = parent.children.flatMap((child): Nodes[] => {
      const own = byNode.get(child);
      // A link's own pieces are its target, which a surface draws after it. Only an old target has to be added.
      if (own && child.type === "link") {
        replaceIn(child);
        return [
          child,
          ...nodesFor(
            child,
            own.filter(({ mark }) => mark === "removed"),
          ),
        ];
      }
      if (own && child.type !== "tableCell") return nodesFor(child as PhrasingContent, own);
      if (own)
        return [
          {
            ...child,
            children: nodesFor(
              { type: "text", value: "" },
              own.filter(({ text }) => text),
            ),
          } as Nodes,
        ];
      if ("children" in child) replaceIn(child);
      return [child];
    });
    Object.assign(parent, { children });
  }
  replaceIn(block);
}
