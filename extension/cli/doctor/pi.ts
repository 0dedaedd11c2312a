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

const namesOf = (gone: string[]): string =>
  `${gone.map(shortPath).join(" and ")}, which ${gone.length > 1 ? "are" : "is"} gone`;

const removing = (gone: string[]): string => gone.map((path) => `pi remove ${quote(path)}`).join("\n");

const isOurs = (path: string): boolean => path.includes(NAME);

/** Pi passes over a folder that is gone without a word. Only its name can tell whether it was a clone of this package. */
function notInstalled(gone: string[], root: string): Finding[] {
  const install: Finding = {
    state: "off",
    text: "Not installed for all projects. To install it:",
    run: `pi install ${quote(root)}`,
  };
  const ours = gone.filter(isOurs);
  if (ours.length > 0)
    return [{ state: "broken", text: `It loads ${namesOf(ours)}. Run:`, run: removing(ours) }, install];
  if (gone.length === 0) return [install];
  return [
    { state: "note", text: `It loads ${namesOf(gone)}. If that was ${NAME}, run:`, run: removing(gone) },
    install,
  ];
}

/** `folder` is Pi's agent folder, and `root` is the package's. */
export function checkPi(folder: string, root: string): Finding[] {
  const sources = sourcesIn(folder);
  const paths = sources
    .filter((source) => !REMOTE.test(source))
    .map((source) => resolve(folder, source.replace(/^~(?=$|[\\/])/, homedir())));
  const copy = [...paths, join(folder, "extensions", NAME)].find((path) =>
    Value.Check(Manifest, readJson(join(path, "package.json"))),
  );
  const gone = paths.filter((path) => !existsSync(path));
  if (!copy && !sources.some((source) => REMOTE.test(source) && isOurs(source))) return notInstalled(gone, root);

  // The source is not printed, since a git URL can hold a password.
  const installed: Finding = copy ? checkCopy(copy, root) : { state: "ok", text: "Installed, in a copy that Pi keeps" };
  const ours = gone.filter(isOurs);
  if (ours.length === 0) return [installed];
  return [installed, { state: "note", text: `It also lists ${namesOf(ours)}. Run:`, run: removing(ours) }];
}
