// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this file exists to remove them

// A sequence's body excludes whatever starts a sequence, so a failed match is never scanned again.
const STRING_SEQUENCE = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f]*(?:\x07|\x1b\\|\x9c)/g;
const SHORT_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[(-+#%]?[0-~]/g;
const CONTROL_OR_BIDI = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const MAYBE_UNCLEAN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]/;

/** Removes escape sequences, bidi overrides and every control character but newline and tab. */
export function cleanText(text: string): string {
  if (!MAYBE_UNCLEAN.test(text)) return text;
  return text
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(STRING_SEQUENCE, "")
    .replace(SHORT_SEQUENCE, "")
    .replace(CONTROL_OR_BIDI, "")
    .replace(/[\u2028\u2029]/g, "\n");
}

/** At most `max` code points, the last being an ellipsis if anything was cut. */
export function shorten(text: string, max: number): string {
  const points = [...text.slice(0, max * 2 + 2)];
  return points.length > max ? `${points.slice(0, max - 1).join("")}…` : text;
}

/** Splits a literal line at its `inline code`: the odd parts are the code. */
export function splitCode(line: string): string[] {
  return line.split(/`([^`\n]+)`/);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `4:32` or `1:04:32`. */
export function formatCountdown(ms: number): string {
  const total = Math.max(0, Math.ceil(ms / 1000));
  const hours = Math.floor(total / 3600);
  const minutes = Math.floor(total / 60) % 60;
  const pad = (part: number): string => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(total % 60)}`;
}
