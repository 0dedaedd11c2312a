import { realpathSync } from "node:fs";
import { join } from "node:path";
import { describeError } from "../../shared/text/excerpt.ts";
import { claude } from "../claude/registration.ts";
import { codex } from "../mcp/codex/setup.ts";
import { findClient } from "./client-version.ts";
import { editFiles, readConfigFile } from "./config-file.ts";
import { ownCommand } from "./doctor/own-command.ts";
import { installLauncher, launcherFolder, removeLauncher, removeOldCopies } from "./launcher.ts";
import type { Registration } from "./registration.ts";

/** Each coding agent's registration, by the name that follows `setup` on the command line. */
export const REGISTRATIONS = new Map<string, Registration>([
  ["claude", claude],
  ["codex", codex],
]);

const pathsOf = ({ configs }: Registration): string => configs.map((config) => config.path()).join(" and ");

function removeLauncherOf({ name, folder }: Registration): string | undefined {
  const path = launcherFolder(folder());
  try {
    return removeLauncher(path) ? `Removed ${path}.` : undefined;
  } catch (error) {
    // Windows cannot delete a program that is running. Our server may run on it too, for as long as a tab is open.
    return `${path} is left: ${describeError(error)}. Quit ${name}, close the tab, and run this command again.`;
  }
}

/** The configuration goes first, so that it never names a file that is gone. Returns the lines for the user. */
export async function unregister(registration: Registration): Promise<string[]> {
  const { name, configs, files } = registration;
  const { changed } = await editFiles(configs.map((config) => ({ file: config.path(), edit: config.remove })));
  const lines = [
    ...changed.map((file) => `Removed pi-ask-web from ${file}.`),
    files?.remove(),
    removeLauncherOf(registration),
  ].filter((line) => line !== undefined);
  return lines.length > 0 ? [...lines, `Restart ${name}.`] : [`pi-ask-web is not in ${pathsOf(registration)}.`];
}

/** Throws if the client is too old. Returns a warning if its version is unknown. */
async function checkClient({ name, client }: Registration): Promise<string[]> {
  if (!client.minimum) return [];
  const found = await findClient(client);
  const needed = `pi-ask-web needs ${name} ${client.minimum} or later`;
  if (found?.isTooOld)
    throw new Error(`${found.path} is ${name} ${found.version}, and ${needed}. Update it, and run this command again.`);
  if (found?.version) return [];
  return [`${found ? `${found.path} did not give its version` : `${name} is not on the PATH`}. Note that ${needed}.`];
}

async function turnedOffWarnings({ configs }: Registration): Promise<string[]> {
  const warnings: string[] = [];
  for (const config of configs) {
    const setting = config.turnedOffBy?.(await readConfigFile(config.path()));
    if (setting) warnings.push(`${config.path()} has ${setting}, which turns pi-ask-web off until you delete it.`);
  }
  return warnings;
}

/** The launcher comes first, so that the configuration never names a missing file. Returns the lines for the user. */
export async function register(registration: Registration, script: string): Promise<string[]> {
  const { name, configs, files } = registration;
  const warnings = await checkClient(registration);
  const folder = launcherFolder(registration.folder());
  const launcher = await installLauncher(folder);
  const command = { node: launcher.program, script };
  const edits = configs.map((config) => ({ file: config.path(), edit: (text: string) => config.add(text, command) }));
  const { changed } = await editFiles(edits).catch(async (error) => {
    await launcher.undo();
    throw error;
  });
  const lines = [
    ...configs
      .filter((config) => changed.includes(config.path()))
      .flatMap((config) => [`Wrote to ${config.path()}:`, ...config.describe(command).map((line) => `  ${line}`)]),
    launcher.changed ? `Wrote ${launcher.program}, which starts pi-ask-web even if this Node is deleted.` : undefined,
    files?.add(command),
  ].filter((line) => line !== undefined);
  removeOldCopies(folder, launcher.program);
  warnings.push(...(await turnedOffWarnings(registration)));
  if (lines.length === 0)
    return [`${name} is already set up in ${pathsOf(registration)}. Nothing changed.`, ...warnings];
  return [
    ...lines,
    ...warnings,
    `Restart ${name}. To undo this, run the same command with --remove.`,
    `To open the tab, run: ${ownCommand(join(script, "..", "..", ".."), "open")}`,
  ];
}

/** `pi-ask-web setup`. `args` follow that word, and `script` is the path of the command itself. */
export async function setUpAgent(args: string[], script: string): Promise<void> {
  const registration = REGISTRATIONS.get(args.filter((arg) => arg !== "--remove").join(" "));
  if (!registration) throw new Error(`Usage: pi-ask-web setup ${[...REGISTRATIONS.keys()].join("|")} [--remove]`);
  const lines = await (args.includes("--remove")
    ? unregister(registration)
    : register(registration, realpathSync(script)));
  process.stdout.write(`${lines.join("\n")}\n`);
}
