// The exceptions to "whatever is left is shown". A needless line costs less than a lost one, so in doubt a field shows.
import { isFields, plainName } from "./values.ts";

const WORD = /^[\w#%+.:/-]{0,40}$|^[\p{Extended_Pictographic}\p{Emoji_Component}]{1,12}$/u;
const NUMBER = /^\d{1,12}(?:px|%|r?em|vh)?$/;
const GRADE = /^(?:xs|sm|md|lg|xl|small|medium|large|normal|critical|minor)$/;
const LOCALE = /^[a-z]{2}(?:[_-][A-Za-z]{2,4})?$/;

function hints(values: RegExp, names: string): [string, RegExp][] {
  return names.split(/\s+/).map((name) => [name, values]);
}

/** Display hints by `plainName`, with the values that make them one: `size: "small"` is, `size: "2GB"` is not. */
const HINTS = new Map([
  ...hints(
    WORD,
    `type kind questiontype inputtype format mode selectionmode displaymode display ui widget component layout position
    placement align variant style appearance color colour icon emoji conviction previewformat previewtype contenttype
    mimetype required multiline checked disabled shortcut hotkey overlaytogglekey commenttogglekey singleselectlayout`,
  ),
  ...hints(
    NUMBER,
    `width height maxwidth maxheight rows columns order index priority highlights version timeout timeoutms
    timeoutseconds autoresolutionms listedas`,
  ),
  ...hints(GRADE, "size weight"),
  ...hints(LOCALE, "lang language locale"),
]);

const ID = /^(?:id|ID|key|uuid|slug|\$schema)$|[_-](?:id|ID)$|[a-z](?:Id|ID)$/;

function consistsOf(value: unknown, pattern: RegExp): boolean {
  if (typeof value === "string" || typeof value === "number") return pattern.test(String(value));
  return typeof value !== "object" || !value || Object.values(value).every((item) => consistsOf(item, pattern));
}

/** Only ids and flags are hidden in nested data, where `color` or `mode` may be what the user is asked to judge. */
export function isIdOrFlag(key: string, value: unknown): boolean {
  if (typeof value === "boolean" || value === "true" || value === "false") return true;
  return ID.test(key) && typeof value !== "object" && !/\s/.test(String(value));
}

/** Whether a field of an ask, question, option or block is meant for a program. */
export function isHidden(key: string, value: unknown): boolean {
  const name = plainName(key);
  // A model's own answers would pass for the user's.
  if (name === "answers" || name === "answer" || isIdOrFlag(key, value)) return true;
  // Claude Code's tag for analytics.
  if (name === "metadata") return isFields(value) && Object.keys(value).join() === "source" && consistsOf(value, WORD);
  const pattern = HINTS.get(name);
  const isTable = name === "rows" && typeof value === "object";
  return pattern !== undefined && !isTable && consistsOf(value, pattern);
}
