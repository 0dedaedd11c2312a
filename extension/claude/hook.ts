// `pi-ask-web hook claude`. Claude Code starts it for each event, and goes on as usual if it prints nothing or fails.
// It never prints the link, because Claude Code saves all that a hook prints in the transcript.
import { json } from "node:stream/consumers";
import { Value } from "typebox/value";
import { loadSettings } from "../core/settings.ts";
import { detachBeforeExit } from "./detach.ts";
import {
  answerIn,
  type Decision,
  DIALOG_TOOLS,
  FEEDBACK,
  HookEvent,
  PlanInput,
  QuestionsInput,
  type Request,
} from "./events.ts";
import { warningForAnswers } from "./long-text.ts";
import { writeReceipt } from "./receipts.ts";
import { followLines, inputOfCall } from "./transcript.ts";

async function requestOf({ tool_name: tool, tool_input: input }: HookEvent): Promise<Request | undefined> {
  if (tool === "AskUserQuestion" && Value.Check(QuestionsInput, input))
    return (await import("./questions.ts")).questionsRequest(input);
  if (tool === "ExitPlanMode" && Value.Check(PlanInput, input)) return (await import("./plan.ts")).planRequest(input);
  return undefined;
}

async function decideDialog(
  folder: string,
  event: HookEvent,
  warn: (text: string) => void,
): Promise<Decision | undefined> {
  // A subagent has another transcript.
  const request = event.agent_id ? undefined : await requestOf(event);
  return request && (await import("./ask.ts")).askBesideDialog(folder, event, request, warn);
}

/**
 * The hook waits only if the tab may answer. Otherwise a process that Claude Code does not listen to lists the prompt.
 * That holds for a subagent too, whose dialog opens only once the hook has exited.
 */
async function decidePermission(folder: string, event: HookEvent): Promise<Decision | undefined> {
  const { settings } = await loadSettings(folder);
  if (!settings.page) return undefined;
  const prompt = { event, since: performance.timeOrigin, claude: process.ppid };
  if (settings.permissions === "answer" && !event.agent_id)
    return (await import("./permission/wait.ts")).showPrompt(folder, prompt, true);
  await detachBeforeExit("permission", prompt);
  return undefined;
}

/** The model can put any key in its call, and that must not come back as the user's words. */
function usersFeedback({
  tool_input: input,
  tool_use_id: id = "",
  transcript_path: file,
}: HookEvent): string | undefined {
  const feedback = answerIn(input)[FEEDBACK];
  return feedback && feedback !== answerIn(inputOfCall(followLines(file)(), id))[FEEDBACK] ? feedback : undefined;
}

export async function outputFor(
  folder: string,
  event: HookEvent,
  warn: (text: string) => void,
): Promise<object | undefined> {
  // Outside its terminal interface there may be no dialog and no user.
  const isInTerminal = process.env.CLAUDE_CODE_ENTRYPOINT === "cli";
  if (event.hook_event_name === "PostToolUse") {
    const hasDialog = isInTerminal && !event.agent_id;
    const answer = answerIn(event.tool_input);
    if (hasDialog && event.tool_use_id) writeReceipt(folder, event.tool_use_id, answer);
    const additionalContext = (hasDialog && usersFeedback(event)) || warningForAnswers(answer);
    return additionalContext ? { additionalContext } : undefined;
  }
  if (event.hook_event_name !== "PermissionRequest" || !isInTerminal) return undefined;
  const isDialog = DIALOG_TOOLS.includes(event.tool_name);
  const decision = await (isDialog ? decideDialog(folder, event, warn) : decidePermission(folder, event));
  return decision ? { decision } : undefined;
}

/** `folder` is Pi's agent folder. */
export async function runHook(folder: string): Promise<void> {
  const event: unknown = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (!Value.Check(HookEvent, event))
    throw new Error("This command is for Claude Code to run, with an event on stdin.");
  const warnings: string[] = [];
  const output = await outputFor(folder, event, (text) => warnings.push(`pi-ask-web: ${text}`));
  if (!output) return;
  const hookSpecificOutput = { hookEventName: event.hook_event_name, ...output };
  process.stdout.write(JSON.stringify({ hookSpecificOutput, systemMessage: warnings.join("\n") || undefined }));
}
