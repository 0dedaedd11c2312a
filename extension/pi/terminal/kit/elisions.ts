// pi-tui's editor lays out all its text for every key, and on Node 20 needs quadratic memory for a long line.

const LIMIT = { chars: 12_000, lines: 400, lineChars: 3000 };
/** The characters left in sight at each end of an elision. */
const EDGE = 40;
/** An elision is one private-use character, so that the editor moves over it, deletes it and restores it as a whole. */
const FIRST_MARK = 0x10_0000;
const MARK = /[\u{100000}-\u{10fffd}]/gu;

/** Whether the editor would be slow with this text. `slack` stretches the limits. */
export function isHeavy(text: string, slack = 1): boolean {
  if (text.length > LIMIT.chars * slack) return true;
  const lines = text.split("\n");
  return lines.length > LIMIT.lines * slack || lines.some((line) => line.length > LIMIT.lineChars * slack);
}

export interface Elisions {
  any(): boolean;
  /** What the editor should hold for `text`, when it already holds `beside`. */
  elide(text: string, beside: string): string;
  expand(held: string): string;
  /** Writes each elision's size in its place. */
  name(line: string, style: (name: string) => string): string;
}

export function createElisions(): Elisions {
  const hidden = new Map<string, string>();

  function hide(text: string): string {
    const mark = String.fromCodePoint(FIRST_MARK + hidden.size);
    hidden.set(mark, text);
    return mark;
  }

  return {
    any: () => hidden.size > 0,
    elide(text, beside) {
      // The text's own characters must not be taken for marks.
      if (text.search(MARK) >= 0) return hide(text);
      if (text.length < EDGE * 4 || !isHeavy(beside + text)) return text;
      const start = text.slice(0, EDGE).replace(/\p{Cs}$/u, "");
      const end = text.slice(-EDGE).replace(/^\p{Cs}/u, "");
      return start + hide(text.slice(start.length, -end.length)) + end;
    },
    expand: (held) => held.replace(MARK, (mark) => hidden.get(mark) ?? mark),
    name: (line, style) =>
      line.replace(MARK, (mark) => {
        const size = hidden.get(mark)?.length;
        return size ? style(`[… ${size.toLocaleString("en")} characters …]`) : mark;
      }),
  };
}
