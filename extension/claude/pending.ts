// Lists the asks for which a late answer may come, as an empty file each, named ASK.SESSION. With it, the hook that runs
// at every prompt and the mod can tell that there is nothing to do without loading the store.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const listIn = (folder: string): string => join(folder, "ask-web", "claude-pending");
const namesIn = (folder: string): string[] => (existsSync(listIn(folder)) ? readdirSync(listIn(folder)) : []);
const askOf = (name: string): string => name.slice(0, name.indexOf("."));
const suffixOf = (session: string): string => `.${encodeURIComponent(session)}`;

export function addPending(folder: string, session: string, ask: string): void {
  mkdirSync(listIn(folder), { recursive: true, mode: 0o700 });
  writeFileSync(join(listIn(folder), ask + suffixOf(session)), "", { mode: 0o600 });
}

/** The ids of the session's asks, oldest first. */
export function pendingAsks(folder: string, session: string): string[] {
  const names = namesIn(folder).filter((name) => name.endsWith(suffixOf(session)));
  return names.sort().map(askOf);
}

/** Removes each ask, of any session, for which `isOver` holds. */
export function removePending(folder: string, isOver: (ask: string) => boolean): void {
  for (const name of namesIn(folder)) if (isOver(askOf(name))) rmSync(join(listIn(folder), name), { force: true });
}

const idleFile = (folder: string, session: string): string =>
  join(folder, "ask-web", "claude-idle", encodeURIComponent(session));

/** Tells the mod that the tab lists the session as idle, so that an ask may yet come onto the list. */
export function markIdle(folder: string, session: string, since: number): void {
  mkdirSync(join(idleFile(folder, session), ".."), { recursive: true, mode: 0o700 });
  writeFileSync(idleFile(folder, session), String(since), { mode: 0o600 });
}

/** It leaves the mark of a later turn. */
export function unmarkIdle(folder: string, session: string, since: number): void {
  const file = idleFile(folder, session);
  if (existsSync(file) && readFileSync(file, "utf8") === String(since)) rmSync(file, { force: true });
}
