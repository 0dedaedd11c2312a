// Whether the package in `root` is installed and built. The npm scripts decide by the same rules whether to build.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { shortPath } from "./report.mjs";
import { npmCommand } from "./shell.mjs";

const SOURCES = [
  "web",
  "server",
  "shared",
  "extension/api.ts",
  "extension/cli.ts",
  "extension/cli",
  "extension/claude",
  "extension/core",
  "extension/mcp",
  "vite.config.ts",
  "package-lock.json",
];
const OUTPUTS = ["dist/page/index.html", "dist/server/main.js", "dist/server/cli.js", "dist/types/extension/api.d.ts"];

/**
 * @param {string} path
 * @returns {number} When anything in it last changed, or 0 if it is not there. Tests and tools' caches do not count.
 */
function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  const names = readdirSync(path).filter((name) => name !== "node_modules" && !name.endsWith(".test.ts"));
  return Math.max(0, ...names.map((name) => changedAt(join(path, name))));
}

/**
 * An unpacked tarball comes built, and without the page's source.
 * @param {string} root
 * @returns {boolean}
 */
export function isClone(root) {
  return existsSync(join(root, "web"));
}

/**
 * Whether a clone's build is newer than all of its sources.
 * @param {string} root
 * @returns {boolean}
 */
export function isBuilt(root) {
  /** @type {(paths: string[]) => number[]} */
  const times = (paths) => paths.map((path) => changedAt(join(root, path)));
  return Math.min(...times(OUTPUTS)) > Math.max(...times(SOURCES));
}

/**
 * Whether the packages in `folder` were installed after its lockfile last changed.
 * @param {string} folder
 * @returns {boolean}
 */
export function hasFreshPackages(folder) {
  const installedAt = changedAt(join(folder, "node_modules", ".package-lock.json"));
  // Allows a second of difference, since npm writes the two files in either order.
  return installedAt + 1000 >= changedAt(join(folder, "package-lock.json"));
}

/**
 * @param {string} root
 * @returns {{ version: string, engines: { node: string }, dependencies: Record<string, string> }}
 */
export function readManifest(root) {
  return JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
}

/**
 * Whether Node can find every library that the package needs when it runs.
 * @param {string} root
 * @returns {boolean}
 */
export function hasLibraries(root) {
  const { resolve } = createRequire(join(root, "package.json"));
  return Object.keys(readManifest(root).dependencies).every((name) =>
    resolve.paths(name)?.some((folder) => existsSync(join(folder, name))),
  );
}

/**
 * @param {string} root
 * @returns {string}
 */
function buildCommand(root) {
  const build = npmCommand(root, "run build");
  // Two lines, since Windows PowerShell has no `&&`. The first does not build if npm is set to `ignore-scripts`.
  if (!hasLibraries(root) || !hasFreshPackages(root)) return `${npmCommand(root, "ci")}\n${build}`;
  // Pi installs a git URL without the packages that build it, and `prepare` borrows those.
  return existsSync(join(root, "node_modules", "vite")) ? build : npmCommand(root, "run prepare");
}

/**
 * @param {string} root
 * @returns {string | undefined}
 */
function faultOf(root) {
  if (!OUTPUTS.every((path) => existsSync(join(root, path)))) return "is not built";
  if (!hasLibraries(root)) return "lacks packages that it needs";
  return isClone(root) && !isBuilt(root) ? "has sources that are newer than its build" : undefined;
}

/**
 * @param {string} root
 * @returns {import("./report.mjs").Finding}
 */
export function checkBuild(root) {
  const install = `${readManifest(root).version} in ${shortPath(root)}`;
  const fault = faultOf(root);
  if (!fault) return { state: "ok", text: install };
  if (isClone(root)) return { state: "broken", text: `${install} ${fault}. Run:`, run: buildCommand(root) };
  return { state: "broken", text: `${install} ${fault}. Install it again, from its tarball or its git URL.` };
}
