// A mark that must stay as written is hidden from the parser behind a Unicode noncharacter, which no text needs and
// no entity can spell. The parser takes a noncharacter for a letter.

export const STAND_INS = {
  "*": "\ufdd0",
  _: "\ufdd1",
  "\\": "\ufdd2",
  " ": "\ufdd3",
  "\\|": "\ufdd4",
  "": "\ufdd5",
  "|": "\ufdd6",
  "[": "\ufdd7",
  "]": "\ufdd8",
  "~": "\ufdd9",
  "&": "\ufdda",
  "<": "\ufddb",
} as const;
export const ANY_STAND_IN = /[\ufdd0-\ufddb]/g;
const ORIGINALS = new Map<string, string>(Object.entries(STAND_INS).map(([text, standIn]) => [standIn, text]));

/** Hides every mark in `text` from the parser. */
export function hideAll(text: string): string {
  return text.replace(/\\\||[*_\\[\]~&<]/g, (mark) => STAND_INS[mark as keyof typeof STAND_INS]);
}

/** Puts the hidden marks back. `\|` is an escaped pipe only in a table. */
export function showLiterals(text: string, inTable = false): string {
  return text.replace(ANY_STAND_IN, (standIn) =>
    inTable && standIn === STAND_INS["\\|"] ? "|" : (ORIGINALS.get(standIn) ?? ""),
  );
}
