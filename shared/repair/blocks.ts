// Shapes that markdown has a block for: code, tables and images.
import { oneLine } from "../text/excerpt.ts";
import { asId, asLine, asVerbatim, type Fields, isFields, plainName, take } from "./values.ts";

/** Keys whose text is code, with its language. */
const CODE_KEYS = new Map<string, string>([
  ...["code", "codeblock", "snippet", "ascii"].map((key) => [key, ""] as const),
  ...["diff", "html", "svg", "mermaid", "sql", "json", "yaml", "css"].map((key) => [key, key] as const),
  ["patch", "diff"],
  ["command", "sh"],
]);

const IMAGE_KEYS = new Set(["image", "img", "screenshot"]);
const IMAGE_FILE = /\.(?:png|jpe?g|gif|webp|svg)$/i;

function fence(code: string, language: string): string {
  if (language === "md" || language === "markdown" || (code.startsWith("```") && code.endsWith("\n```"))) return code;
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = "`".repeat(longest + 1);
  return `${marks}${language}\n${code}\n${marks}`;
}

function asLanguage(value: unknown): string {
  const name = asId(value).toLowerCase();
  return /^[\w+#.-]{1,30}$/.test(name) ? name : "";
}

function imageOf(path: string, alt: string): string {
  const target = /[\s()<>]/.test(path) ? `<${path.replace(/[<>]/g, "\\$&")}>` : path;
  return `![${alt.replace(/[[\]\\]/g, "\\$&")}](${target})`;
}

/** Text or its lines as a block, if its key says that it is code or an image. */
export function blockUnder(key: string, value: unknown): string {
  const name = plainName(key);
  if (IMAGE_KEYS.has(name)) return IMAGE_FILE.test(asId(value)) ? imageOf(asId(value), "") : "";
  const language = CODE_KEYS.get(name);
  const code = language === undefined ? "" : asVerbatim(value);
  return code && fence(code, language ?? "");
}

function takeCode(rest: Fields, key: string): string {
  const name = plainName(key);
  const declared = CODE_KEYS.get(plainName(rest.type)) ?? CODE_KEYS.get(name);
  const hasLanguage = asLanguage(rest.lang) || asLanguage(rest.language);
  const isCode = hasLanguage || declared !== undefined;
  // Elsewhere, `source` is as likely to say where something came from.
  const keys = isCode ? ["source", "code", "content", "text"] : name === "content" ? ["source"] : [];
  const code = take(rest, keys, asVerbatim);
  return code && fence(code, take(rest, ["lang", "language"], asLanguage) || declared || "");
}

function takeImage(rest: Fields, key: string): string {
  const isImage = rest.type === "image" || IMAGE_KEYS.has(plainName(key));
  const asPath = (value: unknown): string => (isImage || IMAGE_FILE.test(asId(value)) ? asId(value) : "");
  const path = take(rest, isImage ? ["src", "path", "url"] : ["src"], asPath);
  return path && imageOf(path, take(rest, ["alt"], asLine));
}

function isRow(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every((cell) => typeof cell !== "object" || cell === null);
}

function tableOf(headers: unknown[], rows: unknown[][]): string {
  const cell = (value: unknown): string =>
    typeof value === "string" ? asVerbatim(value).replaceAll("|", "\\|").replaceAll("\n", "<br>") : asId(value);
  const line = (cells: unknown[]): string => `| ${cells.map(cell).join(" | ")} |`;
  // The header is as wide as the widest row, so that every cell has a column.
  const width = rows.reduce((most, row) => Math.max(most, row.length), headers.length);
  if (width === 0) return "";
  const head = Array.from({ length: width }, (_, column) => headers[column]);
  return [line(head), `|${"---|".repeat(width)}`, ...rows.map(line)].join("\n");
}

/** A table if `value` is a list of flat records with the same keys. It leaves out the columns that `hides` names. */
export function recordsTable(value: unknown, key: string, hides: (key: string, value: unknown) => boolean): string {
  const records = Array.isArray(value) && value.every(isFields) ? value : [];
  const [first, second] = records;
  // Images and pieces of code have the same keys too, but each is a block of its own.
  if (!first || !second || takeBlock({ ...first }, key)) return "";
  const keys = Object.keys(first);
  const fits = (record: Fields): boolean => {
    const cells = Object.values(record);
    return cells.length === keys.length && isRow(cells) && keys.every((name) => Object.hasOwn(record, name));
  };
  if (!records.every(fits)) return "";
  const shown = keys.filter((name) => !records.every((record) => hides(name, record[name])));
  const rows = records.map((record) => shown.map((name) => record[name]));
  return shown.length < 2 ? "" : tableOf(shown.map(oneLine), rows);
}

function takeTable(rest: Fields): string {
  const { rows } = rest;
  if (!Array.isArray(rows) || !rows.every(isRow)) return "";
  const key = ["headers", "columns", "header"].find((name) => isRow(rest[name]));
  const headers = key ? rest[key] : [];
  if (key) delete rest[key];
  delete rest.rows;
  return tableOf(isRow(headers) ? headers : [], rows);
}

/** The block that an object under `key` describes, if any. Removes from `rest` the fields that went into it. */
export function takeBlock(rest: Fields, key: string): string {
  return takeTable(rest) || takeImage(rest, key) || takeCode(rest, key);
}
