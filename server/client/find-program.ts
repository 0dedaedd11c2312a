import { delimiter, dirname, isAbsolute, relative } from "node:path";

/** The first of `names` on the PATH or in `more` folders. Never one that the project's folder could have chosen. */
export function findProgram(names: string[], more: string[] = []): string | undefined {
  // Most sessions never get here. Not an import, for the reason in `dial.ts`.
  const which = require("which") as typeof import("which");
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute), ...more];
  const options = { path: folders.join(delimiter), pathExt: ".EXE", nothrow: true, all: true } as const;
  // On Windows, `which` also looks in the working folder.
  const found = names.flatMap((name) => which.sync(name, options) ?? []);
  return found.find((path) => folders.some((folder) => relative(folder, dirname(path)) === ""));
}
