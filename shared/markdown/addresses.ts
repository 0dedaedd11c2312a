// Finds the web and mail addresses that stand bare in a sentence.

export interface Address {
  at: number;
  text: string;
  url: string;
}

const ADDRESS =
  /(?<![\w.@/+-])(?:(?:https?:\/\/|www\.)[!#-;=?-_a-~–\p{L}\p{M}\p{N}]{1,2000}|[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}(?![\w:/@-]|\.\w))/gu;
/** Scripts in which the sentence goes on after an address without a space. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef]/;
const HIRAGANA = /[\u3041-\u309f]/;
/** `logo@2x.png`, `getty@tty1.service` and `lib@next.js` have the form of a mail address too. */
const MAIL_DOMAIN =
  /@(?![\d.]+x\.).*\.(?:com|org|net|edu|gov|info|biz|dev|app|(?!js|ts|md|py|rs|rb|sh|go|cs|gz|xz|so|db)[a-z]{2})$/i;

/**
 * Cuts the address where a sentence in such a script goes on. Letters of that script belong to the address only where
 * they form a name, as in `/wiki/東京`.
 */
function beforeSentence(address: string, spaceFollows: boolean): string {
  const at = address.search(UNSPACED);
  if (at < 0) return address;
  const rest = address.slice(at);
  if (!/[/=#]/.test(address.charAt(at - 1)) || HIRAGANA.test(rest.charAt(0))) return address.slice(0, at);
  const particle = spaceFollows ? -1 : rest.search(HIRAGANA);
  return particle < 0 ? address : address.slice(0, at + particle);
}

/** Cuts off the punctuation and the closing brackets that belong to the sentence around the address. */
function beforePunctuation(address: string): string {
  let depth = 0;
  let end = 0;
  for (; end < address.length; end++) {
    const character = address.charAt(end);
    if ("([".includes(character)) depth++;
    if (")]".includes(character) && --depth < 0) break;
  }
  while (".,:;!?'–([".includes(address[end - 1] ?? "x")) end--;
  return address.slice(0, end);
}

export function findAddresses(value: string): Address[] {
  const found: Address[] = [];
  const pattern = new RegExp(ADDRESS);
  for (let match = pattern.exec(value); match; match = pattern.exec(value)) {
    const scheme = /^(?:https?:\/\/|www\.)/.exec(match[0])?.[0];
    const text = scheme ? beforePunctuation(beforeSentence(match[0], value[pattern.lastIndex] === " ")) : match[0];
    pattern.lastIndex = match.index + text.length;
    if (scheme ? text.length <= scheme.length : !MAIL_DOMAIN.test(text)) continue;
    const missing = scheme === "www." ? "https://" : scheme ? "" : "mailto:";
    found.push({ at: match.index, text, url: missing + text });
  }
  return found;
}
