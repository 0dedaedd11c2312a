// The markdown that the parser reads: GitHub's, with formulas and with emphasis beside CJK punctuation, but no HTML.
import type { Options, Extension as TreeExtension } from "mdast-util-from-markdown";
import { gfmFootnoteFromMarkdown } from "mdast-util-gfm-footnote";
import { gfmStrikethroughFromMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTaskListItemFromMarkdown } from "mdast-util-gfm-task-list-item";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfmFootnote } from "micromark-extension-gfm-footnote";
import { gfmStrikethrough } from "micromark-extension-gfm-strikethrough";
import { gfmTable } from "micromark-extension-gfm-table";
import { gfmTaskListItem } from "micromark-extension-gfm-task-list-item";
import { math } from "micromark-extension-math";
import type { Code, Construct } from "micromark-util-types";

const DOLLAR = "$".charCodeAt(0);
const betweenDollars = math().text?.[DOLLAR] as Construct;

/** Whether the text from one dollar sign to the next is a formula, unlike `$5 and $6` and `$HOME/$USER`. */
function isFormula(source: string, next: Code): boolean {
  if (/`|\]\(http/.test(source)) return false;
  if (source.startsWith("$$")) return true;
  return !/^\$[\s*,)]|\s\$$|\n|\*\*/.test(source) && !/[\w{(]/.test(String.fromCharCode(next ?? 0));
}

/** The extension's formula, which by itself would take any two dollar signs. */
const formula: Construct = {
  ...betweenDollars,
  tokenize(effects, ok, nok) {
    const start = this.now();
    const check = (next: Code) => (isFormula(this.sliceSerialize({ start, end: this.now() }), next) ? ok : nok)(next);
    return betweenDollars.tokenize.call(this, effects, check, nok);
  },
};

/** A formula is shown as it was typed. */
const formulaAsText: TreeExtension = {
  enter: {
    mathText(token) {
      this.enter({ type: "text", value: this.sliceSerialize(token) }, token);
    },
  },
  exit: {
    mathText(token) {
      this.exit(token);
    },
  },
};

export const SYNTAX: Options = {
  extensions: [
    gfmTable(),
    gfmFootnote(),
    gfmStrikethrough({ singleTilde: false }),
    gfmTaskListItem(),
    cjkFriendlyExtension(),
    { text: { [DOLLAR]: formula } },
    // Without HTML, `<T>` is text like any other, and the markdown around it still works.
    { disable: { null: ["htmlFlow", "htmlText"] } },
  ],
  mdastExtensions: [
    gfmTableFromMarkdown(),
    gfmFootnoteFromMarkdown(),
    gfmStrikethroughFromMarkdown(),
    gfmTaskListItemFromMarkdown(),
    formulaAsText,
  ],
};
