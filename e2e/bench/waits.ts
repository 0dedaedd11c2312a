// What listing every wait costs an agent whose user is not looking.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { COMMAND, kill, liveServer, openLink } from "../support/agents.ts";
import { fixture, until } from "../support/host.ts";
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

/** From the start of each hook to its exit, and the same for a bare Node. */
export function hookTimes(hasTab: boolean) {
  return withHost(async (host) => {
    const tab = hasTab && (await joinSocket(await openLink(host)));
    const transcript = join(host.folder, "transcript.jsonl");
    writeFileSync(transcript, "");
    const env = {
      ...host.env,
      HOME: host.folder,
      CLAUDE_CONFIG_DIR: host.folder,
      CLAUDE_CODE_ENTRYPOINT: "cli",
      PI_ASK_WEB_MOD: "1",
    };
    // The hook's parent stands for Claude Code. It exits with the hook, and so does what the hook has started.
    const parent = `const started = performance.now();
      const { status } = require("node:child_process").spawnSync(process.execPath, process.argv.slice(1), { stdio: [0, "ignore", 2] });
      console.log(status === 0 ? performance.now() - started : "failed");`;
    const results = await interleave(7, ["floor", ...Object.keys(HOOKS)], async (name) => {
      const [command, event] = HOOKS[name] ?? [];
      const args = command ? [COMMAND, "hook", command] : ["-e", ""];
      const input = JSON.stringify({ session_id: "bench", cwd: host.cwd, transcript_path: transcript, ...event });
      const { stdout, stderr } = spawnSync(process.execPath, ["-e", parent, "--", ...args], { env, input });
      const time = Number.parseFloat(String(stdout));
      if (Number.isNaN(time)) throw new Error(`The hook ${name} failed: ${stderr}`);
      // What the hook has started must not slow the next one.
      await pause(500);
      return { time };
    });
    if (tab) tab.socket.close();
    return results;
  });
}
