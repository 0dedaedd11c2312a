// `pi-ask-web hook claude`. Claude Code starts it for each event, and goes on as usual if it prints nothing or fails.
// It never prints the link, because Claude Code saves all that a hook prints in the transcript.
import { json } from "node:stream/consumers";
import { Value } from "typebox/value";
import { askBesideDialog } from "./ask.ts";
import { answerIn, FEEDBACK, HookEvent, PlanInput, QuestionsInput, type Request } from "./events.ts";
import { warningForAnswers } from "./long-text.ts";
import { planRequest } from "./plan.ts";
import { questionsRequest } from "./questions.ts";
import { writeReceipt } from "./receipts.ts";
import { followLines, inputOfCall } from "./transcript.ts";

function requestOf({ tool_name: tool, tool_input: input }: HookEvent): Request | undefined {
  if (tool === "AskUserQuestion" && Value.Check(QuestionsInput, input)) return questionsRequest(input);
  if (tool === "ExitPlanMode" && Value.Check(PlanInput, input)) return planRequest(input);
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
  // Outside its terminal interface there may be no dialog and no user, and a subagent has another transcript.
  const hasDialog = process.env.CLAUDE_CODE_ENTRYPOINT === "cli" && !event.agent_id;
  if (event.hook_event_name === "PostToolUse") {
    const answer = answerIn(event.tool_input);
    if (hasDialog && event.tool_use_id) writeReceipt(folder, event.tool_use_id, answer);
    const additionalContext = (hasDialog && usersFeedback(event)) || warningForAnswers(answer);
    return additionalContext ? { additionalContext } : undefined;
  }
  const request = event.hook_event_name === "PermissionRequest" && hasDialog && requestOf(event);
  const decision = request && (await askBesideDialog(folder, event, request, warn));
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
