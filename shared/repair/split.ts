// Several options in one string.
import { isBlank } from "../text/excerpt.ts";
import { asList, startsLikeJson, unwrap } from "./containers.ts";
import { ArgumentError, asMarkdown, type Fields } from "./values.ts";

const MARKER = /^(?:[-*•]|\d{1,3}[.)]|[A-Za-z]\)) +/;
const OPTION_TAGS = /^(?:option|suggest|suggestion|choice|item|li)$/;
const LIST_TAGS = /^(?:options|follow_up|suggestions|choices|items|select|ul|ol)$/;
/** Separators that may stand between options, but also inside a single option. */
const DOUBTFUL = /[,;|，、；\n]| \/ |\\n[A-Z]|<\/(?:option|suggest|choice|item|li)>/;

/** A JSON string, which is skipped, or else the gap between two arrays or objects. */
const STRING_OR_GAP = /("[^"\\]*(?:\\.[^"\\]*)*"?)|(?<=[\]}])[\s,]*(?=[[{]|$)/g;

/** `["A"] ["B"]`, or objects side by side. With commas between them, they are the items of one array. */
function gluedItems(text: string, path: string): unknown[] | undefined {
  const joined = text.replace(STRING_OR_GAP, (_, string?: string) => string ?? ",");
  const values = unwrap(`[${joined.replace(/,$/, "")}]`, path);
  if (!Array.isArray(values) || values.length < 2) return undefined;
  return values.every((value) => typeof value === "object") ? values.flat() : undefined;
}

/** The elements that `text` consists of. Empty unless there is nothing but space between them. */
function elementsOf(text: string): { name: string; attributes: string; inner: string }[] {
  const found = [...text.matchAll(/[\s,]*<([a-z_]{1,20})(\s[^<>]{0,1000})?>(.*?)<\/\1>/gsy)];
  if (found.map(([whole]) => whole).join("") !== text) return [];
  return found.map(([, name = "", attributes = "", inner = ""]) => ({ name, attributes, inner: inner.trim() }));
}

/** Options in tags, such as `<suggest>A</suggest>`. An option's attributes and inner elements are its fields. */
function taggedItems(text: string): Fields[] | undefined {
  const outer = elementsOf(text);
  const elements = outer.length === 1 && outer[0] && LIST_TAGS.test(outer[0].name) ? elementsOf(outer[0].inner) : outer;
  if (elements.length === 0 || !elements.every(({ name }) => OPTION_TAGS.test(name))) return undefined;
  return elements.map(({ attributes, inner }) => {
    const pairs = [...attributes.matchAll(/\s([\w-]+)=(["'])(.*?)\2/gs)];
    const given: Fields = Object.fromEntries(pairs.map(([, key, , value]) => [key, value]));
    const children = elementsOf(inner);
    const named: Fields = Object.fromEntries(children.map((child) => [child.name, child.inner]));
    const isRecord = "label" in named && Object.keys(named).length === children.length;
    return { ...given, ...(isRecord ? named : { ["label" in given ? "text" : "label"]: inner }) };
  });
}

/** Options on lines that are all alike. An indented or unmarked line among list items may continue the line above. */
function lineItems(text: string): string[] | undefined {
  const lines = text.split("\n").filter((line) => !isBlank(line));
  const indent = lines[0]?.search(/\S/);
  if (lines.length < 2 || text.includes("```") || lines.some((line) => line.search(/\S/) !== indent)) return undefined;
  const items = lines.map((line) => line.trim());
  if (items.every((item) => MARKER.test(item))) return items.map((item) => item.replace(MARKER, ""));
  return items.some((item) => MARKER.test(item)) ? undefined : items;
}

function split(given: string, path: string): unknown[] | undefined {
  const text = asMarkdown(given);
  if (startsLikeJson(text)) return gluedItems(given.trim(), path);
  return taggedItems(text.trim()) ?? lineItems(text);
}

/** The items of an option list. A string in place of the list, or alone in it, is split where that is certain. */
export function optionItems(value: unknown, path: string): unknown[] {
  const inner = unwrap(value, path);
  const parts = typeof inner === "string" ? split(inner, path) : undefined;
  if (parts) return parts;
  const items = asList(inner, path);
  if (typeof value === "string" && inner === value && DOUBTFUL.test(value.trim())) {
    throw new ArgumentError(`${path} is one string that may hold several options. Send an array, such as ["A","B"].`);
  }
  const [only] = items;
  const pieces = Array.isArray(inner) && items.length === 1 && typeof only === "string" ? split(only, path) : undefined;
  return pieces && pieces.length > 1 ? pieces : items;
}
