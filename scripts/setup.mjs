// Installs and builds what is missing. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { checkBuild, hasFreshPackages, isBuilt, isClone } from "../extension/cli/doctor/build.mjs";
import { runDoctor } from "../extension/cli/doctor/doctor.mjs";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** How the names of the built programs' shared files end. */
export const CHUNK_ENDING = `-${JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version}.js`;
export const CURRENT_PI = join(ROOT, "e2e", "current-pi");

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
/** The current Pi crashes on anything older. */
export const RUNS_CURRENT_PI = major > 22 || (major === 22 && minor >= 19);

/**
 * Runs a program, and throws if it fails. Its output goes to stderr, since `npm pack` and the demo own stdout.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {void}
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  if (status !== 0)
    throw new Error(`${[program, ...args].join(" ")} failed: ${error?.message ?? `exit code ${status}`}`);
}

/**
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {void}
 */
function npm(args, cwd = ROOT) {
  // Set by `npm pack --dry-run`, which still has to build.
  const options = { cwd, env: { ...process.env, npm_config_dry_run: "false" } };
  const all = [...args, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const cli = process.env.npm_execpath;
  if (cli?.endsWith("npm-cli.js")) run(process.execPath, [cli, ...all], options);
  else run("npm", all, { ...options, shell: process.platform === "win32" });
}

/**
 * @param {string} folder
 * @param {string} needed A package that a complete install has.
 * @param {string[]} flags
 * @returns {void}
 */
function install(folder, needed, flags) {
  if (hasFreshPackages(folder) && existsSync(join(folder, "node_modules", needed))) return;
  console.error(`Installing packages in ${folder}`);
  npm(["ci", ...flags], folder);
}

/**
 * Another version's chunks stay. An MCP server or a hook that started before the update may have yet to load them.
 * @returns {void}
 */
function removeOwnChunks() {
  const folder = join(ROOT, "dist", "server");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((name) => name.endsWith(CHUNK_ENDING))) rmSync(join(folder, name));
}

/** @returns {void} */
export function build() {
  removeOwnChunks();
  run(process.execPath, [join("node_modules", "vite", "bin", "vite.js"), "build", "--app", "--logLevel", "warn"]);
  // npm makes the command executable when it links it, but each build writes a new file.
  chmodSync(join(ROOT, "dist", "server", "cli.js"), 0o755);
  run(process.execPath, [join("node_modules", "typescript", "bin", "tsc"), "-p", "tsconfig.types.json"]);
}

/**
 * Makes a checkout ready for the demo, the tests or the benchmark.
 * @returns {void}
 */
export function setUp() {
  install(ROOT, "vite", ["--include=dev"]);
  if (RUNS_CURRENT_PI) install(CURRENT_PI, "@earendil-works/pi-coding-agent", ["--legacy-peer-deps"]);
  if (!isBuilt(ROOT)) build();
}

/**
 * Runs the built `pi-ask-web`.
 * @param {string[]} args
 * @returns {number} The exit code.
 */
function runCommand(args) {
  const script = join(ROOT, "dist", "server", "cli.js");
  return spawnSync(process.execPath, [script, ...args], { stdio: "inherit" }).status ?? 1;
}

/**
 * Runs `pi-ask-web setup` from a checkout, which may be fresh.
 * @param {string[]} args
 * @returns {number} The exit code.
 */
export function setUpAgent(args) {
  if (isClone(ROOT) && !(isBuilt(ROOT) && existsSync(join(ROOT, "node_modules")))) {
    install(ROOT, "vite", ["--include=dev"]);
    build();
  }
  // npm keeps a flag for itself unless `--` comes first.
  const kept = process.env.npm_config_remove ? ["--remove"] : [];
  return runCommand(["setup", ...args, ...kept]);
}

/**
 * Runs `pi-ask-web doctor`, and builds nothing. An outdated build is not run, since its checks are outdated too.
 * @returns {Promise<number>} The exit code.
 */
export async function doctor() {
  return checkBuild(ROOT).state === "ok" ? runCommand(["doctor"]) : runDoctor(resolve(ROOT));
}

/**
 * npm's `prepare`. Pi installs a git URL without development packages, so those are borrowed for the build.
 * @returns {void}
 */
export function prepare() {
  if (!isClone(ROOT) || isBuilt(ROOT)) return;
  const borrows = !existsSync(join(ROOT, "node_modules", "vite"));
  if (borrows) npm(["install", "--include=dev", "--no-save"]);
  build();
  if (borrows) npm(["prune", "--omit=dev", "--no-save"]);
}
