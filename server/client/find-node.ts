import { basename, parse } from "node:path";
import { findProgram } from "./find-program.ts";

/** What runs our own programs, and how to spawn it. */
export interface Runner {
  path: string;
  options: { cwd: string; env: NodeJS.ProcessEnv; windowsHide: true };
}

/** Pi can be a compiled program, whose own executable would start another Pi. */
export function findNode(): Runner {
  const { execPath, env } = process;
  // Windows does not let the user delete a folder that a program works in, and Bun runs what a `bunfig.toml` there
  // names. So it is neither the project's folder nor the temporary one, which anyone can write to.
  const options = { cwd: parse(execPath).root, env, windowsHide: true } as const;
  if (/^node(js)?[\d.-]*(\.exe)?$/i.test(basename(execPath))) return { path: execPath, options };
  const path = findProgram(["node"]);
  if (path) return { path, options };
  if (process.versions.bun) return { path: execPath, options: { ...options, env: { ...env, BUN_BE_BUN: "1" } } };
  throw new Error("Node is not on the PATH");
}
