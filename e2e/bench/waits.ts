// What listing every wait costs an agent whose user is not looking.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { COMMAND, kill, liveServer, openLink } from "../support/agents.ts";
import { fixture, type Host, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { joinSocket } from "../support/socket.ts";
import { interleave, median, type Name, SUBJECTS, withHost } from "./subjects.ts";

const TURNS = 15;

/** How long Pi is busy after a run, when no server runs but one has left its record. */
export function endOfTurn(name: Name) {
  return withHost(async (host) => {
    await openLink(host);
    await kill((await liveServer(host)).pid, "SIGTERM");
    const extensions = [fixture("turn-end"), SUBJECTS[name].path, fixture("outgoing")];
    const pi = startRpc(host, { extensions });
    for (let turn = 0; turn < TURNS; turn++) {
      pi.prompt();
      await until(() => host.probed("turn-end").length > turn);
    }
    const times = host.probed("turn-end");
    return { first: times[0], later: median(times.slice(1)), started: host.probed("outgoing").length };
  });
}

const QUESTIONS = { questions: [{ question: "Which?", options: [{ label: "A" }] }] };

/** Each hook that Claude Code waits for, with its command and its event. */
const HOOKS = {
  prompt: ["prompt", { hook_event_name: "UserPromptSubmit", prompt: "Go on." }],
  stop: ["stop", { hook_event_name: "Stop", last_assistant_message: "Done." }],
  permission: ["claude", { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: "ls" } }],
  afterQuestion: ["claude", { hook_event_name: "PostToolUse", tool_name: "AskUserQuestion", tool_input: QUESTIONS }],
} as const;

/** The variables of a process that Claude Code's terminal has started, with our mod. */
export function underClaude(host: Host) {
  return { HOME: host.folder, CLAUDE_CONFIG_DIR: host.folder, CLAUDE_CODE_ENTRYPOINT: "cli", PI_ASK_WEB_MOD: "1" };
}

/** The hook's parent stands for Claude Code. It exits with the hook, and so does what the hook has started. */
const PARENT = `const started = performance.now();
  const { status, stdout } = require("node:child_process").spawnSync(process.execPath, process.argv.slice(1), { stdio: [0, "pipe", 2] });
  if (status === 0) console.log(JSON.stringify({ time: performance.now() - started, text: String(stdout) }));`;

export const CLAUDE_SESSION = "bench";

/** From the start of a hook to its exit, and what it prints. The floor is a bare Node. */
export function runHook(host: Host, name: keyof typeof HOOKS | "floor"): { time: number; text: string } {
  const transcript = join(host.folder, "transcript.jsonl");
  writeFileSync(transcript, "");
  const [command, event] = HOOKS[name] ?? [];
  const args = command ? [COMMAND, "hook", command] : ["-e", ""];
  const input = JSON.stringify({ session_id: CLAUDE_SESSION, cwd: host.cwd, transcript_path: transcript, ...event });
  const options = { env: { ...host.env, ...underClaude(host) }, cwd: host.cwd, input };
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", PARENT, "--", ...args], options);
  if (stdout.length === 0) throw new Error(`The hook ${name} failed: ${stderr}`);
  return JSON.parse(String(stdout));
}

export function hookTimes(names: (keyof typeof HOOKS)[], hasTab: boolean) {
  return withHost(async (host) => {
    const tab = hasTab && (await joinSocket(await openLink(host)));
    const results = await interleave(7, ["floor", ...names], async (name) => {
      const { time } = runHook(host, name);
      // What the hook has started must not slow the next one.
      await pause(500);
      return { time };
    });
    if (tab) tab.socket.close();
    return results;
  });
}
