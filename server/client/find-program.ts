import { delimiter, dirname, isAbsolute, relative } from "node:path";
import which from "which";

/** Finds the first of `names` on the PATH or in `more` folders. It skips relative folders, which a project controls. */
export function findProgram(names: string[], more: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute), ...more];
  const options = { path: folders.join(delimiter), pathExt: ".EXE", nothrow: true, all: true } as const;
  // On Windows, `which` also looks in the working folder.
  const found = names.flatMap((name) => which.sync(name, options) ?? []);
  return found.find((path) => folders.some((folder) => relative(folder, dirname(path)) === ""));
}
