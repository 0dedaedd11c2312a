// Files as people save them, in whatever encoding. What a function here rejects with can follow "is".
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { findNode } from "../../../server/client/find-node.ts";

const DECODER = fileURLToPath(new URL("./decoder.mjs", import.meta.url));
const LIMITS = { timeout: 30_000, maxBuffer: Number.POSITIVE_INFINITY };

async function decode(bytes: Uint8Array, format: "text" | "json"): Promise<unknown> {
  const { path, options } = findNode();
  // What the user has Node preload may print, or be named relative to their project.
  const env = { ...options.env, NODE_OPTIONS: "" };
  const running = promisify(execFile)(path, [DECODER, format], { ...options, ...LIMITS, env });
  // Its exit says why it took no input.
  running.child.stdin?.on("error", () => {}).end(bytes);
  const { stdout } = await running.catch(({ code, signal }) => {
    throw new Error(`unreadable, since the program that decodes it failed with ${signal ?? code}`);
  });
  const { value, fault }: { value?: unknown; fault?: string } = JSON.parse(stdout);
  if (fault) throw new Error(fault);
  return value;
}

export const decodeText = (bytes: Uint8Array): Promise<string> => decode(bytes, "text").then(String);

/** An empty file gives `undefined`. */
export const decodeJson = (bytes: Uint8Array): Promise<unknown> => decode(bytes, "json");
