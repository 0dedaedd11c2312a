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

async function remove(registration: Registration): Promise<void> {
  const file = registration.file();
  const lines = (await editConfigFile(file, registration.remove)) ? [`Removed pi-ask-web from ${file}.`] : [];
  const files = registration.removeFiles?.();
  if (files) lines.push(files);
  print(lines.length > 0 ? `${lines.join("\n")} Restart ${registration.name}.` : `pi-ask-web is not in ${file}.`);
}

async function add(registration: Registration, command: Command): Promise<void> {
  const { name } = registration;
  const file = registration.file();
  const changed = await editConfigFile(file, (text) => registration.add(text, command));
  if (changed) print(`Wrote to ${file}:`, ...registration.describe(command).map((line) => `  ${line}`));
  const files = registration.addFiles?.(command);
  if (files) print(files);
  if (!changed && !files) {
    print(`${name} is already set up in ${file}. Nothing changed.`);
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
