// Adds and deletes entries in valid JSON, and leaves every other byte alone. `modify` from jsonc-parser formats the
// lines around its edit anew.
//
// A list or object that we create has a line break after its opening bracket. When we add an entry to the user's own
// empty list or object, we add no line break. A later deletion uses that difference to remove ours and keep the user's.
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

const endOf = ({ offset, length }: Node): number => offset + length;
const eolOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** Appends `value` to the container, under `key` if that is an object. */
function appended(text: string, container: Node, value: unknown, key?: string): string {
  const eol = eolOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const last = container.children?.at(-1);
  const { offset } = last ?? container;
  const lineStart = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  const margin = /^[ \t]*/.exec(lineStart)?.[0] ?? "";
  const entry = (indent: string): string =>
    (key ? `${JSON.stringify(key)}: ` : "") + JSON.stringify(value, null, step).replaceAll("\n", eol + indent);
  const insert = (at: number, added: string): string => text.slice(0, at) + added + text.slice(at);
  if (last) return insert(endOf(last), `,${lineStart === margin ? eol + margin : " "}${entry(margin)}`);
  return insert(offset + 1, container.parent ? entry(margin) : eol + step + entry(step) + eol);
}

/** Puts `item` into the container at `path`, and adds whatever is missing of that path. `name` is its key in an object. */
function withValue(text: string, path: string[], item: unknown, name?: string): string {
  let value = item;
  let key = name;
  for (let depth = path.length; depth >= 0; depth--) {
    const container = nodeAt(text, path.slice(0, depth));
    if (container) return appended(text, container, value, key);
    value = key ? { [key]: value } : [value];
    key = path[depth - 1];
  }
  throw new Error("It holds no JSON");
}

/** Appends `item` to the list at `path`. */
export const withEntry = (text: string, path: string[], item: unknown): string => withValue(text, path, item);

/** Adds the property at `path`, which must not be there yet. */
export const withProperty = (text: string, path: string[], value: unknown): string =>
  withValue(text, path.slice(0, -1), value, path.at(-1));

/** Deletes the value at `path`, with its key and comma, and whatever was added only to hold it. */
export function withoutEntry(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const container = node?.parent;
  if (!node || !container?.children) return text;
  const cut = (from: number, to: number): string => text.slice(0, from) + text.slice(to);
  const at = container.children.indexOf(node);
  const before = container.children[at - 1];
  const after = container.children[at + 1];
  if (before) return cut(endOf(before), endOf(node));
  if (after) return cut(node.offset, after.offset);
  if (node.offset === container.offset + 1) return cut(node.offset, endOf(node));
  if (container.parent) return withoutEntry(text, path.slice(0, -1));
  const eol = eolOf(text);
  return cut(container.offset + 1, endOf(node) + (text.startsWith(eol, endOf(node)) ? eol.length : 0));
}
