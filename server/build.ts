// Which build of the package this is, so that a newer server can take over from an older one.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Build, type ServerRecord, shortHash } from "./record.ts";

/** This code runs from `server/` in Pi, and from `dist/server/` in the built programs. */
const ROOT = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? ".." : "../..", import.meta.url));
export const DIST = join(ROOT, "dist");

export const serverMain = (root: string): string => join(root, "dist", "server", "main.js");

/** The build that is on disk now. */
export function readBuild(root: string = ROOT): Build {
  try {
    // index.html names each asset by a hash of its contents, so it changes whenever an asset does.
    const id = shortHash(readFileSync(join(root, "dist", "page", "index.html")), readFileSync(serverMain(root)));
    const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    return { root, id, version, time: statSync(serverMain(root)).mtimeMs };
  } catch {
    throw new Error('the page is not built; run "npm install" in pi-ask-web');
  }
}

export function isNewer(build: Build, than: Build): boolean {
  const order = build.version.localeCompare(than.version, "en", { numeric: true }) || build.time - than.time;
  return build.id !== than.id && order > 0;
}

/** The last server's build, if its links still work and it is newer and on disk. An older build would reload tabs. */
export function buildToStart(own: Build, record: ServerRecord | undefined): Build {
  try {
    const last =
      record && Object.keys(record.tokens).length > 0 && isNewer(record.build, own) ? record.build : undefined;
    return last && readBuild(last.root).id === last.id ? last : own;
  } catch {
    return own;
  }
}
