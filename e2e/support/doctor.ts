// Runs `pi-ask-web doctor` in a scratch home, with a PATH that has only Node, git and what a test adds.
import { execFile } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { COMMAND } from "./agents.ts";
import type { Host } from "./host.ts";
import { expect } from "./test.ts";

/** Every path under `folder`, with its size and the time of its last change. A file that came and went dates its folder. */
function snapshot(folder: string): string[] {
  const { size, ctimeMs } = lstatSync(folder);
  const inside = lstatSync(folder).isDirectory() ? readdirSync(folder) : [];
  return [`${folder} ${size} ${ctimeMs}`, ...inside.flatMap((name) => snapshot(join(folder, name)))];
}

/** The rows of a report by their names, each on one line. */
function rowsOf(report: string): Record<string, string> {
  const rows = report.split("\n\n")[0].split(/\n(?! )/);
  return Object.fromEntries(rows.map((row) => [row.slice(0, 13).trim(), row.slice(13).replace(/\s+/g, " ")]));
}

export function createDoctorHome(host: Host) {
  const home = join(host.folder, "my home");
  const temp = join(host.folder, "tmp");
  const bin = join(host.folder, "my programs");
  for (const path of [home, temp, bin]) mkdirSync(path);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(which.sync("git"), join(bin, "git"));
  const env = { PATH: bin, HOME: home, TMPDIR: temp, DISABLE_AUTOUPDATER: "1", DO_NOT_TRACK: "1" };

  function run(program: string, args: string[], extra = {}) {
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(program, args, { cwd: host.cwd, env: { ...env, ...extra } }, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
    });
  }

  /** Each run also proves that nothing was written in the home, the temp folder, or anywhere else in the scratch world. */
  async function doctor(extra = {}, script = COMMAND) {
    const before = snapshot(host.folder);
    const { code, stdout, stderr } = await run(process.execPath, [script, "doctor"], extra);
    expect(snapshot(host.folder)).toEqual(before);
    expect(stderr).toBe("");
    return { code, report: stdout, rows: rowsOf(stdout) };
  }

  return {
    home,
    bin,
    env,
    run,
    doctor,
    addProgram: (name: string, source: string) =>
      writeFileSync(join(bin, name), `#!/usr/bin/env node\n${source}`, { mode: 0o755 }),
    /** Pastes the command of a report's row into a shell. */
    async paste(report: string, name: string) {
      const command = /^ {23}(\S.*)$/m.exec(report.slice(report.indexOf(`${name} `)))?.[1];
      expect(await run("/bin/sh", ["-c", command])).toMatchObject({ code: 0, stderr: "" });
    },
  };
}
