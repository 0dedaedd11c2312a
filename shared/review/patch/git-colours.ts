// Takes git's colours off a patch. The files themselves may hold colour codes too, and those must stay, so a code is
// removed only where git writes one.

const COLOUR = "\\x1b\\[[\\d;]*m";
const RESET = "\\x1b\\[0?m";
const COLOURS = new RegExp(COLOUR, "g");

const COLOURED_FILE = new RegExp(`^${COLOUR}(?:diff -|--- )`, "m");
/** The first line of a file or of a commit. */
const SECTION = new RegExp(`^${COLOUR}(?:diff -|(?:commit )?[\\da-f]{7})`);
const HUNK = new RegExp(`^${COLOUR}@@`);
/** Outside hunks, git colours whole lines, a merge's line of modes, and the bars and sizes of `--stat`. */
const COLOURED_LINE = new RegExp(`^${COLOUR}|^mode [\\d,.]+${RESET}$|^ \\S.{0,300}? \\| +(?:\\d+|Bin) ${COLOUR}`);
const ENDS_IN_RESET = new RegExp(`${RESET}\\r?$`);

/** A row in which git looks for whitespace errors. Its sign, indent, text and trailing spaces are coloured apart. */
const CHECKED_ROW = new RegExp(
  `^(?<colour>${COLOUR}|)(?<sign>[-+ ])${RESET}(?<indent>(?:[ \\t]|${COLOUR}[ \\t]+${RESET})*)` +
    `(?:\\k<colour>(?<text>.*?)${RESET})??(?<end>(?:${COLOUR}[ \\t\\r]+${RESET})?\\r?)$`,
  "s",
);
const WHOLE_ROW = new RegExp(`^(?:${COLOUR})?([-+ \\\\].*|)${RESET}(\\r?)$`, "s");

function plain(text: string): string {
  return text.replace(COLOURS, "");
}

/** A line of another form stays as it is. In the output of `--color-words`, only the colours tell old from new. */
function plainRow(row: string): string {
  if (!ENDS_IN_RESET.test(row)) return row;
  const parts = CHECKED_ROW.exec(row)?.groups;
  if (!parts) return row.replace(WHOLE_ROW, "$1$2");
  const { sign = "", indent = "", text = "", end = "" } = parts;
  return sign + plain(indent) + text + plain(end);
}

export function withoutGitColours(text: string): string {
  if (!text.includes("\x1b") || !COLOURED_FILE.test(text)) return text;
  let inHunk = false;
  const lines = text.split("\n").map((line) => {
    if (HUNK.test(line)) {
      inHunk = true;
      return plain(line);
    }
    if (SECTION.test(line)) inHunk = false;
    if (inHunk) return plainRow(line);
    return COLOURED_LINE.test(line) ? plain(line) : line;
  });
  return lines.join("\n");
}
