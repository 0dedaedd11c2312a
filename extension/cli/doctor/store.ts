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

function checkWritable(folder: string): Finding | undefined {
  const name = shortPath(folder);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    return { state: "broken", text: `${name} is not a folder, ${CONSEQUENCE}. Move it away.` };
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    const text = `${name} cannot be written, ${CONSEQUENCE}.`;
    if ((error as NodeJS.ErrnoException).code !== "EACCES" || !process.getuid) return { state: "broken", text };
    const isOwn = statSync(folder).uid === process.getuid();
    const run = isOwn ? `chmod u+rwx ${quote(folder)}` : `sudo chown ${process.getuid()} ${quote(folder)}`;
    return { state: "broken", text: `${text} Run:`, run };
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

/** Tests no write by making one. `privateFolder` is the folder `ask-web`, which the first ask makes. */
export function checkStore(privateFolder: string): Finding[] {
  const nearest = nearestExisting(privateFolder);
  const fault = checkWritable(nearest) ?? checkRoom(nearest);
  if (fault) return [fault];
  const inner = (nearest === privateFolder ? readdirSync(privateFolder, { withFileTypes: true }) : [])
    .map((entry) => ({ entry, path: join(privateFolder, entry.name) }))
    .filter(({ entry, path }) => entry.isDirectory() || path === asksFolder(privateFolder))
    .flatMap(({ path }) => checkWritable(path) ?? []);
  return inner.length > 0 ? inner : checkAsks(privateFolder);
}
