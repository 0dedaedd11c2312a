// `pi-ask-web hook prompt`, which gives the model the late answers that wait when the user submits a prompt. It runs at
// every prompt, so it loads nothing more unless the session has an ask for which one may have come.
import { json } from "node:stream/consumers";
import { pendingAsks } from "./pending.ts";

/** `folder` is Pi's agent folder. */
export async function runPromptHook(folder: string): Promise<void> {
  const event = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  const { session_id: session, agent_id: subagent } = Object(event);
  if (typeof session !== "string") throw new Error("This command is for Claude Code to run, with an event on stdin.");
  const asks = subagent ? [] : pendingAsks(folder, session);
  if (asks.length === 0) return;
  const { contextForPrompt } = await import("./late.ts");
  const additionalContext = await contextForPrompt(folder, session, asks);
  const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext };
  if (additionalContext) process.stdout.write(JSON.stringify({ hookSpecificOutput }));
}
