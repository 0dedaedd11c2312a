// Finding text in the reader.
import { stripVTControlCharacters } from "node:util";
import { keyLabel } from "../kit/bindings.ts";
import { inverse, type TextBox } from "../kit/text-box.ts";
import type { Contents } from "./contents.ts";
import { type Item, indexIn } from "./item.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

/** The same words, whatever their case and wherever the source breaks its lines. */
const searchable = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");
const plain = (line: string): string => searchable(stripVTControlCharacters(line));

export interface Search {
  /** Goes to the first match from the top of the screen on. */
  start(query: string): void;
  /** Goes to the next match or the previous one, round the end. */
  step(by: 1 | -1): void;
  /** Such as `match 2 of 5`. Empty before a search. */
  status(): string;
  /** A drawn line, with the matches in it marked. */
  mark(line: string): string;
}

/** It finds text in folded files too. */
export function createSearch(contents: Contents, view: Viewport): Search {
  let query = "";
  let status = "";
  const texts = new WeakMap<Item, string>();

  function holds(item: Item): boolean {
    if (!texts.has(item)) texts.set(item, searchable(item.source));
    return texts.get(item)?.includes(query) === true;
  }

  /** `least` is 0 if the item that the user is at may be the match. */
  function go(by: 1 | -1, least: 0 | 1): void {
    const [all, here] = [contents.all(), view.items()[view.here()]];
    const from = here ? indexIn(all, here) : 0;
    const matches = query ? all.flatMap((item, index) => (holds(item) ? index : [])) : [];
    const onward = matches.filter((index) => by * (index - from) >= least);
    const match = (onward.length > 0 ? onward : matches).at(by > 0 ? 0 : -1);
    status = query && (match === undefined ? "no match" : `match ${matches.indexOf(match) + 1} of ${matches.length}`);
    view.jump(all[match ?? -1], { holds: (line) => plain(line).includes(query) });
  }

  return {
    start(typed) {
      query = searchable(typed).trim();
      go(1, 0);
    },
    step: (by) => go(by, 1),
    status: () => status,
    mark(line) {
      if (!query || !plain(line).includes(query)) return line;
      // Colour codes can stand inside a match, so a line with one is drawn without its colours.
      const words = query.replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
      return stripVTControlCharacters(line).replace(new RegExp(words.replaceAll(" ", "\\s+"), "giu"), inverse);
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
