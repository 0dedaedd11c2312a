// The store's JSON files. Each says which version of the format it has.
import type { Static, TSchema } from "typebox";
import { Value } from "typebox/value";
import { readWholeFile, replaceFile } from "../whole-file.ts";
import { VERSION } from "./format.ts";

export class LaterVersionError extends Error {}

/** `upgrade` turns the contents of version 1 into today's, where they differ. */
export function readJson<Schema extends TSchema>(
  path: string,
  schema: Schema,
  upgrade = (old: unknown): unknown => old,
): Static<Schema> {
  const text = readWholeFile(path);
  let value: { version?: unknown } | undefined;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's message would quote the user's text.
  }
  const { version, ...stored } = value ?? {};
  if (Number(version) > VERSION) throw new LaterVersionError(`${path} is from a later version of pi-ask-web`);
  const content = version === 1 ? upgrade(stored) : stored;
  if ((version !== 1 && version !== VERSION) || !Value.Check(schema, content)) throw new Error(`${path} is damaged`);
  return content;
}

export function writeJson(path: string, content: object): void {
  replaceFile(path, JSON.stringify({ version: VERSION, ...content }));
}
