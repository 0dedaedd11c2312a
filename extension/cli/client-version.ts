// Finds a coding agent's own program, and asks it for its version.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { findProgram } from "../../server/client/find-program.ts";
import { isOlder, versionOf } from "./program-version.ts";
import type { Client } from "./registration.ts";

export interface FoundClient {
  path: string;
  /** Such as 2.1.358. Undefined if the program did not say. */
  version?: string;
  /** Whether that is below the client's `minimum`. */
  isTooOld: boolean;
}

/** On Windows, npm puts a script on the PATH, which only a shell can run. Its package is in the same folder. */
function npmManifest({ npmPackage }: Client): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, "node_modules", npmPackage, "package.json")).find(existsSync);
}

const versionIn = async (manifest: string): Promise<string> => JSON.parse(await readFile(manifest, "utf8")).version;

/** Undefined if the client is not installed, or only inside an editor or a desktop app. */
export async function findClient(client: Client): Promise<FoundClient | undefined> {
  const program = findProgram([client.program], client.folders?.());
  const path = program ?? npmManifest(client);
  if (!path) return undefined;
  const version = await (program ? versionOf(program) : versionIn(path)).catch(() => undefined);
  return { path, version, isTooOld: Boolean(version && client.minimum && isOlder(version, client.minimum)) };
}
