// What the page cannot see for itself about an agent.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { AgentInfo } from "../../../shared/protocol/messages.ts";
import { excerpt, oneLine } from "../../../shared/text/excerpt.ts";
import type { Host } from "../host.ts";

/** The top of the git worktree that holds this folder, if one does. It runs no git. */
export function worktreeOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : worktreeOf(dirname(folder));
}

/** Read from `HEAD`, since running git would delay the question. */
function branchOf(folder: string): string {
  const dotGit = join(folder, ".git");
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

export function agentInfoOf({ name, session, saidSince, forReview }: Host): AgentInfo {
  const worktree = worktreeOf(session.cwd);
  return {
    host: name,
    project: oneLine(basename(session.cwd) || session.cwd),
    branch: worktree ? oneLine(branchOf(worktree)) : "",
    // The end of the id, since it starts with a timestamp that agents started together share.
    session: excerpt(session.task ?? "", 100) || session.id.slice(-8),
    ...(!saidSince && { hidesProse: true }),
    ...(worktree && forReview && { canReview: true }),
  };
}
