// Finding text in the reader.
import { stripVTControlCharacters } from "node:util";
import type { DiffFile } from "../../../../shared/review/diff.ts";
import { keyLabel } from "../kit/bindings.ts";
import { keptWhile } from "../kit/markdown/block.ts";
import { inverse, type TextBox } from "../kit/text-box.ts";
import type { Contents } from "./contents.ts";
import { searchedText } from "./diff-items.ts";
import { type Item, indexIn } from "./item.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

/** Matches the words of the query, whatever their case and wherever the source breaks its lines. */
function patternOf(query: string): RegExp | undefined {
  const escaped = query.trim().replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  return escaped ? new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu") : undefined;
}

/** The rows of a diff that are shown above a match. */
const MARGIN = 3;

export interface Search {
  /** Goes to the first match from the top of the screen on. */
  start(query: string): void;
  /** Goes to the next match or the previous one. After the last match comes the first. */
  step(by: 1 | -1): void;
  /** Goes to a match that had to be waited for, once its file has been searched and loaded. */
  catchUp(): void;
  /** The user has moved on, so a match that is found later must not take them away. */
  stopWaiting(): void;
  /** Such as `match 2 of 5`. Empty before a search. */
  status(): string;
  /** A drawn line, with the matches in it marked. */
  mark(line: string): string;
}

/** The search finds text in folded files too, and in files that have not been loaded. `redraw` tells of its progress. */
export function createSearch(contents: Contents, view: Viewport, redraw: () => void): Search {
  let pattern: RegExp | undefined;
  /** How many rows match in each file that was searched without being loaded. */
  let counts = new Map<DiffFile, number>();
  let scanning: object | undefined;
  let waiting: { from: Item; by: 1 | -1; least: 0 | 1 } | undefined;
  let match: Item | undefined;

  const holds = (text: string): boolean => pattern !== undefined && text.search(pattern) >= 0;

  /** Undefined for a file that has not been searched yet. */
  function matchesIn({ kind, file, source }: Item): number | undefined {
    return kind === "pending" && file ? counts.get(file) : Number(holds(source));
  }

  /** Searches the files that are not loaded, in the order in which the user would come to them. */
  async function scan(from: number): Promise<void> {
    const own = {};
    const repository = contents.documents.at(-1)?.repository;
    const all = contents.all();
    scanning = own;
    for (const items of [all.slice(from), all.slice(0, from)]) {
      const unsearched = items.filter((item) => matchesIn(item) === undefined);
      const byLine = new Map(unsearched.flatMap(({ file }) => (file ? [[file.line, file] as const] : [])));
      for await (const files of repository?.peek([...byLine.values()]) ?? []) {
        if (scanning !== own) return;
        for (const file of files)
          counts.set(byLine.get(file.line) ?? file, file.rows.filter((row) => holds(searchedText(row))).length);
        redraw();
      }
    }
    if (scanning === own) scanning = undefined;
    redraw();
  }

  function catchUp(): void {
    if (!waiting) return;
    const { from, by, least } = waiting;
    const all = contents.all();
    const start = indexIn(all, from) + by * least + all.length;
    for (let step = 0; step < all.length; step++) {
      const index = (start + by * step) % all.length;
      const item = all[index];
      const matches = item && matchesIn(item);
      if (matches === undefined && !scanning) contents.watch(scan(index));
      if (!item || matches === 0) continue;
      if (matches !== undefined && item.kind === "pending") contents.load([item]);
      if (item.kind === "pending") return;
      match = item;
      if (item.isFolded) contents.foldItem(item, false);
      view.jump(item, { holds: (line) => holds(stripVTControlCharacters(line)), margin: item.row ? MARGIN : 0 });
      break;
    }
    waiting = undefined;
  }

  /** Goes to the nearest match that is at least `least` items away. With 0, the item that the user is at can match. */
  function go(by: 1 | -1, least: 0 | 1): void {
    const from = view.items()[view.here()];
    waiting = from && { from, by, least };
    catchUp();
  }

  function describe(): string {
    const all = contents.all();
    const each = all.map(matchesIn);
    const sum = (end: number): number => each.slice(0, end).reduce((total: number, own = 0) => total + own, 0);
    const total = sum(all.length);
    const isPartial = each.includes(undefined);
    if (waiting || (total === 0 && isPartial && scanning)) return "searching…";
    if (total === 0) return "no match";
    if (!match) return `${total} found`;
    return `match ${sum(indexIn(all, match) + 1)} of ${total}${isPartial ? "+" : ""}`;
  }

  // Counting looks at every item, which is too much for each frame.
  const status = keptWhile(() => [pattern, contents.all(), counts.size, scanning, waiting, match], describe);

  return {
    start(typed) {
      pattern = patternOf(typed);
      counts = new Map();
      scanning = undefined;
      waiting = undefined;
      match = undefined;
      if (!pattern) return;
      const here = view.items()[view.here()];
      if (contents.documents.at(-1)?.repository) contents.watch(scan(here ? indexIn(contents.all(), here) : 0));
      go(1, 0);
    },
    step: (by) => go(by, 1),
    catchUp,
    stopWaiting() {
      waiting = undefined;
    },
    status: () => (pattern ? status() : ""),
    mark(line) {
      // Colour codes can stand inside a match, so a line with one is drawn without its colours.
      const plain = pattern && stripVTControlCharacters(line);
      return pattern && plain && holds(plain) ? plain.replace(pattern, inverse) : line;
    },
  };
}

export function typeSearch(search: Search, box: TextBox): Mode {
  const mode: Mode = {
    writing: () => ({ box, save: (text) => box.setText(text), caption: "Search" }),
    handle(input, data) {
      const closes = input.name === "escape" || (input.name === "backspace" && !box.text());
      if (closes || input.name === "enter") {
        search.start(closes ? "" : box.text());
        return undefined;
      }
      box.edit(input, data);
      return mode;
    },
    hints: () => [
      [keyLabel("enter", true), "find"],
      [keyLabel("escape", true), "close"],
    ],
  };
  return mode;
}
