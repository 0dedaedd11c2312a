// The demo's further agents: real Pi over RPC, each in a project of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onRecords } from "./pi.ts";

export const MAX_AGENTS = 20;
const ASK_AGAIN_MS = 20_000;

export const BACKGROUND = [
  {
    project: "storefront",
    branch: "fix/checkout-total",
    ask: { question: "Round each line, or only the total?", options: ["Each line", "Only the total"] },
  },
  {
    project: "data-pipeline",
    branch: "backfill-2024",
    ask: { question: "Delete the 14 staging tables now that the backfill is verified?", type: "confirm" },
  },
  {
    project: "docs-site",
    branch: "main",
    ask: {
      questions: [
        { question: "Which languages ship first?", type: "multiselect", options: ["German", "Japanese", "Spanish"] },
        { question: "Who proofreads them?" },
      ],
    },
  },
];

export interface BackgroundAgents {
  stop(): Promise<unknown>;
}

/**
 * Starts the agents. Each asks at once, and again a while after it is answered. `args` are the arguments that start Pi.
 */
export function startBackgroundAgents(
  count: number,
  args: string[],
  env: NodeJS.ProcessEnv,
  folder: string,
): BackgroundAgents {
  const agents = Array.from({ length: count }, (_, index) => {
    const { project = "", branch = "" } = BACKGROUND[index % BACKGROUND.length] ?? {};
    const cwd = join(folder, "projects", String(index), project);
    mkdirSync(join(cwd, ".git"), { recursive: true });
    writeFileSync(join(cwd, ".git", "HEAD"), `ref: refs/heads/${branch}\n`);
    // Only the demo's first agent may report to a Herdr pane. These agents exit when their input closes, so they end
    // even if this process is killed.
    const own = { ...env, HERDR_ENV: "", HC_TERMINAL_ID: "", PI_ASK_WEB_OPEN: "never", PI_ASK_WEB_PAGE: "true" };
    const pi = spawn(process.execPath, [...args, "--mode", "rpc"], {
      cwd,
      env: own,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const prompt = (): unknown =>
      pi.stdin.write(`${JSON.stringify({ type: "prompt", message: `Ask about ${project}` })}\n`);
    pi.stdin.on("error", () => {});
    onRecords<{ type: string }>(
      pi.stdout,
      ({ type }) => type === "agent_end" && setTimeout(prompt, ASK_AGAIN_MS).unref(),
    );
    prompt();
    return { pi, closed: once(pi, "close") };
  });
  return {
    stop() {
      for (const { pi } of agents) pi.kill("SIGKILL");
      return Promise.all(agents.map(({ closed }) => closed));
    },
  };
}
