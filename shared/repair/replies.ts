// Reads the model's replies to the user's comments. A reply whose thread cannot be told is kept without an id.
import { LIMITS } from "../limits.ts";
import type { Reply } from "../review/schema.ts";
import { splitAtNumbers } from "../review/threads/prose.ts";
import { asList } from "./containers.ts";
import { ASK_KEYS, REPLY_KEYS } from "./keys.ts";
import { leftovers, paragraphs, withLeftovers } from "./leftovers.ts";
import { ArgumentError, asId, asMarkdown, type Fields, isFields, isFiller, take } from "./values.ts";

/** Such as `4`, `#4`, `[#4]` or `comment 4`. */
const NUMBER = /^\[?(?:(?:comment|thread)[\s_-]?)?#?\s?(\d{1,9})\]?$/i;

/** The numbers that an id names. One reply may be meant for several threads. Empty if any part is no number. */
function numbersIn(id: unknown): number[] {
  const parts = Array.isArray(id) ? id.map(asId) : asId(id).split(/\s?,\s?| and /);
  const numbers = parts.map((part) => Number(NUMBER.exec(part)?.[1]));
  return numbers.every((number) => number > 0) ? numbers : [];
}

function repliesTo(id: unknown, given: string): Reply[] {
  const text = asMarkdown(given);
  const numbers = numbersIn(id);
  if (!text) return [];
  if (numbers.length > 0) return numbers.map((number) => ({ id: number, text }));
  // The model may have named the comment in its own words, which the user can still make sense of.
  const name = isFiller(id) || id === 0 ? "" : [id].flat().map(asId).join(", ");
  return [{ text: name ? `${name}: ${text}` : text }];
}

/** `id` is the key under which the fields stood, if they did. */
function readFields(fields: Fields, id?: unknown): Reply[] {
  const rest = { ...fields };
  const numbered = REPLY_KEYS.id.find((key) => numbersIn(rest[key]).length > 0);
  const idKey = numbered ?? (isFields(rest.id) ? undefined : "id");
  const ownId = idKey && rest[idKey];
  if (idKey) delete rest[idKey];
  const text = REPLY_KEYS.text.map((key) => take(rest, [key], asMarkdown));
  return repliesTo(ownId ?? id, withLeftovers(paragraphs([...new Set(text)]), leftovers(rest, [])));
}

function readItem(item: unknown): Reply[] {
  if (Array.isArray(item)) {
    const [id, text] = item;
    const isPair = item.length === 2 && typeof text === "string" && numbersIn(id).length > 0;
    return isPair ? repliesTo(id, text) : item.flatMap(readItem);
  }
  if (!isFields(item)) return splitAtNumbers(asMarkdown(item)).flatMap(({ id, text }) => repliesTo(id, text));
  const entries = Object.entries(item);
  if (!entries.every(([key]) => NUMBER.test(key))) return readFields(item);
  return entries.flatMap(([id, value]) => readFields(isFields(value) ? value : { text: value }, id));
}

/** Takes the replies out of the call, or out of one of its questions. */
export function takeReplies(rest: Fields): Reply[] {
  const replies = ASK_KEYS.replies.flatMap((key) => {
    const given = rest[key];
    delete rest[key];
    return isFiller(given) ? [] : readItem(asList(given, "replies"));
  });
  if (replies.length > LIMITS.comments)
    throw new ArgumentError(`replies has over ${LIMITS.comments} items. Send at most one for each comment.`);
  return replies;
}
