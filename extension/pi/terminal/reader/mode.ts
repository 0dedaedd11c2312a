import type { Input } from "../kit/keys.ts";
import type { Writing } from "../kit/text-box.ts";
import type { Hint } from "../wizard/kinds/view.ts";

/** A state in which the reader's keys do not scroll: picking a passage, a comment, a search or the list of files. */
export interface Mode {
  /** Returns the mode that takes the next key, or nothing to go back to scrolling. */
  handle(input: Input, data: string): Mode | undefined;
  hints(): Hint[];
  /** Its text box, which stands under the document with a caption. */
  writing?(): Writing & { caption: string };
  /** The indexes of the picked items. The cursor is on `to`. */
  picked?(): { from: number; to: number };
  /** The label of the rule above the document. */
  status?(): string;
  /** Drawn in place of the document. */
  render?(width: number, height: number): string[];
}
