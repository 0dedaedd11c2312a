// Text that was JSON-escaped once too often. A wrong guess would alter a path or a piece of code, so in doubt it stays.

/** Escapes of characters outside ASCII, which are the ones that an encoder escapes. */
const UNICODE_RUN = /(?:\\u(?!00[0-7])[\da-fA-F]{4}){1,64}/g;
const BREAK_RUN = /(?:\\[nrt]){1,64}/g;
const ABOUT_ESCAPES =
  /\b(?:(?:un)?escap|literal|backslash|newline|line (?:break|ending)|separator|delimiter|regex|unicode|code ?point)/i;
/** Inline code and quotations, in which an escape is being cited. */
const CITATION = /(?<!`)`[^`]{1,200}`(?!`)|(?<![\w\\])"[^"]{1,200}"|(?<!\w)'[^']{1,200}'(?!\w)/g;
const DRIVE = /\b[a-z]:\\[a-z]{2}/i;
const BLOCK_START = /^(?:[-*+>|] |\d{1,3}[.)] |#{1,6} |```)/;

function parse(escaped: string): string | undefined {
  try {
    return JSON.parse(
      `"${escaped.replace(/\\.|["\t]/g, (part) => (part.length > 1 ? part : JSON.stringify(part).slice(1, -1)))}"`,
    );
  } catch {
    return undefined;
  }
}

/** Escaped letters that join into a word, as in `caf\u00e9`. One that stands alone may be what is asked about. */
function spellsWords(text: string): boolean {
  if (/[^\0-~]/.test(text)) return false;
  for (const { 0: run, index } of text.matchAll(UNICODE_RUN)) {
    const spelled = String.fromCharCode(
      ...run
        .split("\\u")
        .slice(1)
        .map((hex) => Number.parseInt(hex, 16)),
    );
    const around = `${text[index - 1] ?? ""}${spelled}${text[index + run.length] ?? ""}`;
    if (/\p{L}(?:[\p{L}\p{M}]|’\p{L})/u.test(around)) return true;
  }
  return false;
}

/** Escaped line breaks that stand between paragraphs or before blocks, and none that could be anything else. */
function laysOutLines(text: string): boolean {
  const hasCode = text.includes("```");
  let found = false;
  for (const { 0: run, index } of text.matchAll(BREAK_RUN)) {
    const before = text.slice(Math.max(0, index - 2), index);
    const after = text.slice(index + run.length, index + run.length + 8);
    const beforeBlock = run.endsWith("n") && BLOCK_START.test(after);
    const standsAlone = /(?:^|\s)$/.test(before);
    const couldBePath = run.length === 2 && /[\w.~%]$/.test(before) && /^[a-z_]/.test(after);
    if (!beforeBlock && !hasCode && (standsAlone || couldBePath)) return false;
    const endsParagraph = /\\n(?:\\r)?\\n/.test(run) && /^\S/.test(after);
    const endsSentence = run.endsWith("n") && /\p{L}[.?!。？！]/u.test(before) && /^[\p{Lu}\p{Lo}]/u.test(after);
    found ||= !standsAlone && (beforeBlock || endsParagraph || endsSentence);
  }
  return found;
}

function isEscaped(text: string, multiline: boolean): boolean {
  if (!text.includes("\\") || text.includes("\n") || ABOUT_ESCAPES.test(text) || DRIVE.test(text)) return false;
  // A doubled backslash is what escaping makes of a cited one.
  const single = text.replaceAll("\\\\", "/");
  if (single.match(CITATION)?.some((cited) => /\\[^"]/.test(cited))) return false;
  if (/\\[bf]/.test(single) || (!multiline && /\\[nrt]/.test(single))) return false;
  return spellsWords(single) || laysOutLines(single);
}

/**
 * Tidies `text`, and takes off one layer of escapes if that is certain. Text that would then still look escaped
 * stays as it is, so decoding the result again changes nothing.
 */
export function decodeEscapes(text: string, tidy: (text: string) => string, multiline: boolean): string {
  const given = tidy(text);
  const parsed = isEscaped(given, multiline) ? parse(given) : undefined;
  if (parsed === undefined) return given;
  const decoded = tidy(parsed);
  return decoded && !isEscaped(decoded, multiline) ? decoded : given;
}

/** For a label under a question that proved to be escaped, where even a lone `\u662f` is certain. */
export function decodeLetters(label: string): string {
  return /\\(?!u)/.test(label) ? label : (parse(label) ?? label);
}
