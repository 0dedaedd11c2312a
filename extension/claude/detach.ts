import { spawn } from "node:child_process";

/** Starts a command, hands it stdin and exits. Esc kills all that descends from the hook, which the command then does not. */
const LAUNCHER = `
  const options = { detached: true, stdio: ["pipe", "ignore", "ignore"], windowsHide: true };
  const child = require("node:child_process").spawn(process.execPath, process.argv.slice(1), options);
  child.unref();
  process.stdin.pipe(child.stdin);`;

/**
 * Runs `pi-ask-web hook NAME` in a process that outlives this hook, with `job` on its stdin. Never rejects, since
 * Claude Code must go on even if this fails.
 */
export function detach(name: "confirm" | "permission" | "idle", job: object): Promise<unknown> {
  return new Promise((resolve) => {
    const args = ["-e", LAUNCHER, process.argv[1] ?? "", "hook", name];
    const launcher = spawn(process.execPath, args, { stdio: ["pipe", "ignore", "ignore"], windowsHide: true });
    launcher.on("error", resolve).on("exit", resolve);
    launcher.stdin.on("error", resolve).end(JSON.stringify(job));
  }).catch(() => {});
}
