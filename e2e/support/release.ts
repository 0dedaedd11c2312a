// Puts what an earlier release recorded into a test's scratch world.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { COMMAND } from "./agents.ts";
import type { Host } from "./host.ts";
import { storeFolder } from "./store.ts";

export const recorded = (...path: string[]) => join(ROOT, "e2e", "release", ...path);

/** Copies a file, with each recorded path replaced by the real one. JSON and TOML quote a path in the same way. */
function copyWithPaths(from: string, to: string, paths: Record<string, string>, edit = (text: string) => text) {
  let text = readFileSync(from, "utf8");
  for (const [placeholder, path] of Object.entries(paths))
    text = text.replaceAll(`"${placeholder}"`, () => JSON.stringify(path));
  mkdirSync(dirname(to), { recursive: true });
  writeFileSync(to, edit(text));
}

/** Restores a session of 0.3 with its store and its project's files. Returns the launch that resumes it. */
export function restoreSession(host: Host, name: string) {
  const session = join(host.folder, "session.jsonl");
  const paths = { "/my-project": host.cwd, "/session.jsonl": session };
  const project = recorded("0.3", name, "project");
  for (const file of existsSync(project) ? readdirSync(project) : []) {
    cpSync(join(project, file), join(host.cwd, file));
    paths[`/my-project/${file}`] = join(host.cwd, file);
  }
  copyWithPaths(recorded("0.3", name, "session.jsonl"), session, paths);

  // An ended ask expires after a week, so the recording is moved to a minute ago.
  const asks = recorded("0.3", name, "asks");
  const startedAt = Date.parse(JSON.parse(readFileSync(session, "utf8").split("\n")[0]).timestamp);
  const shift = Date.now() - 60_000 - startedAt;
  const moved = (text: string) => text.replace(/(?<="(?:askedAt|at)":)\d{13}/g, (time) => String(Number(time) + shift));
  for (const file of readdirSync(asks, { recursive: true, encoding: "utf8" })) {
    const target = join(storeFolder(host), file);
    if (file.endsWith(".json")) copyWithPaths(join(asks, file), target, paths, moved);
    else if (!file.endsWith(".gitkeep")) mkdirSync(target, { recursive: true });
  }
  return { args: ["--session", session] };
}

/** Writes a configuration that the set-up of 0.3 wrote. `edit` adds what else the test needs in it. */
export function restoreConfig(name: string, to: string, edit?: (text: string) => string) {
  const paths = { "/bin/node": process.execPath, "/pi-ask-web/dist/server/cli.js": COMMAND };
  copyWithPaths(recorded("0.3", name), to, paths, edit);
}
