import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, join, win32 } from "node:path";
import { MODEL_ARGS, serversIn, useScriptedModel } from "../../scripts/pi.ts";
import type { Host, Launch } from "../support/host.ts";
import { test as base } from "../support/test.ts";
import { NODE, PACKAGE, PI_SCRIPT, startWine, type Wine } from "./wine.ts";

/** One user of that Windows, with a project. It has the scripted model of `host`, and can stand in for it. */
function createUser(wine: Wine, host: Host) {
  const profile = win32.join("C:\\users", basename(mkdtempSync(wine.local("C:\\users\\Zoë Smith "))));
  const agentFolder = win32.join(profile, ".pi", "agent");
  const project = win32.join(profile, "My project");
  const [home, cwd] = [agentFolder, project].map(wine.local);
  for (const path of [home, cwd]) mkdirSync(path, { recursive: true });
  const { baseUrl } = JSON.parse(readFileSync(join(host.home, "models.json"), "utf8")).providers.demo;
  // The agent folder is found through the profile, as it is for most users.
  const { PI_CODING_AGENT_DIR: _, ...offline } = useScriptedModel(home, baseUrl);
  const env = { ...offline, USERPROFILE: profile, HOME: profile };
  const commandFor = (words: string[]) => wine.command(words, project, env);

  function finished({ program, args, ...options }: ReturnType<typeof commandFor>) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(program, args, options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
      host.stops.push(() => child.kill("SIGKILL"));
    });
  }

  return {
    ...host,
    profile,
    agentFolder,
    project,
    home,
    cwd,
    commandFor,
    /** Their process ids are Windows's, and must not be signalled from here. */
    servers: () => serversIn(home),
    command: ({ args = [] }: Launch) =>
      commandFor([NODE, PI_SCRIPT, ...MODEL_ARGS, "--no-skills", "-e", PACKAGE, ...args]),
    /** Runs a program to its end. */
    run: (...words: string[]) => finished(commandFor(words)),
    /** Runs a hook as Claude Code's terminal does. */
    runHook: (words: string[], event: object) =>
      finished(wine.command(words, project, { ...env, CLAUDE_CODE_ENTRYPOINT: "cli" }, JSON.stringify(event))),
  };
}

export const test = base.extend<{ windows: ReturnType<typeof createUser> }, { wine: Wine }>({
  wine: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const wine = await startWine();
      await use(wine);
      await wine.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  windows: ({ wine, host }, use) => use(createUser(wine, host)),
});
