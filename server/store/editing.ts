// The folders that hold a text while the user's own editor has it. There is one for each ask. It is not inside the ask's
// folder, since an ask can be cleared while the editor is open, or may never be stored.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ownerOf } from "./owner.ts";

export function editingFolder(privateFolder: string, ask = ""): string {
  return join(privateFolder, "editing", ask);
}

/** Deletes what a killed agent left for an ask that is no longer among `stored`. Never rejects. */
export async function sweepEditing(privateFolder: string, stored: () => string[]): Promise<void> {
  const ids = await readdir(editingFolder(privateFolder)).catch(() => []);
  async function sweepOne(id: string): Promise<void> {
    const folder = editingFolder(privateFolder, id);
    if (!ownerOf(folder) && !stored().includes(id)) await rm(folder, { recursive: true, force: true });
  }
  await Promise.allSettled(ids.map(sweepOne));
}
