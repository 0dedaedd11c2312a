// A scratch Windows in Wine, with Node, Pi and this package each in a folder that has a space in its name.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, win32 } from "node:path";
import { promisify } from "node:util";
import { PI } from "../../scripts/pi.ts";
import { pathOf, WINDOWS_NODE } from "../../scripts/programs.ts";
import { CURRENT_PI, ROOT } from "../../scripts/setup.mjs";

const run = promisify(execFile);

export const NODE = "C:\\Program Files\\nodejs\\node.exe";
export const PACKAGE = "C:\\My tools\\pi ask web";
export const COMMAND = win32.join(PACKAGE, "dist", "server", "cli.js");
const PI_FOLDER = "C:\\My tools\\Pi agent";
export const PI_SCRIPT = win32.join(PI_FOLDER, relative(CURRENT_PI, PI.current));
export const HELPERS = "C:\\My tools\\test helpers";
/** All tests share it, so that Pi compiles the extension once. */
const TEMP = "C:\\Temporary files";

export async function startWine() {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), "ask-wine-")));
  const env = {
    PATH: process.env.PATH,
    HOME: prefix,
    LANG: "C.UTF-8",
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // Wine then downloads neither Mono nor Gecko, and writes no menu entries.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  /** Where a path on drive C: is on this machine. */
  const local = (path: string) => join(prefix, "drive_c", ...path.split("\\").slice(1));

  await run(pathOf("wine"), ["winecfg", "-v", "win10"], { env });
  cpSync(WINDOWS_NODE, local(NODE));
  for (const name of ["package.json", "extension", "server", "shared", "dist", "scripts"])
    cpSync(join(ROOT, name), join(local(PACKAGE), name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(local(PACKAGE), "node_modules"));
  symlinkSync(CURRENT_PI, local(PI_FOLDER));
  cpSync(import.meta.dirname, local(HELPERS), { recursive: true });
  mkdirSync(local(TEMP));

  return {
    local,
    /** A command of this machine that acts as this Windows command does, in `cwd` and with `more` variables. */
    command([program, ...args]: string[], cwd: string, more: Record<string, string>, wholeInput?: string) {
      const launch = {
        wine: pathOf("wine"),
        bridge: [NODE, win32.join(HELPERS, "inside.cjs")],
        program,
        cwd,
        wholeInput,
        env: {
          TEMP,
          TMP: TEMP,
          PATH: `${win32.dirname(NODE)};C:\\windows\\system32`,
          NODE_OPTIONS: `--require ${JSON.stringify(win32.join(HELPERS, "keep-alive.cjs"))}`,
          ...more,
        },
      };
      const outside = join(import.meta.dirname, "outside.cjs");
      return { program: process.execPath, args: [outside, JSON.stringify(launch), ...args], cwd: prefix, env };
    },
    /** Ends every program of this Windows, and deletes it. */
    async stop() {
      // It fails if none is left.
      await run(pathOf("wineserver"), ["--kill"], { env }).catch(() => {});
      await run(pathOf("wineserver"), ["--wait"], { env });
      rmSync(prefix, { recursive: true, force: true });
    },
  };
}

export type Wine = Awaited<ReturnType<typeof startWine>>;
