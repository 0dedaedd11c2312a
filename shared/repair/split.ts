// Several options in one string.
import { isBlank } from "../text/excerpt.ts";
import { asList, parseContainer, startsLikeJson, unwrap } from "./containers.ts";
import { ArgumentError, asMarkdown, type Fields } from "./values.ts";

const MARKER = /^(?:[-*•]|\d{1,3}[.)]|[A-Za-z]\)) +/;
const OPTION_TAGS = /^(?:option|suggest|suggestion|choice|item|li)$/;
const LIST_TAGS = /^(?:options|follow_up|suggestions|choices|items|select|ul|ol)$/;
/** What may stand between options, and just as well inside one. */
const DOUBTFUL = /[,;|，、；\n]| \/ |\\n[A-Z]|<\/(?:option|suggest|choice|item|li)>/;

/** `["A"] ["B"]`, or objects side by side. */
function gluedItems(text: string, path: string): unknown[] | undefined {
  if (!startsLikeJson(text)) return undefined;
  const values: unknown[] = [];
  let [depth, start, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (quoted) {
      if (char === "\\") at++;
      else quoted = char !== '"';
    } else if (char === "[" || char === "{") {
      if (depth++ === 0) start = at;
    } else if (depth === 0) {
      if (!/[\s,]/.test(char)) return undefined;
    } else if (char === '"') {
      quoted = true;
    } else if ((char === "]" || char === "}") && --depth === 0) {
      const value = parseContainer(text.slice(start, at + 1), path);
      if (typeof value === "string") return undefined;
      values.push(value);
    }
  }
  return depth === 0 && values.length > 1 ? values.flat() : undefined;
}

interface Element {
  name: string;
  attributes: string;
  inner: string;
}

/** The elements that `text` consists of, with nothing but space between them. */
function elementsOf(text: string): Element[] | undefined {
  const opening = /[\s,]*<([a-z_]{1,20})(\s[^<>]{0,1000})?>/y;
  const elements: Element[] = [];
  while (opening.lastIndex < text.length) {
    const [, name, attributes = ""] = opening.exec(text) ?? [];
    const end = name ? text.indexOf(`</${name}>`, opening.lastIndex) : -1;
    if (!name || end < 0) return undefined;
    elements.push({ name, attributes, inner: text.slice(opening.lastIndex, end).trim() });
    opening.lastIndex = end + name.length + 3;
  }
  return elements;
}

function fieldsOf({ attributes, inner }: Element): Fields {
  const pairs = [...attributes.matchAll(/\s([\w-]+)=(?:"([^"]*)"|'([^']*)')/g)].map(([, key, a, b]) => [key, a ?? b]);
  const children = elementsOf(inner)?.map((child) => [child.name, child.inner]) ?? [];
  const named: Fields = Object.fromEntries(children);
  const isRecord = "label" in named && Object.keys(named).length === children.length;
  const given: Fields = Object.fromEntries(pairs);
  return { ...given, ...(isRecord ? named : { ["label" in given ? "text" : "label"]: inner }) };
}

function taggedItems(text: string): Fields[] | undefined {
  const outer = elementsOf(text);
  const wrapper = outer?.length === 1 ? outer[0] : undefined;
  const elements = wrapper && LIST_TAGS.test(wrapper.name) ? elementsOf(wrapper.inner) : outer;
  return elements?.length && elements.every(({ name }) => OPTION_TAGS.test(name)) ? elements.map(fieldsOf) : undefined;
}

/** Lines that are all alike. An indented or unmarked line among list items may continue the one before. */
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
