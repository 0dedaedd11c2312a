import type { DiffFile } from "../../shared/review/diff.ts";

export interface Folder {
  name: string;
  entries: (Folder | DiffFile)[];
}

/** A folder that holds only another folder becomes one row with it, such as `src/net`. */
function joined({ name, entries }: Folder): Folder {
  const inner = entries.map((entry) => ("entries" in entry ? joined(entry) : entry));
  const [only] = inner;
  return inner.length === 1 && only && "entries" in only
    ? { name: `${name}/${only.name}`, entries: only.entries }
    : { name, entries: inner };
}

/** The files in their folders, each folder where the diff first names it. */
export function inFolders(files: DiffFile[]): Folder["entries"] {
  const root: Folder = { name: "", entries: [] };
  const folders = new Map<string, Folder>();
  for (const file of files) {
    let parent = root;
    let path = "";
    for (const name of file.path.split("/").slice(0, -1).filter(Boolean)) {
      path += `${name}/`;
      const folder = folders.get(path) ?? { name, entries: [] };
      if (!folders.has(path)) parent.entries.push(folder);
      folders.set(path, folder);
      parent = folder;
    }
    parent.entries.push(file);
  }
  return root.entries.map((entry) => ("entries" in entry ? joined(entry) : entry));
}

export type TreeRow = { depth: number } & ({ file: DiffFile } | { folder: string; name: string });

/** The tree from top to bottom, without what is inside the `closed` folders. A folder is known by its path. */
export function treeRows(entries: Folder["entries"], closed: Set<string>, parent = "", depth = 0): TreeRow[] {
  return entries.flatMap((entry): TreeRow[] => {
    if (!("entries" in entry)) return [{ depth, file: entry }];
    const folder = `${parent}${entry.name}/`;
    const inside = closed.has(folder) ? [] : treeRows(entry.entries, closed, folder, depth + 1);
    return [{ depth, folder, name: entry.name }, ...inside];
  });
}
