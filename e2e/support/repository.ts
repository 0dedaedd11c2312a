// Makes a test's project a git repository.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "./host.ts";

export const NET = "export function connect() {\n  open();\n  retry(1);\n  close();\n}\n";

/** It has one commit on `main`, and one uncommitted line: `retry(3);` in `net.ts`. */
export function createRepository({ cwd }: Pick<Host, "cwd">) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8" }).trim();
  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  git("init", "--quiet", "--template=", "--initial-branch=main");
  write("net.ts", NET);
  git("add", "-A");
  git("commit", "--quiet", "-m", "Connect");
  const setRetries = (times: number) => write("net.ts", NET.replace("retry(1)", `retry(${times})`));
  setRetries(3);
  return { git, write, setRetries };
}
