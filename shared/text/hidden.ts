// Characters that draw nothing, or that change how their neighbours are drawn. In a document each of them is replaced
// by a mark such as ‹U+202E›. A mark is ordinary text, so it is compared, searched, quoted and drawn like any other.

/** Scripts in which a joiner or a non-joiner is part of a word's spelling. */
const JOINING_SCRIPTS =
  "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt Thaa".split(" ");
const JOINING_LETTER = `[${JOINING_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}]`;

/** Invisible characters in the places where ordinary text needs them. */
const NEEDED = [
  // A joiner between two emoji, or beside a letter of a joining script.
  /\u200d(?<=\p{ExtPict}[\ufe0f\p{EMod}]?\u200d)(?=\p{ExtPict})/u.source,
  `[\\u200c\\u200d](?:(?<=${JOINING_LETTER}\\p{M}?.)|(?=${JOINING_LETTER}))`,
  // A selector that picks the form of an emoji, a keycap, a Chinese character or a Mongolian letter.
  /[\ufe0e\ufe0f](?<=\p{ExtPict}.)|\ufe0f(?<=[\d#*].)(?=\u20e3)/u.source,
  /[\ufe00-\ufe02\u{e0100}-\u{e01ef}](?<=\p{sc=Han}.)|[\u180b-\u180f](?<=[\u1820-\u18aa].)/u.source,
  // The flags of England, Scotland and Wales, which are the only emoji that are spelled with tag characters.
  /\u{1f3f4}\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}/u
    .source,
];
const HIDDEN = /[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\u2028\u2029\ufff9-\ufffb](?<![\n\t])/u;
const NEEDED_OR_HIDDEN = new RegExp(`(${NEEDED.join("|")})|${HIDDEN.source}`, "gu");

const MARK = /(‹U\+[\dA-F]{4,6}›)/;
const START_OF_MARK = new RegExp(`(?=${MARK.source})‹`, "g");
const CHARACTER_MARK = /‹U\+(?!FFFD›)[\dA-F]{4,6}›/;
/** A mark that the text itself spells out has a marked bracket, so this is only ever ours. */
const BYTE_MARK = /‹U\+FFFD›/;

/** Stands in a file's text for bytes that could not be decoded. It is a lone surrogate, which no valid text has. */
export const INVALID_BYTES = "\udcff";

export function markFor(character: string): string {
  const code = character === INVALID_BYTES ? 0xfffd : (character.codePointAt(0) ?? 0);
  return `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
}

export function hasMarks(text: string): boolean {
  return MARK.test(text);
}

/** The first mark of a character, and the first mark of a byte, in a text that has its marks. */
export function marksIn(text: string): { characters?: string; bytes?: string } {
  return { characters: CHARACTER_MARK.exec(text)?.[0], bytes: BYTE_MARK.exec(text)?.[0] };
}

/** Splits a text at its marks: the odd parts are the marks. */
export function splitMarks(text: string): string[] {
  return text.split(MARK);
}

/** Replaces each hidden character by its mark. Doing so a second time changes nothing. */
export function markHidden(text: string): string {
  if (!HIDDEN.test(text)) return text;
  // A file in another encoding has the same few marks a million times.
  const marks = new Map<string, string>();
  return text.replace(NEEDED_OR_HIDDEN, (character, needed?: string) => {
    if (!needed && !marks.has(character)) marks.set(character, markFor(character));
    return needed ?? marks.get(character) ?? "";
  });
}

/**
 * Like `markHidden`, but two different texts never give the same result. Where the text itself spells out a mark, the
 * opening bracket is marked. So this must be done only once to a text.
 */
export function markDistinctly(text: string): string {
  return markHidden(text.replace(START_OF_MARK, markFor));
}
