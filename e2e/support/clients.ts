// A scratch world for Claude Code and Codex. They get none of the developer's variables, settings or keys.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { CLIENTS } from "../../scripts/clients.ts";
import { COMMAND } from "./agents.ts";
import type { Host } from "./host.ts";
import { run } from "./install.ts";

/** Makes a folder for the start of a PATH, in which the pinned clients hide any that the developer has installed. */
function pinnedClientsIn(folder: string): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, { program, args }] of Object.entries(CLIENTS)) {
    const words = [program, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    writeFileSync(join(folder, name), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  }
  return folder;
}

/** Shares the host's agent folder and project, so that Pi and the clients meet in one tab. */
export async function createClientHome(host: Host) {
  const home = join(host.folder, "my home");
  const temp = join(host.folder, "tmp");
  for (const path of [home, temp]) mkdirSync(path, { recursive: true });
  // A request for anywhere but loopback ends here.
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  host.stops.push(() => proxy.close());
  const nowhere = `http://127.0.0.1:${proxy.address().port}`;
  const env = {
    PATH: `${pinnedClientsIn(join(host.folder, "pinned"))}:${dirname(process.execPath)}:/usr/bin:/bin`,
    LANG: "C.UTF-8",
    HOME: home,
    TMPDIR: temp,
    PI_CODING_AGENT_DIR: host.home,
    HTTP_PROXY: nowhere,
    HTTPS_PROXY: nowhere,
    NO_PROXY: "127.0.0.1,localhost",
    DO_NOT_TRACK: "1",
  };
  return {
    home,
    env,
    /** Runs `pi-ask-web setup` for this home. */
    setUp: (...args: string[]) => run(process.execPath, [COMMAND, "setup", ...args], host.cwd, env),
    /** What `startTerminal` or `spawn` needs to run a client. `extra` names its scripted model and turns its updates off. */
    command(client: keyof typeof CLIENTS, args: string[], extra: Record<string, string>) {
      const { program, args: first } = CLIENTS[client];
      return { program, args: [...first, ...args], cwd: host.cwd, env: { ...env, ...extra } };
    },
  };
}

export type ClientHome = Awaited<ReturnType<typeof createClientHome>>;
