// How this user starts `pi-ask-web`. Only a global install puts it on the PATH.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { type Finding, shortPath } from "./report.mjs";
import { isUserIn, quote } from "./shell.mjs";

export const scriptIn = (root: string): string => join(root, "dist", "server", "cli.js");

function isOnPath(script: string): boolean {
  const found = which.sync("pi-ask-web", { nothrow: true });
  // npm and npx put their `.bin` folders on the PATH only while they run a command.
  if (!found || dirname(found).endsWith(".bin")) return false;
  // On Windows, npm writes a batch file beside its `node_modules` in place of a link.
  const targets = [found, scriptIn(join(dirname(found), "node_modules", "pi-ask-web"))];
  return targets.some((target) => existsSync(target) && realpathSync(target) === realpathSync(script));
}

/** Deleting a Node or moving the clone also breaks npm's link. That is not `broken`, since no agent needs the link. */
export function checkCommand(root: string): Finding[] {
  if (isOnPath(scriptIn(root))) return [{ state: "ok", text: "pi-ask-web is on the PATH" }];
  const where = isUserIn(root) ? "" : `, run this in ${shortPath(root)}`;
  return [{ state: "off", text: `Not on the PATH. To put it there${where}:`, run: "npm link --ignore-scripts" }];
}

/** The command with these arguments, ready to paste. `root` is the package's folder. */
export function ownCommand(root: string, args: string): string {
  const script = scriptIn(root);
  if (isOnPath(script)) return `pi-ask-web ${args}`;
  if (isUserIn(root))
    return args.startsWith("setup ") ? args.replace("setup", "npm run setup --") : `node dist/server/cli.js ${args}`;
  const node = which.sync("node", { nothrow: true }) ? "node" : quote(process.execPath);
  return `${node} ${quote(script)} ${args}`;
}
