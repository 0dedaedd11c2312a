import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { PI } from "../../scripts/pi.ts";
import { ROOT } from "../../scripts/setup.mjs";
import { type Host, until } from "./host.ts";

export const run = (program: string, args: string[], cwd: string, env = process.env) =>
  promisify(execFile)(program, args, { cwd, env, shell: program === "npm" && process.platform === "win32" });
/** Without PI_OFFLINE, under which Pi installs nothing. */
export const pi = (host, ...args: string[]) =>
  run(process.execPath, [PI[host.line], ...args], host.cwd, { ...host.env, PI_OFFLINE: "" });

export const repositoryOf = (host: Host) => join(host.folder, "served", "owner", "pi-ask-web");

/** Serves the host's repository on loopback, and returns the source to give to `pi install`. */
export async function serveRepository(host: Host): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  // The daemon is started directly, since killing `git daemon` would leave its child running.
  const daemonPath = join((await run("git", ["--exec-path"], ROOT)).stdout.trim(), "git-daemon");
  const daemon = spawn(
    daemonPath,
    ["--listen=127.0.0.1", `--port=${port}`, "--export-all", `--base-path=${join(host.folder, "served")}`],
    { stdio: "ignore" },
  );
  host.stops.push(() => daemon.kill());
  await until(() => once(connect(port, "127.0.0.1").end(), "connect").then(Boolean, () => false), "git daemon");

  return `git:git://127.0.0.1:${port}/owner/pi-ask-web`;
}
