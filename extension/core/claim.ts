import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { claim, release } from "../../server/store/owner.ts";
import { quietly } from "./quietly.ts";

/** `rival` is the id of the running process that has the name. */
export type Claim = { release(): void } | { rival: number };

/**
 * Takes a name that only one running process may have. `folder` is Pi's agent folder. Undefined if the disk refuses,
 * which needs no report of its own: an ask cannot be saved then either, and that is reported.
 */
export function claimName(folder: string, kind: "mcp-sessions" | "review-runs", name: string): Claim | undefined {
  const claims = join(folder, "ask-web", kind, name);
  try {
    mkdirSync(claims, { recursive: true, mode: 0o700 });
    const rival = claim(claims);
    if (rival !== undefined) return { rival };
  } catch {
    return undefined;
  }
  function letGo(): void {
    release(claims);
    rmdirSync(claims);
  }
  return { release: () => quietly(letGo) };
}
