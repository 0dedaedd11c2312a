import { accessSync, constants, existsSync, lstatSync, readdirSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { asksFolder, createFileStore } from "../../../server/store/files.ts";
import { LaterVersionError } from "../../../server/store/json.ts";
import { count, type Finding, shortPath } from "./report.mjs";
import { quote } from "./shell.mjs";

/** Room for one ask with a few images. */
const NEEDED_BYTES = 10_000_000;
const CONSEQUENCE = "so what you write is not saved";

/** The path itself, or else the folder in which it would be made. */
function nearestExisting(path: string): string {
  try {
    lstatSync(path);
    return path;
  } catch {
    return dirname(path) === path ? path : nearestExisting(dirname(path));
  }
}

/** The command that gives the user a folder of the store. Any folder above the store may rightly be someone else's. */
function commandToUnlock(folder: string, privateFolder: string): string | undefined {
  const user = process.getuid?.();
  if (user === undefined || !folder.startsWith(privateFolder)) return undefined;
  return statSync(folder).uid === user ? `chmod u+rwx ${quote(folder)}` : `sudo chown -R ${user} ${quote(folder)}`;
}

function checkWritable(folder: string, privateFolder: string): Finding | undefined {
  const name = shortPath(folder);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    return { state: "broken", text: `${name} is not a folder, ${CONSEQUENCE}. Move it away.` };
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    const isLocked = (error as NodeJS.ErrnoException).code === "EACCES";
    const run = isLocked ? commandToUnlock(folder, privateFolder) : undefined;
    const advice = run ? "Run:" : "Change that, or set PI_CODING_AGENT_DIR to another folder.";
    return { state: "broken", text: `${name} cannot be written, ${CONSEQUENCE}. ${advice}`, run };
  }
}

function checkRoom(folder: string): Finding | undefined {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some network drives give no size.
  if (blocks === 0 || bavail * bsize >= NEEDED_BYTES) return undefined;
  return { state: "broken", text: `The disk of ${shortPath(folder)} is full, ${CONSEQUENCE}. Free some space.` };
}

function checkAsks(privateFolder: string): Finding[] {
  const store = createFileStore(privateFolder);
  const asks = { open: 0, ended: 0, later: 0, damaged: 0 };
  for (const id of store.list()) {
    try {
      const ask = store.read(id);
      if (ask) asks[ask.state.ended ? "ended" : "open"]++;
    } catch (error) {
      asks[error instanceof LaterVersionError ? "later" : "damaged"]++;
    }
  }
  const { open, ended, later, damaged } = asks;
  const held = count(open + ended, "ask") + (open > 0 ? `, ${open} open` : "");
  const findings: Finding[] = [{ state: "ok", text: `${shortPath(privateFolder)} has ${held}` }];
  if (later > 0)
    findings.push({
      state: "note",
      text: `Only a later pi-ask-web can open ${count(later, "other ask")}. Update this one.`,
    });
  if (damaged > 0) findings.push({ state: "note", text: `${count(damaged, "damaged ask")} cannot be opened.` });
  return findings;
}

/** The folders that the store has made so far, and whatever has the name of the folder for asks. */
function foldersIn(privateFolder: string): string[] {
  return readdirSync(privateFolder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(privateFolder, entry.name);
    return entry.isDirectory() || path === asksFolder(privateFolder) ? path : [];
  });
}

/** It goes by permissions, and tries no write. `privateFolder` is the folder `ask-web`, which the first ask makes. */
export function checkStore(privateFolder: string): Finding[] {
  const nearest = nearestExisting(privateFolder);
  const fault = checkWritable(nearest, privateFolder) ?? checkRoom(nearest);
  if (fault) return [fault];
  const folders = nearest === privateFolder ? foldersIn(privateFolder) : [];
  const faults = folders.flatMap((folder) => checkWritable(folder, privateFolder) ?? []);
  return faults.length > 0 ? faults : checkAsks(privateFolder);
}
