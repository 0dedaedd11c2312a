import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pathOf } from "../../scripts/programs.ts";
import { until } from "./host.ts";

/** A free port, for a program that cannot choose a port by itself. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function isOpen(port: number) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** Runs a program in a process group of its own, so that `stop` also ends what it started. */
export function startProgram(name: Parameters<typeof pathOf>[0], args: string[], env = process.env) {
  const child = spawn(pathOf(name), args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  let stopped = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (data) => {
      output += data;
    });
  }

  /** Fails with the program's own words if it exits first. */
  function waitFor<T>(read: () => T | Promise<T>, what: string) {
    return until(() => {
      if (child.exitCode !== null || child.signalCode) throw new Error(`${name} exited:\n${output}`);
      return read();
    }, what);
  }

  return {
    prints: (pattern: RegExp) => waitFor(() => pattern.exec(output)?.[0], `${name} to print ${pattern}`),
    listens: (port: number) => waitFor(() => isOpen(port), `${name} to listen`),
    async stop(signal: NodeJS.Signals = "SIGKILL") {
      if (stopped) return;
      stopped = true;
      try {
        process.kill(-child.pid, signal);
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
      await exited;
    },
  };
}
