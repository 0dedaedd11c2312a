// Makes a test's project a git repository.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "./host.ts";

export const NET = "export function connect() {\n  open();\n  retry(1);\n  close();\n}\n";

/** It has one commit on `main`, with these files. */
export function repositoryWith({ cwd }: Pick<Host, "cwd">, files: Record<string, string | Buffer>) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8" }).trim();
  function write(name: string, content: string | Buffer) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  function writeAll(all: typeof files) {
    for (const [name, content] of Object.entries(all)) write(name, content);
  }
  git("init", "--quiet", "--template=", "--initial-branch=main");
  writeAll(files);
  git("add", "-A");
  git("commit", "--quiet", "-m", "Connect");
  return { git, write, writeAll };
}

/** It has one commit on `main`, and one uncommitted line: `retry(3);` in `net.ts`. */
export function createRepository(host: Pick<Host, "cwd">) {
  const { git, write } = repositoryWith(host, { "net.ts": NET });
  const setRetries = (times: number) => write("net.ts", NET.replace("retry(1)", `retry(${times})`));
  setRetries(3);
  return { git, write, setRetries };
}
