// Puts a command or another program's text into an ask, so that nothing in it is read as markdown or left out.
import { markDistinctly } from "../text/hidden.ts";
import { shorten } from "../text/text.ts";

const TITLE_CHARS = 60;

/** A block of code for a document, which marks its hidden characters. */
export function codeBlock(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  // Markdown removes this indent again. Without it, a command that holds a patch would be drawn as that patch.
  return [fence + language, ...text.split("\n"), fence].map((line) => ` ${line}`).join("\n");
}

/** The start of a text for a title, with its hidden characters marked. It ends in an ellipsis if there is more. */
export function titleStart(text: string): string {
  // A title has one line, and would read a backtick as the start of code.
  const [start = ""] = text.slice(0, TITLE_CHARS * 2).split(/[\n`]/, 1);
  return shorten(markDistinctly(start) + (start.length < text.length ? "…" : ""), TITLE_CHARS);
}
