import { realpathSync } from "node:fs";
import { claude } from "../claude/registration.ts";
import { codex } from "../mcp/codex/setup.ts";
import { editConfigFile } from "./config-file.ts";
import type { Command, Registration } from "./registration.ts";

/** Each coding agent's registration, by the name that follows `setup` on the command line. */
const REGISTRATIONS = new Map<string, Registration>([
  ["claude", claude],
  ["codex", codex],
]);

const print = (...lines: string[]): void => void process.stdout.write(`${lines.join("\n")}\n`);

function ownCommand(script: string): Command {
  // Homebrew deletes a version's folder at each upgrade, and keeps a link to the current one.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");
  return { node, script: realpathSync(script) };
}

const pathsOf = ({ configs }: Registration): string => configs.map((config) => config.path()).join(" and ");

async function remove(registration: Registration): Promise<void> {
  const lines: string[] = [];
  for (const config of registration.configs) {
    if (await editConfigFile(config.path(), config.remove)) lines.push(`Removed pi-ask-web from ${config.path()}.`);
  }
  const files = registration.removeFiles?.();
  if (files) lines.push(files);
  if (lines.length > 0) print(`${lines.join("\n")} Restart ${registration.name}.`);
  else print(`pi-ask-web is not in ${pathsOf(registration)}.`);
}

async function add(registration: Registration, command: Command): Promise<void> {
  const { name, configs } = registration;
  let changed = false;
  for (const config of configs) {
    if (!(await editConfigFile(config.path(), (text) => config.add(text, command)))) continue;
    changed = true;
    print(`Wrote to ${config.path()}:`, ...config.describe(command).map((line) => `  ${line}`));
  }
  const files = registration.addFiles?.(command);
  if (files) print(files);
  if (!changed && !files) {
    print(`${name} is already set up in ${pathsOf(registration)}. Nothing changed.`);
    return;
  }
  print(`Restart ${name}. To undo this, run the same command with --remove.`);
  print(`To open the tab, run: node "${command.script}" open`);
}

/** `pi-ask-web setup`. `args` follow that word, and `script` is the path of the command itself. */
export async function setUpAgent(args: string[], script: string): Promise<void> {
  const registration = REGISTRATIONS.get(args.filter((arg) => arg !== "--remove").join(" "));
  if (!registration) throw new Error(`Usage: pi-ask-web setup ${[...REGISTRATIONS.keys()].join("|")} [--remove]`);
  if (args.includes("--remove")) await remove(registration);
  else await add(registration, ownCommand(script));
}
