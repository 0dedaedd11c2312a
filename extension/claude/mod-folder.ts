// Installs our mod. Claude Code loads a plugin from the user's `skills` folder with no marketplace, setting or prompt.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { DIST } from "../../server/build.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { isOlder } from "../cli/program-version.ts";
import type { Command, PartState } from "../cli/registration.ts";
import { quietly } from "../core/quietly.ts";
import type { Paths } from "./mod/hooks/register.ts";

/** The manifest comes last, so that a running Claude Code never loads half a mod. */
const COPIED = ["hooks/register.ts", "hooks/hooks.json", ".claude-plugin/plugin.json"];
/** Only set-up writes this file, so it also tells our folder from a skill of the same name. */
const PATHS = "paths.json";
const FIRST_WITH_MODS = "2.1.287";

export const modFolder = (configFolder: string): string => join(configFolder, "skills", "pi-ask-web");
const isOurs = (folder: string): boolean => existsSync(join(folder, PATHS));

/** Whether this version of Claude Code finds our mod, and is recent enough to load it. */
export function loadsMod(configFolder: string, version: string): boolean {
  return isOurs(modFolder(configFolder)) && !isOlder(version, FIRST_WITH_MODS);
}

interface ModFile {
  name: string;
  text: string;
}

function filesOf({ node, script }: Command): ModFile[] {
  const paths: Paths = { node, script, home: homedir() };
  const source = join(DIST, "..", "extension", "claude", "mod");
  const copies = COPIED.map((name) => ({ name, text: readFileSync(join(source, name), "utf8") }));
  return [{ name: PATHS, text: `${JSON.stringify(paths, null, 2)}\n` }, ...copies];
}

function outdatedIn(folder: string, command: Command): ModFile[] {
  return filesOf(command).filter(
    ({ name, text }) => !existsSync(join(folder, name)) || readFileSync(join(folder, name), "utf8") !== text,
  );
}

export function modState(configFolder: string, command: Command): PartState {
  const folder = modFolder(configFolder);
  if (!isOurs(folder)) return "absent";
  return outdatedIn(folder, command).length > 0 ? "outdated" : "current";
}

/** Returns a line for the user, unless the mod was up to date. The hooks work without the mod, so this never throws. */
export function installMod(configFolder: string, command: Command): string | undefined {
  const folder = modFolder(configFolder);
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0 && !isOurs(folder))
      throw new Error("that folder holds something else");
    const outdated = outdatedIn(folder, command);
    for (const { name, text } of outdated) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    return outdated.length > 0 ? `Wrote a mod that submits late answers and masks secrets to ${folder}.` : undefined;
  } catch (error) {
    return `No mod was written to ${folder}: ${describeError(error)}. A late answer will wait for your next prompt, and secrets will not be masked.`;
  }
}

/** Returns a line for the user, unless there was no mod. */
export function removeMod(configFolder: string): string | undefined {
  const folder = modFolder(configFolder);
  if (!isOurs(folder)) return undefined;
  try {
    rmSync(folder, { recursive: true });
  } catch (error) {
    return `${folder} is left: ${describeError(error)}. It does nothing now, and you can delete it.`;
  }
  // This fails, as it should, if the user has skills of their own.
  quietly(() => rmdirSync(dirname(folder)));
  return `Removed ${folder}.`;
}
