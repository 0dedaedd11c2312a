// The program that a coding agent starts in place of Node. It outlasts the Node that set-up ran on, which a version
// manager may delete. On Linux and macOS it is `launcher.sh`. On Windows a script needs a shell, which would stay in
// between as the hook's parent, so there it is a copy of node.exe.
import { execFile } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { promisify } from "node:util";
import { DIST } from "../../server/build.ts";
import { renameFile } from "../../server/whole-file.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { quietly } from "../core/quietly.ts";
import { editFiles } from "./config-file.ts";

const SCRIPT = "start";
const NODE_PATH = "node-path";
const START_MS = 30_000;

export interface InstalledLauncher {
  program: string;
  changed: boolean;
  undo(): Promise<void>;
}

export interface RunningNode {
  path: string;
  /** Such as 22.19.0. */
  version: string;
}

/** Each coding agent has its own, so that removing one set-up leaves the other whole. */
export const launcherFolder = (configFolder: string): string => resolve(configFolder, "pi-ask-web-launcher");

const scriptText = (): string => readFileSync(join(DIST, "..", "extension", "cli", "launcher.sh"), "utf8");

/** Node's own installer for Windows keeps this path across updates. */
function isInProgramFiles(path: string): boolean {
  const folder = process.env.ProgramFiles;
  return folder !== undefined && path.toLowerCase().startsWith(folder.toLowerCase() + sep);
}

async function writeScript(folder: string): Promise<InstalledLauncher> {
  const program = join(folder, SCRIPT);
  // Homebrew deletes a version's folder at each upgrade, and keeps a link to the current one.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");
  const { changed, undo } = await editFiles([
    { file: join(folder, NODE_PATH), edit: () => `${node}\n` },
    { file: program, edit: scriptText },
  ]);
  chmodSync(program, 0o700);
  return { program, changed: changed.length > 0, undo };
}

function copyNode(folder: string): InstalledLauncher {
  // Windows cannot replace a program that is running, so each version has its own name.
  const copy = join(folder, `node-${process.versions.node}.exe`);
  // A version manager can put a link in Program Files.
  const installed = realpathSync(process.execPath);
  const program = isInProgramFiles(installed) ? installed : copy;
  if (existsSync(program)) return { program, changed: false, undo: async () => {} };
  mkdirSync(folder, { recursive: true });
  copyFileSync(process.execPath, `${copy}.part`);
  renameFile(`${copy}.part`, copy);
  return { program, changed: true, undo: async () => rmSync(copy) };
}

/** The Node that `program` turns out to be when it is started now. Rejects with the reason if it does not start. */
export async function nodeBehind(program: string): Promise<RunningNode> {
  const args = ["-p", "JSON.stringify({ path: process.execPath, version: process.versions.node })"];
  const options = { env: { ...process.env, NODE_OPTIONS: undefined }, timeout: START_MS, windowsHide: true };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.stderr?.trim().split("\n")[0] || `${program} did not start: ${error.code ?? error.signal}`);
  });
  return JSON.parse(stdout);
}

/** Writes the launcher, and checks that it starts. If it throws, it has changed nothing. */
export async function installLauncher(folder: string): Promise<InstalledLauncher> {
  const isNew = !existsSync(folder);
  let installed: InstalledLauncher | undefined;
  async function undo(): Promise<void> {
    if (isNew) quietly(() => removeLauncher(folder));
    else await installed?.undo();
  }
  try {
    installed = process.platform === "win32" ? copyNode(folder) : await writeScript(folder);
    await nodeBehind(installed.program);
    return { ...installed, undo };
  } catch (error) {
    await undo();
    throw new Error(`No launcher could be set up in ${folder}. ${describeError(error)}`);
  }
}

/** Deletes the copies of Node that earlier set-ups made. One that is still running stays until the next set-up. */
export function removeOldCopies(folder: string, program: string): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((other) => other.startsWith("node-") && other.includes(".exe"))) {
    if (name !== basename(program)) quietly(() => rmSync(join(folder, name)));
  }
}

/** Returns whether there was one. */
export function removeLauncher(folder: string): boolean {
  if (!existsSync(folder)) return false;
  rmSync(folder, { recursive: true });
  return true;
}

function readIfThere(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

/** Whether `program`, which a configuration names, is what today's set-up would leave there. */
export function isCurrentLauncher(folder: string, program: string): boolean {
  if (process.platform === "win32") return isInProgramFiles(program) || dirname(program) === folder;
  return program === join(folder, SCRIPT) && readIfThere(program) === scriptText();
}

/** The Node that `program` tries first. That is `program` itself, unless it is our script. */
export function nodeNamedBy(program: string): string {
  const named = basename(program) === SCRIPT ? readIfThere(join(dirname(program), NODE_PATH)) : undefined;
  return named?.replace(/\n$/, "") ?? program;
}
