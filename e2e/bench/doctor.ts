// How long `pi-ask-web doctor` takes, beside a server that runs.
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import which from "which";
import { COMMAND, openLink } from "../support/agents.ts";
import { expect } from "../support/test.ts";
import { interleave, now, withHost } from "./subjects.ts";

/** `stored` is an agent folder with `count` earlier asks. The floor is starting Node. */
export function doctorTimes(stored: string, count: number) {
  return withHost(async (host) => {
    cpSync(join(stored, "ask-web"), join(host.home, "ask-web"), { recursive: true });
    await openLink(host);
    // Doctor must not find the developer's own Claude Code or Codex.
    const programs = join(host.folder, "bin");
    mkdirSync(programs);
    for (const path of [which.sync("git"), process.execPath]) symlinkSync(path, join(programs, basename(path)));
    const home = host.folder;
    const env = { ...host.env, PATH: programs, HOME: home, CLAUDE_CONFIG_DIR: home, CODEX_HOME: home };

    return interleave(3, ["ours", "floor"], async (name) => {
      const args = name === "ours" ? [COMMAND, "doctor"] : ["-e", ""];
      const startedAt = now();
      const output = await text(spawn(process.execPath, args, { env, cwd: host.cwd }).stdout);
      const time = now() - startedAt;
      if (name === "ours") expect(output.replaceAll(",", "")).toContain(`${count} asks`);
      return { time };
    });
  });
}
