import { basename } from "node:path";

/** What runs our own programs. Pi can be a compiled program, whose own executable would start another Pi. */
export async function findNode(): Promise<{ path: string; env: NodeJS.ProcessEnv }> {
  const { execPath, env } = process;
  if (/^node(js)?[\d.-]*(\.exe)?$/i.test(basename(execPath))) return { path: execPath, env };
  const { findProgram } = await import("./find-program.ts");
  const path = findProgram(["node"]);
  if (path) return { path, env };
  if (process.versions.bun) return { path: execPath, env: { ...env, BUN_BE_BUN: "1" } };
  throw new Error("Node is not on the PATH");
}
