import { existsSync } from "node:fs";
import { basename, parse } from "node:path";
import { findProgram } from "./find-program.ts";
import { ownNode } from "./own-node.ts";

/** The executable that runs this package's own scripts, and the options to spawn it with. */
export interface Runner {
  path: string;
  options: { cwd: string; env: NodeJS.ProcessEnv; windowsHide: true };
}

/** `process.execPath` is not always Node: in compiled Pi, running it would start another Pi. */
export function findNode(): Runner {
  const { execPath } = process;
  // The user's preloads are meant for their own programs. Here they could fail to load, or print into our output.
  const env = { ...process.env, NODE_OPTIONS: undefined, BUN_OPTIONS: undefined };
  // Work in the root folder. In the project's folder, the process would stop a Windows user from deleting that folder.
  // In the temporary folder, another user could leave a `bunfig.toml`, and Bun would run the scripts that it names.
  const options = { cwd: parse(execPath).root, env, windowsHide: true } as const;
  const isNode = /^node(js)?[\d.-]*(\.exe)?$/i.test(basename(execPath));
  if (isNode && existsSync(ownNode())) return { path: ownNode(), options };
  const path = findProgram(["node"]);
  if (path) return { path, options };
  if (process.versions.bun) return { path: execPath, options: { ...options, env: { ...env, BUN_BE_BUN: "1" } } };
  throw new Error("Node is not on the PATH");
}
