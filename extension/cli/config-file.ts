// Edits a file that belongs to another program.
import { constants, existsSync, lstatSync } from "node:fs";
import { access, readFile } from "node:fs/promises";
import { writeFile } from "atomically";
import { describeError } from "../../shared/text/excerpt.ts";

const BOM = "\ufeff";

/** A missing file reads as empty. */
async function readText(file: string): Promise<string> {
  if (!existsSync(file)) {
    if (lstatSync(file, { throwIfNoEntry: false })) throw new Error("It is a link to a file that does not exist");
    return "";
  }
  const bytes = await readFile(file);
  const text = bytes.toString("utf8");
  // Any other encoding would be damaged when it is written back.
  if (text.includes("\0") || !bytes.equals(Buffer.from(text))) throw new Error("It is not saved as UTF-8");
  return text;
}

/**
 * Replaces the file's text with what `edit` makes of it, and returns whether that changed anything. `edit` gets no BOM,
 * and throws to refuse the text. The write is atomic, and keeps the file's BOM, mode and owner, and any link to it.
 */
export async function editConfigFile(file: string, edit: (text: string) => string): Promise<boolean> {
  try {
    const before = await readText(file);
    const bom = before.startsWith(BOM) ? BOM : "";
    const after = bom + edit(before.slice(bom.length));
    if (after === before) return false;
    const exists = existsSync(file);
    // The file is replaced by a rename, which would succeed on a read-only file too. So the permission is checked
    // first.
    if (exists) await access(file, constants.W_OK).catch(() => Promise.reject(new Error("It is read-only")));
    await writeFile(file, after, exists ? {} : { mode: 0o600 });
    return true;
  } catch (error) {
    throw new Error(`${file} was not changed. ${describeError(error)}.`);
  }
}
