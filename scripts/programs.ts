// The programs of the tests in other browsers, through SSH, in a compiled Pi and under Wine. Unlike Chromium,
// `npm test` never installs them.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import which from "which";
import { whyNoClients } from "./clients.ts";

/** Each program, and the names that it goes by. */
const NAMES = {
  WebKitWebDriver: ["WebKitWebDriver"],
  Xvfb: ["Xvfb"],
  firefox: ["firefox-esr", "firefox"],
  geckodriver: ["geckodriver"],
  bun: ["bun"],
  sshd: ["sshd"],
  ssh: ["ssh"],
  "ssh-keygen": ["ssh-keygen"],
  wine: ["wine"],
  wineserver: ["wineserver"],
};
type Program = keyof typeof NAMES;

/** The programs that each Playwright project needs. */
const NEEDS: Record<string, Program[]> = {
  webkit: ["WebKitWebDriver", "Xvfb"],
  firefox: ["firefox", "geckodriver"],
  ssh: ["sshd", "ssh", "ssh-keygen"],
  compiled: ["bun"],
  clients: [],
  windows: ["wine", "wineserver"],
};

/** The `node.exe` that Wine runs. */
export const WINDOWS_NODE = process.env.WINDOWS_NODE ?? "";

export function pathOf(program: Program): string | undefined {
  // `sshd` is seldom on a user's PATH.
  const path = [process.env.PATH, "/usr/sbin"].join(delimiter);
  return NAMES[program].flatMap((name) => which.sync(name, { path, nothrow: true }) ?? [])[0];
}

/** The projects that cannot run on this machine, each with the reason. */
export function unrunnableProjects(): Map<string, string> {
  const reasons = new Map<string, string>();
  const noClients = whyNoClients();
  if (noClients) reasons.set("clients", noClients);
  if (!existsSync(WINDOWS_NODE)) reasons.set("windows", "WINDOWS_NODE does not name a node.exe");
  for (const [project, programs] of Object.entries(NEEDS)) {
    const missing = programs.filter((program) => !pathOf(program));
    if (process.platform === "win32") reasons.set(project, "It does not run on Windows");
    else if (missing.length > 0) reasons.set(project, `Not installed: ${missing.join(", ")}`);
  }
  return reasons;
}
