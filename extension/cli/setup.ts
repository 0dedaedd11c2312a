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

/** `pi-ask-web setup`. `args` follow that word, and `script` is the path of the command itself. */
export async function setUpAgent(args: string[], script: string): Promise<void> {
  const registration = REGISTRATIONS.get(args.filter((arg) => arg !== "--remove").join(" "));
  if (!registration) throw new Error(`Usage: pi-ask-web setup ${[...REGISTRATIONS.keys()].join("|")} [--remove]`);
  const { name } = registration;
  const file = registration.file();
  if (args.includes("--remove")) {
    const changed = await editConfigFile(file, registration.remove);
    print(changed ? `Removed pi-ask-web from ${file}. Restart ${name}.` : `pi-ask-web is not in ${file}.`);
    return;
  }
  const command = ownCommand(script);
  if (!(await editConfigFile(file, (text) => registration.add(text, command)))) {
    print(`${name} is already set up in ${file}. Nothing changed.`);
    return;
  }
  const written = registration.describe(command).map((line) => `  ${line}`);
  print(`Wrote to ${file}:`, ...written, `Restart ${name}. To undo this, run the same command with --remove.`);
  print(`To open the tab, run: node "${command.script}" open`);
}
