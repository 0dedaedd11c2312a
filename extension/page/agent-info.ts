// What the page cannot see for itself: where the agent works, and what it has just said.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { AskSnapshot } from "../../shared/protocol.ts";
import { cleanText, oneLine } from "../../shared/text.ts";

export type AgentInfo = Pick<AskSnapshot, "place" | "lead" | "takesImages">;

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

/** The last thing that the agent said before the call, since the user's last message. */
function leadOf(ctx: ExtensionContext, callId: string): string {
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type !== "message") continue;
    if (entry.message.role === "user") break;
    if (entry.message.role !== "assistant") continue;
    const { content } = entry.message;
    const call = content.findIndex((block) => block.type === "toolCall" && block.id === callId);
    const texts = (call < 0 ? content : content.slice(0, call)).flatMap((block) =>
      block.type === "text" ? block.text : [],
    );
    const lead = cleanText(texts.join("\n\n")).trim();
    if (lead) return lead;
  }
  return "";
}

export function agentInfoOf(ctx: ExtensionContext, callId: string | undefined): AgentInfo {
  const { sessionManager, cwd } = ctx;
  // The id starts with a timestamp, which agents started together share.
  const session = sessionManager.getSessionName() ?? sessionManager.getSessionId().slice(-8);
  return {
    place: { project: oneLine(basename(cwd) || cwd), branch: oneLine(branchOf(cwd)), session: oneLine(session) },
    lead: callId ? leadOf(ctx, callId) : "",
    takesImages: ctx.model?.input.includes("image") ?? false,
  };
}
