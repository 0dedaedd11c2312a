// Finding text in the reader.
import { stripVTControlCharacters } from "node:util";
import { inverse } from "../kit/text-box.ts";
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

export function createSearch(view: Viewport): Search {
  let query = "";
  let matches: number[] = [];
  let match: number | undefined;

  /** Comments come and go between the passages, so each step looks again. */
  function go(choose: () => number | undefined): void {
    matches = view
      .passages()
      .flatMap(({ block, comment }, index) =>
        query && searchable(comment?.[1].text ?? block.source).includes(query) ? index : [],
      );
    match = choose();
    if (match !== undefined) view.jump(match, (line) => plain(line).includes(query));
  }

  return {
    start(typed) {
      query = searchable(typed).trim();
      go(() => matches.find((index) => index >= view.top) ?? matches[0]);
    },
    step(by) {
      const from = match ?? view.top;
      const onward = (index: number): boolean => by * (index - from) > 0;
      go(() => (by > 0 ? (matches.find(onward) ?? matches[0]) : (matches.findLast(onward) ?? matches.at(-1))));
    },
    status() {
      if (!query) return "";
      return match === undefined ? "no match" : `match ${matches.indexOf(match) + 1} of ${matches.length}`;
    },
    mark(line) {
      if (!query || !plain(line).includes(query)) return line;
      // Colour codes can stand inside a match, so a line with one is drawn without its colours.
      const words = query.replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
      return stripVTControlCharacters(line).replace(new RegExp(words.replaceAll(" ", "\\s+"), "giu"), inverse);
    },
  };
}
