// Runs `pi-ask-web hook NAME` in a process that outlives this hook, with `job` on its stdin. Esc kills all that descends
// from the hook, so the command's parent must exit. Nothing here rejects, since Claude Code must go on even if it fails.
import { spawn } from "node:child_process";
import { ownNode } from "../../server/client/own-node.ts";

/** Starts a command, hands it stdin and exits. */
const LAUNCHER = `
  const options = { detached: true, stdio: ["pipe", "ignore", "ignore"], windowsHide: true };
  const child = require("node:child_process").spawn(process.execPath, process.argv.slice(1), options);
  child.unref();
  process.stdin.pipe(child.stdin);`;

const commandOf = (name: string): string[] => [process.argv[1] ?? "", "hook", name];

/** For a hook that goes on running. The command's parent is a launcher, which has exited when this resolves. */
export function detach(name: "confirm", job: object): Promise<unknown> {
  return new Promise((resolve) => {
    const args = ["-e", LAUNCHER, ...commandOf(name)];
    const launcher = spawn(ownNode(), args, { stdio: ["pipe", "ignore", "ignore"], windowsHide: true });
    launcher.on("error", resolve).on("exit", resolve);
    launcher.stdin.on("error", resolve).end(JSON.stringify(job));
  }).catch(() => {});
}

/** For a hook that exits next. It is the command's parent itself, so Claude Code does not wait for a second Node to start. */
export function detachBeforeExit(name: "permission" | "idle", job: object): Promise<unknown> {
  return new Promise((resolve) => {
    const child = spawn(process.execPath, commandOf(name), {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    child.on("error", resolve).unref();
    child.stdin.on("error", resolve).on("finish", resolve).end(JSON.stringify(job));
  }).catch(() => {});
}
