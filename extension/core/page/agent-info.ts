// What the page cannot see for itself about an agent.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { AgentInfo } from "../../../shared/protocol/messages.ts";
import { oneLine } from "../../../shared/text/excerpt.ts";
import { blocksImages } from "../../pi/differences.ts";

/** Read from `HEAD`, since running git would delay the question. */
function branchOf(folder: string): string {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return dirname(folder) === folder ? "" : branchOf(dirname(folder));
  try {
    // In a worktree or submodule, `.git` is a file that names the real folder.
    const pointer = statSync(dotGit).isFile() ? readFileSync(dotGit, "utf8").replace("gitdir:", "").trim() : ".git";
    const head = readFileSync(join(resolve(folder, pointer), "HEAD"), "utf8").trim();
    const branch = head.startsWith("ref:") ? head.replace(/^ref: (refs\/heads\/)?/, "") : head.slice(0, 7);
    // A reftable repository keeps only this placeholder there.
    return branch === ".invalid" ? "" : branch;
  } catch {
    return "";
  }
}

export function agentInfoOf({ sessionManager, cwd }: ExtensionContext): AgentInfo {
  // The id starts with a timestamp, which agents started together share.
  const session = sessionManager.getSessionName() ?? sessionManager.getSessionId().slice(-8);
  return { project: oneLine(basename(cwd) || cwd), branch: oneLine(branchOf(cwd)), session: oneLine(session) };
}

/** Why the model would never see an attached image. */
export function noImagesOf(ctx: ExtensionContext): string | undefined {
  if (!ctx.model?.input.includes("image")) return "The current model takes no images.";
  return blocksImages(ctx) ? "Pi's setting images.blockImages keeps images from the model." : undefined;
}
