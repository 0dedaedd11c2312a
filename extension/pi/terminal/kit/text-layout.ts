import { getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { hyperlink } from "@mariozechner/pi-tui";
import type { Root } from "mdast";
import { type Allowance, createAllowance } from "../../../../shared/markdown/cost.ts";
import { needsParser } from "../../../../shared/markdown/needs-parser.ts";
import { titleParts } from "../../../../shared/markdown/title.ts";
import type { PreparedDocument } from "../../../../shared/review/changes/prepare.ts";
import type { DiffFile } from "../../../../shared/review/diff.ts";
import type { Review, Round } from "../../../../shared/review/review.ts";
import { splitCode } from "../../../../shared/text/text.ts";
import { TRUNCATE_AT, truncate } from "../../../../shared/text/truncate.ts";
import { onDemand } from "../../../core/load.ts";
import type { Block } from "./markdown/block.ts";
import { wrap } from "./wrap.ts";

export type { Block } from "./markdown/block.ts";
export { clip, hang, wrap } from "./wrap.ts";

export interface LaidOutDocument extends Omit<PreparedDocument, "parts"> {
  parts: (Block | DiffFile)[];
}

/** Turns text into lines no wider than asked, in Pi's theme. */
export interface TextLayout {
  theme: Theme;
  /** Text that is literal but for its inline code. A huge one is cut. */
  label(text: string): string;
  /** A question's first line, in bold, with its inline code and emphasis. */
  title(text: string): string;
  /** `offset` moves drawings sideways, by columns. Everything else wraps. */
  markdown(text: string, width: number, muted?: boolean, offset?: number): readonly string[];
  /** The width at which no drawing is cut and every diagram is drawn; 0 if there is none. */
  naturalWidth(text: string): number;
  /** The largest `offset` that shows anything new at this width. */
  maxOffset(text: string, width: number): number;
  /** A document in the units that can be commented on, and a diff's files. `isClean` leaves out a round's marks. */
  document(review: Review, isClean?: boolean): LaidOutDocument;
  /** The result of `draw`, kept under `key` for as long as `version` is the same. */
  remember(key: string, version: unknown, draw: () => readonly string[]): readonly string[];
  /** Drops what is kept, when the width or theme changes. */
  forget(): void;
}

/** `markdown` lays out a whole text at once, and stops here. `document` has no limit. */
const MAX_LINES = 10_000;
const SHORT_TEXT = 1000;
/** How far one key moves a drawing sideways. */
export const PAN_COLUMNS = 12;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

const loadParser = onDemand(() => import("./markdown/parser.ts"));
let parser: typeof import("./markdown/parser.ts") | undefined;

/** Loads the parser if one of the texts needs it. Until it is there, a layout shows markdown as typed. */
export async function loadMarkdown(texts?: readonly string[]): Promise<void> {
  if (texts && !texts.some(needsParser)) return;
  parser ??= await loadParser().catch(() => undefined);
}

const preparedRounds = new WeakMap<Round, PreparedDocument>();

/**
 * Compares each document with its last round in advance, in steps. During a layout, that would block the thread. Call
 * it after `loadMarkdown`.
 */
export async function loadRounds(reviews: Review[]): Promise<void> {
  for (const review of reviews)
    if (parser && review.round && !preparedRounds.has(review.round))
      preparedRounds.set(review.round, await parser.prepareRound(review));
}

/** The link alone on its lines, every piece of it clickable. */
export function linkLines(url: string, width: number, theme: Theme): string[] {
  const pieces = url.match(new RegExp(`.{1,${Math.max(1, width)}}`, "g")) ?? [];
  return pieces.map((piece) => theme.fg("mdLink", hyperlink(piece, url)));
}

export function createTextLayout(theme: Theme): TextLayout {
  const kept = new Map<string, { version: unknown; lines: readonly string[] }>();
  const trees = new Map<string, Root>();
  const prepared = new Map<Review, PreparedDocument>();
  const preparedClean = new Map<Review, PreparedDocument>();
  const styled = new Map<string, { muted: boolean; blocks: readonly Block[] }>();
  let frame: { long: Allowance; short: Allowance } | undefined;

  const remember: TextLayout["remember"] = (key, version, draw) => {
    const found = kept.get(key);
    if (found && found.version === version) return found.lines;
    const lines = draw();
    kept.set(key, { version, lines });
    return lines;
  };

  function withCode(text: string, muted = false): string {
    const prose = (part: string): string => (muted ? theme.fg("muted", part) : part);
    return splitCode(text)
      .map((part, at) => (at % 2 ? theme.fg("mdCode", part) : prose(part)))
      .join("");
  }

  /**
   * The texts of one frame share the time for parsing, in such a way that a long text cannot use up the time of the
   * short texts.
   */
  function allowanceFor(text: string): Allowance {
    if (!frame)
      queueMicrotask(() => {
        frame = undefined;
      });
    frame ??= { long: createAllowance(), short: createAllowance(0.2) };
    return text.length > SHORT_TEXT ? frame.long : frame.short;
  }

  function asTyped(text: string, muted: boolean): Block[] {
    const render = (width: number): string[] => wrap(withCode(truncate(text.trim(), TRUNCATE_AT.title), muted), width);
    return [{ line: 1, lastLine: linesOf(text).length, source: text, render }];
  }

  function parsed(text: string, muted: boolean): readonly Block[] {
    if (!parser) {
      void loadMarkdown();
      return asTyped(text, muted);
    }
    const found = styled.get(text);
    if (found?.muted === muted) return found.blocks;
    const tree = trees.get(text) ?? parser.prepareMarkdown(text, { allowance: allowanceFor(text) });
    trees.set(text, tree);
    const blocks = parser.toBlocks(tree, linesOf(text), theme, muted);
    styled.set(text, { muted, blocks });
    return blocks;
  }

  function layOut(review: Review, isClean = false): LaidOutDocument {
    if (!parser) return { parts: asTyped(review.version.text, false), changes: [] };
    const { prepareClean, prepareDocument, toBlocks } = parser;
    const known = isClean ? preparedClean : prepared;
    const prepare = isClean ? prepareClean : prepareDocument;
    const ahead = review.round && !isClean ? preparedRounds.get(review.round) : undefined;
    const own = ahead ?? known.get(review) ?? prepare(review, allowanceFor(review.version.text));
    known.set(review, own);
    const lines = linesOf(review.version.text);
    const parts = own.parts.flatMap((part): LaidOutDocument["parts"] =>
      part.type === "file" ? [part] : toBlocks(part, lines, theme, false),
    );
    return { ...own, parts };
  }

  function blocksOf(text: string, muted: boolean): readonly Block[] {
    return needsParser(text) ? parsed(text, muted) : asTyped(text, muted);
  }

  function draw(text: string, width: number, muted: boolean, offset: number): string[] {
    const lines: string[] = [];
    for (const block of blocksOf(text, muted)) {
      if (lines.length > MAX_LINES)
        return [
          ...lines,
          ...wrap(theme.fg("warning", `Too long to show here. It goes on at line ${block.line}.`), width),
        ];
      for (const line of block.render(width, offset)) lines.push(line);
    }
    return lines;
  }

  function widest(text: string, measure: (block: Block) => number | undefined): number {
    const blocks = styled.get(text)?.blocks ?? blocksOf(text, false);
    return blocks.reduce((most, block) => Math.max(most, measure(block) ?? 0), 0);
  }

  return {
    theme,
    label: (text) => withCode(truncate(text, TRUNCATE_AT.label)),
    title(text) {
      const parts = titleParts(truncate(text, TRUNCATE_AT.title)).map((part) => {
        // The whole line is bold already, so words that the model made bold get a colour instead.
        const shown = part.code || part.bold ? theme.fg(part.bold ? "accent" : "mdCode", part.text) : part.text;
        return part.italic ? getMarkdownTheme().italic(shown) : shown;
      });
      return theme.bold(parts.join(""));
    },
    markdown: (text, width, muted = false, offset = 0) =>
      remember(text, `${width} ${muted} ${offset} ${Boolean(parser)}`, () => draw(text, width, muted, offset)),
    naturalWidth: (text) => widest(text, (block) => block.naturalWidth?.()),
    maxOffset: (text, width) => widest(text, (block) => block.maxOffset?.(width)),
    document: layOut,
    remember,
    forget() {
      kept.clear();
      styled.clear();
    },
  };
}
