// Whether the user's own Pi settings load this package. A project's settings are not read.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { checkBuild } from "./build.mjs";
import { type Finding, shortPath } from "./report.mjs";
import { quote } from "./shell.mjs";

const NAME = "pi-ask-web";
const PiSettings = Type.Object({
  packages: Type.Array(Type.Union([Type.String(), Type.Object({ source: Type.String() })])),
});
const Manifest = Type.Object({ name: Type.Literal(NAME) });
/** Pi keeps its own copy of such a source. A drive's letter is not a scheme. */
const REMOTE = /^[a-z]{3,}:/;

/** Undefined for a file that is missing or damaged. Pi reports those itself. */
function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

function sourcesIn(folder: string): string[] {
  const settings = readJson(join(folder, "settings.json"));
  const packages: Static<typeof PiSettings>["packages"] = Value.Check(PiSettings, settings) ? settings.packages : [];
  return packages.map((entry) => (typeof entry === "string" ? entry : entry.source));
}

function checkCopy(copy: string, root: string): Finding {
  if (realpathSync(copy) === realpathSync(root)) return { state: "ok", text: "Installed" };
  const build = checkBuild(copy);
  return { ...build, text: `Installed from another copy: ${build.text}` };
}

const isOurs = (source: string): boolean => source.includes(NAME);

/** `paths` are the folders that Pi loads. Undefined if Pi does not load this package. */
function checkInstall(sources: string[], paths: string[], root: string): Finding | undefined {
  const copy = paths.find((path) => Value.Check(Manifest, readJson(join(path, "package.json"))));
  if (copy) return checkCopy(copy, root);
  // The source is not printed, since a git URL can hold a password.
  const isKeptByPi = sources.some((source) => REMOTE.test(source) && isOurs(source));
  return isKeptByPi ? { state: "ok", text: "Installed, in a copy that Pi keeps" } : undefined;
}

/** Pi skips a missing folder without a warning. Only the folder's name can tell whether it held this package. */
function checkMissing(missing: string[], isInstalled: boolean): Finding[] {
  const ours = missing.filter(isOurs);
  const named = ours.length > 0 || isInstalled ? ours : missing;
  if (named.length === 0) return [];
  const gone = `${named.map(shortPath).join(" and ")}, which ${named.length > 1 ? "are" : "is"} gone`;
  const run = named.map((path) => `pi remove ${quote(path)}`).join("\n");
  if (isInstalled) return [{ state: "note", text: `It also lists ${gone}. Run:`, run }];
  if (ours.length > 0) return [{ state: "broken", text: `It loads ${gone}. Run:`, run }];
  return [{ state: "note", text: `It loads ${gone}. If that was ${NAME}, run:`, run }];
}

/** `folder` is Pi's agent folder, and `root` is the package's. */
export function checkPi(folder: string, root: string): Finding[] {
  const sources = sourcesIn(folder);
  const paths = sources
    .filter((source) => !REMOTE.test(source))
    .map((source) => resolve(folder, source.replace(/^~(?=$|[\\/])/, homedir())));
  const installed = checkInstall(sources, [...paths, join(folder, "extensions", NAME)], root);
  const missing = paths.filter((path) => !existsSync(path));
  const findings = checkMissing(missing, installed !== undefined);
  if (installed) return [installed, ...findings];
  const run = `pi install ${quote(root)}`;
  return [...findings, { state: "off", text: "Not installed for all projects. To install it:", run }];
}
