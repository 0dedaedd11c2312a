#!/usr/bin/env node
// The `pi-ask-web` command. It is built into `dist/server`, and needs no Pi.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describeError } from "../shared/text/excerpt.ts";

const USAGE = `Usage: pi-ask-web COMMAND

  review [CHANGES|FILE]   Review changes or a file in the tab, and print the result. CHANGES is uncommitted (the
                          default), staged, branch, a commit or a range. Exits with 0 only for Approve.
  open                    Open the tab that shows every agent's questions. In a terminal, also print its link.
  notify                  Send a test notification, as the setting "notify" says.
  setup AGENT [--remove]  Send the questions of claude or codex to that tab, or undo that.
  doctor                  Say what works, and what to run if it does not. Exits with 1 if something is broken.
  mcp [--limit SECONDS]   Serve the tool to an MCP client on stdio. The limit is how long the client waits for a call.
  --version               Print the version.
`;

/** The package's folder. */
const ROOT = resolve(fileURLToPath(import.meta.url), "..", "..", "..");

/** Pi's agent folder, found as Pi finds it. */
function agentFolder(): string {
  return process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, homedir()) || join(homedir(), ".pi", "agent");
}

/** Most checks load only if the libraries that they import are installed. */
async function doctor(): Promise<number> {
  const { runDoctor } = await import("./cli/doctor/doctor.mjs");
  return runDoctor(ROOT, async () => (await import("./cli/doctor/checks.ts")).checkParts(agentFolder(), ROOT));
}

const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";

const args = process.argv.slice(2);
const command = args.join(" ");
// Each command loads only its own code, since an agent may be waiting for it.
try {
  if (command === "open") await (await import("./cli/open.ts")).openTab(agentFolder());
  else if (args[0] === "review" && !args.some(isHelp))
    process.exitCode = await (await import("./cli/review.ts")).runReview(agentFolder(), args.slice(1));
  else if (command === "notify") await (await import("./cli/notify.ts")).sendTestNotification(agentFolder());
  else if (command === "doctor") process.exitCode = await doctor();
  else if (command === "hook claude") await (await import("./claude/hook.ts")).runHook(agentFolder());
  else if (command === "hook confirm") await (await import("./claude/confirm.ts")).runConfirmCommand(agentFolder());
  else if (command === "hook prompt") await (await import("./claude/prompt-hook.ts")).runPromptHook(agentFolder());
  else if (command === "hook stop") await (await import("./claude/stop-hook.ts")).runStopHook(agentFolder());
  else if (command === "hook idle") await (await import("./claude/idle.ts")).runIdleCommand(agentFolder());
  else if (command === "hook permission")
    await (await import("./claude/permission/wait.ts")).runPermissionCommand(agentFolder());
  else if (command === "hook mask") await (await import("./claude/mask-command.ts")).runMaskCommand(agentFolder());
  else if (command === "hook mod") await (await import("./claude/late.ts")).runModCommand(agentFolder());
  else if (args[0] === "mcp") await (await import("./mcp/server.ts")).serveMcp(agentFolder(), args.slice(1));
  else if (args[0] === "setup")
    await (await import("./cli/setup.ts")).setUpAgent(args.slice(1), fileURLToPath(import.meta.url));
  else if (command === "--version")
    process.stdout.write(`${(await import("./cli/doctor/build.mjs")).readManifest(ROOT).version}\n`);
  else if (["", "help"].includes(command) || args.some(isHelp)) process.stdout.write(USAGE);
  else throw new Error(`"${command}" is not a command. Try "pi-ask-web help".`);
} catch (error) {
  process.stderr.write(`pi-ask-web: ${describeError(error)}\n`);
  process.exitCode = 1;
}
