// The checks that need the build and its libraries.
import { join } from "node:path";
import { describeError } from "../../../shared/text/excerpt.ts";
import { loadSettings } from "../../core/settings.ts";
import { REGISTRATIONS } from "../setup.ts";
import { checkAgent } from "./agent.ts";
import { checkGit } from "./git.ts";
import { checkHerdr } from "./herdr.ts";
import { checkCommand } from "./own-command.ts";
import { checkPi } from "./pi.ts";
import type { Finding, Part } from "./report.mjs";
import { checkServers } from "./server.ts";
import { checkSettings } from "./settings.ts";
import { checkStore } from "./store.ts";

/** A check that throws fails alone. */
async function part(name: string, check: () => Finding[] | Promise<Finding[]>): Promise<Part> {
  try {
    return { name, findings: await check() };
  } catch (error) {
    return { name, findings: [{ state: "broken", text: `It could not be checked: ${describeError(error)}` }] };
  }
}

/** `folder` is Pi's agent folder, and `root` is the package's. */
export async function checkParts(folder: string, root: string): Promise<Part[]> {
  const privateFolder = join(folder, "ask-web");
  const { settings, warnings } = await loadSettings(folder);
  // A large store blocks this process for a while, so it is read before any time limit starts to run.
  const store = await part("Store", () => checkStore(privateFolder));
  // The sockets and the time limits of these checks do not keep the process alive.
  const keepAlive = setInterval(() => {}, 60_000);
  const parts = await Promise.all([
    part("Command", () => checkCommand(root)),
    part("git", checkGit),
    part("Settings", () => checkSettings(folder, settings, warnings)),
    store,
    part("Server", () => checkServers(privateFolder, root, settings)),
    part("Herdr", checkHerdr),
    part("Pi", () => checkPi(folder, root)),
    ...[...REGISTRATIONS].map(([word, registration]) =>
      part(registration.name, () => checkAgent(word, registration, root)),
    ),
  ]);
  clearInterval(keepAlive);
  return parts;
}
