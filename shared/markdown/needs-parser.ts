const MARKUP =
  /[*~|\\`─-╿]|\S {3}|(?<![a-z\d])_|\][([:]|&#?\w{1,32};|^(?:[-+>#= \t]|\d{1,9}[.)])|[;{}]$|:\/\/|www\.|@[\w@]/im;

/** False for short prose with at most simple inline code, which a surface shows without loading the parser. */
export function needsParser(text: string): boolean {
  return text.length > 5000 || MARKUP.test(text.replace(/`[^`\n]+`/g, "x"));
}
