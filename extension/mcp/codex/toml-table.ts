// Changes one table or one top-level key of a TOML file, and leaves every other byte as it is.
import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError, type TomlTable } from "smol-toml";

/** A table inside a table, such as `[mcp_servers.name]`. */
export type TablePath = [parent: string, name: string];

interface Statement {
  /** Whole lines, with their ends. */
  text: string;
  /** `key` is absent for a header, a comment and a blank line. */
  key?: string;
  isHeader: boolean;
  /** Whether it stands before the first header, in the table itself, in a table inside it, or in another. */
  place: "top" | "table" | "inner" | "other";
}

const read = (text: string): TomlTable => parse(text, { integersAsBigInt: "asNeeded" });

const newlineOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

function readIfValid(text: string): TomlTable | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

function readWhole(text: string): TomlTable {
  try {
    return read(text);
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    throw new Error(`It is not valid TOML${error instanceof TomlError ? ` at line ${error.line}` : ""}`);
  }
}

const tableIn = (all: TomlTable | undefined, [parent, name]: TablePath): TomlTable | undefined =>
  (all?.[parent] as Record<string, TomlTable> | undefined)?.[name];

/** A statement is the fewest lines that are valid alone, so a header inside a long string is not taken for one. */
function statementsOf(text: string, path?: TablePath): Statement[] {
  const statements: Statement[] = [];
  let lines = "";
  let place: Statement["place"] = "top";
  for (const line of text.split(/(?<=\n)/)) {
    lines += line;
    const value = readIfValid(lines);
    if (!value) continue;
    const isHeader = lines.trimStart().startsWith("[");
    const inside = isHeader && path && tableIn(value, path);
    if (isHeader) place = inside ? (Object.keys(inside).length > 0 ? "inner" : "table") : "other";
    statements.push({ text: lines, key: isHeader ? undefined : Object.keys(value)[0], isHeader, place });
    lines = "";
  }
  return statements;
}

/** A statement's last comment, with the blanks before it. It starts at the first `#` that follows a whole value. */
function commentIn(statement: string): string {
  const start = [...statement.matchAll(/[ \t]*#/g)].find(({ index }) => readIfValid(statement.slice(0, index)));
  return start ? statement.slice(start.index).trimEnd() : "";
}

/** All values but the table's. */
function rest(all: TomlTable | undefined, [parent, name]: TablePath): unknown[] {
  const { [parent]: siblings, ...others } = all ?? {};
  return [others, Object.entries(siblings ?? {}).filter(([key]) => key !== name)];
}

/** Runs `change` on the statements, and refuses the result unless it changed the table alone, and as `isRight` says. */
function edit(
  text: string,
  path: TablePath,
  change: (statements: Statement[], newline: string) => string[],
  isRight: (table: TomlTable | undefined) => boolean,
): string {
  const before = readWhole(text);
  if (isRight(tableIn(before, path))) return text;
  const newline = newlineOf(text);
  const unended = text !== "" && !text.endsWith("\n");
  const changed = change(statementsOf(unended ? text + newline : text, path), newline).join("");
  const after = readIfValid(changed);
  if (!after || !isRight(tableIn(after, path)) || !isDeepStrictEqual(rest(after, path), rest(before, path)))
    throw new Error(`It has ${path[0]} on one line or in dotted keys. Write each entry as [${path[0]}.NAME] first`);
  return unended ? changed.replace(/\r?\n$/, "") : changed;
}

/** The table's values, if the text has it. */
export const readTable = (text: string, path: TablePath): TomlTable | undefined => tableIn(readWhole(text), path);

export const linesOf = (values: TomlTable): string[] => stringify(values).trimEnd().split("\n");

/** Sets these values, deletes the keys in `unwanted`, and adds the table at the end if need be. Its other keys stay. */
export function setInTable(text: string, path: TablePath, values: TomlTable, unwanted: string[]): string {
  const current = readTable(text, path);
  const has = (table: TomlTable | undefined, key: string): boolean => isDeepStrictEqual(table?.[key], values[key]);
  const keys = [...Object.keys(values), ...unwanted];

  function change(statements: Statement[], newline: string): string[] {
    const line = (key: string, old = ""): string =>
      linesOf({ [key]: values[key] ?? "" }).join(newline) + commentIn(old) + newline;
    const texts = statements.map(({ text: old, key, place }) => {
      if (place !== "table" || !key || !keys.includes(key) || has(current, key)) return old;
      return unwanted.includes(key) ? "" : line(key, old);
    });
    const added = Object.keys(values)
      .filter((key) => current?.[key] === undefined)
      .map((key) => line(key));
    const last = statements.findLastIndex(({ key, isHeader, place }) => place === "table" && (key || isHeader));
    if (last >= 0) return texts.toSpliced(last + 1, 0, ...added);
    return [...texts, text ? newline : "", `[${path.join(".")}]${newline}`, ...added];
  }
  return edit(text, path, change, (table) => keys.every((key) => has(table, key)));
}

/** Removes the table with the blank line before it, and the tables inside it. Comments on their own lines stay. */
export function removeTable(text: string, path: TablePath): string {
  const goes = (statement?: Statement): boolean =>
    (statement?.place === "table" || statement?.place === "inner") &&
    (statement.isHeader || statement.key !== undefined);
  const change = (statements: Statement[]): string[] =>
    statements
      .filter((statement, at) => !goes(statement) && (statement.text.trim() || !goes(statements[at + 1])))
      .map((statement) => statement.text);
  return edit(text, path, change, (table) => table === undefined);
}

const textOf = (statements: Statement[]): string => statements.map((statement) => statement.text).join("");

/** Adds a top-level key with a comment that marks it, unless the text has that key. The text must have a table. */
export function addMarkedKey(text: string, key: string, value: number, mark: string): string {
  if (key in readWhole(text)) return text;
  const statements = statementsOf(text);
  // Editors look for a `#:schema` comment at the very start.
  const at =
    statements.findLastIndex((other) => other.place === "top" && (other.key || other.text.startsWith("#:"))) + 1;
  const line = `${key} = ${value} # ${mark}${newlineOf(text)}`;
  return textOf(statements.slice(0, at)) + line + textOf(statements.slice(at));
}

/** Removes that key, if it still has the mark. */
export function removeMarkedKey(text: string, key: string, mark: string): string {
  if (!(key in readWhole(text))) return text;
  const isMarked = (statement: Statement): boolean =>
    statement.place === "top" && statement.key === key && commentIn(statement.text).includes(mark);
  return textOf(statementsOf(text).filter((statement) => !isMarked(statement)));
}
