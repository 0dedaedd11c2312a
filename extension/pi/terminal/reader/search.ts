// Finding text in the reader.
import { stripVTControlCharacters } from "node:util";
import { keyLabel } from "../kit/bindings.ts";
import { inverse, type TextBox } from "../kit/text-box.ts";
import type { Contents } from "./contents.ts";
import { indexIn } from "./item.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

/** Matches the words of the query, whatever their case and wherever the source breaks its lines. */
function patternOf(query: string): RegExp | undefined {
  const escaped = query.trim().replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  return escaped ? new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu") : undefined;
}

export interface Search {
  /** Goes to the first match from the top of the screen on. */
  start(query: string): void;
  /** Goes to the next match or the previous one. After the last match comes the first. */
  step(by: 1 | -1): void;
  /** Such as `match 2 of 5`. Empty before a search. */
  status(): string;
  /** A drawn line, with the matches in it marked. */
  mark(line: string): string;
}

/** The search finds text in folded files too. */
export function createSearch(contents: Contents, view: Viewport): Search {
  let pattern: RegExp | undefined;
  let status = "";

  const holds = (text: string): boolean => pattern !== undefined && text.search(pattern) >= 0;

  /** Goes to the nearest match that is at least `least` items away. With 0, the item that the user is at can match. */
  function go(by: 1 | -1, least: 0 | 1): void {
    const all = contents.all();
    const here = view.items()[view.here()];
    const from = here ? indexIn(all, here) : 0;
    const matches: number[] = [];
    for (const [index, { source }] of all.entries()) if (holds(source)) matches.push(index);
    const onward = matches.filter((index) => by * (index - from) >= least);
    const match = (onward.length > 0 ? onward : matches).at(by > 0 ? 0 : -1);
    const found = match === undefined ? "no match" : `match ${matches.indexOf(match) + 1} of ${matches.length}`;
    status = pattern ? found : "";
    view.jump(all[match ?? -1], { holds: (line) => holds(stripVTControlCharacters(line)) });
  }

  return {
    start(typed) {
      pattern = patternOf(typed);
      go(1, 0);
    },
    step: (by) => go(by, 1),
    status: () => status,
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
