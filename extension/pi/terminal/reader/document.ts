// One of an ask's documents as the reader's items, with the stops at its changes since the last round.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type DiffFile, filesIn } from "../../../../shared/review/diff.ts";
import type { FileState } from "../../../../shared/review/file-state.ts";
import { changedStretches } from "../../../../shared/review/moves.ts";
import type { LoadTexts } from "../../../../shared/review/repository/repository.ts";
import { createRepositoryView } from "../../../../shared/review/repository/view.ts";
import type { Review } from "../../../../shared/review/review.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import type { LaidOutDocument, TextLayout } from "../kit/text-layout.ts";
import { countsOf, fileItems } from "./diff-items.ts";
import type { Document, Item, Part } from "./item.ts";
import { remark } from "./preface.ts";

interface Needs {
  layout: TextLayout;
  loadTexts: LoadTexts;
  stateOf(document: Document, file: DiffFile): FileState;
}

/**
 * Labels the items at which the key for the next change stops. `changes` has the line of each change. A changed file of
 * a diff counts as one change, with a stop at its header and at each line in `stretches`.
 */
function markStops(items: Item[], changes: number[], stretches: number[]): void {
  const unmarkedStretches = new Set(stretches);
  let passed = 0;
  for (const item of items) {
    if (!item.change && !item.moved) continue;
    const startsStretch = item.file !== undefined && unmarkedStretches.delete(item.line);
    const isRow = item.file !== undefined && item.kind === "text";
    const startsChange = !isRow && item.lastLine >= (changes[passed] ?? Number.POSITIVE_INFINITY);
    if (startsChange) passed++;
    if (startsChange || startsStretch) item.stop = `change ${passed} of ${changes.length}`;
  }
}

/** Gives the parts of one file, or of one stretch of text, their order. */
function ordered(document: Document, section: number, parts: Part[]): Item[] {
  let line = 0;
  let nth = 0;
  return parts.map((part) => {
    // Scrolling up into a file that is loading must end at its last row. A removed block can name an earlier line.
    const own = part.kind === "pending" ? Number.POSITIVE_INFINITY : Math.max(line, part.line);
    nth = own === line ? nth + 1 : 0;
    line = own;
    return Object.assign(part, { document, order: [document.index, section, line, nth] as const });
  });
}

export function createDocument(first: Review, index: number, { layout, loadTexts, stateOf }: Needs): Document {
  const { theme } = layout;
  // Each batch of texts is compared in a turn of its own, so that Pi handles keys between them.
  const repository =
    first.version.repository && createRepositoryView(first, (ids) => nextTurn().then(() => loadTexts(ids)));
  let laidOut: { isClean: boolean; value: LaidOutDocument; sections: WeakMap<DiffFile, Item[]> } | undefined;
  let built: { review: Review; items: Item[] } | undefined;

  function layOut(isClean: boolean): NonNullable<typeof laidOut> {
    if (laidOut?.isClean === isClean) return laidOut;
    built = undefined;
    laidOut = { isClean, value: layout.document(first, isClean), sections: new WeakMap() };
    return laidOut;
  }

  function build(review: Review, { value, sections }: NonNullable<typeof laidOut>): Item[] {
    const { fileChanges } = value;
    // A file keeps its line when it loads, but is a new object.
    const changeAt = new Map([...(fileChanges?.files ?? [])].map(([file, change]) => [file.line, change]));
    const parts = repository
      ? [...value.parts.filter((part) => !("rows" in part)), ...filesIn(review.version.parts)]
      : value.parts;
    const items: Item[] = [];
    let text: Part[] = [];

    function endText(): void {
      for (const item of ordered(document, items.at(-1)?.lastLine ?? 0, text)) items.push(item);
      text = [];
    }

    for (const part of parts) {
      if (!("rows" in part)) {
        text.push({ ...part, kind: "text" });
        continue;
      }
      endText();
      const round = { changes: fileChanges, since: changeAt.get(part.line) };
      const state = (): FileState => stateOf(document, part);
      const own = sections.get(part) ?? ordered(document, part.line, fileItems(part, round, state, theme));
      sections.set(part, own);
      for (const item of own) items.push(item);
    }
    endText();

    const end = items.at(-1)?.lastLine ?? 1;
    const gone = (fileChanges?.gone ?? []).map((file): Part => {
      const name = `${file.entry?.isStagedText ? "The staged text of " : ""}${oneLine(file.path)}`;
      const said = `${name} is no longer in the diff. ${countsOf(file, theme)}`;
      return { ...remark(said.trimEnd(), "warning", theme), line: end, lastLine: end, change: "removed" };
    });
    for (const item of ordered(document, Number.POSITIVE_INFINITY, gone)) items.push(item);
    markStops(items, [...value.changes, ...gone.map(() => end)], fileChanges ? changedStretches(fileChanges) : []);
    return items;
  }

  let summary: { text: string | undefined } | undefined;

  const document: Document = {
    index,
    repository,
    get review(): Review {
      return repository?.review ?? first;
    },
    roundSummary() {
      const marked = laidOut?.isClean ? undefined : laidOut?.value;
      summary ??= { text: first.round && (marked ?? layout.document(first)).summary };
      return summary.text;
    },
    items(isClean) {
      const own = layOut(isClean && first.round !== undefined);
      const { review } = document;
      if (built?.review !== review) built = { review, items: build(review, own) };
      return built.items;
    },
    forget() {
      laidOut = undefined;
    },
  };
  return document;
}
