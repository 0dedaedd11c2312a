// Claude Code's ExitPlanMode.
import { readFileSync } from "node:fs";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Question, Questionnaire } from "../../shared/ask/question.ts";
import type { Answer } from "../../shared/result/answer.ts";
import { commentLine } from "../../shared/result/result.ts";
import { toAnswer } from "../../shared/result/to-answer.ts";
import { FEEDBACK, type PlanInput, type Request } from "./events.ts";
import { withLengthWarning } from "./long-text.ts";

/**
 * An option's value is the permission mode that it sets. Auto mode is left to Claude's own dialog: a hook cannot tell
 * whether the settings forbid it, and Claude Code obeys a hook even if they do.
 */
const QUESTION: Question = {
  question: "Go ahead with this plan?",
  header: "Plan",
  type: "select",
  options: [
    { label: "Yes, manually approve edits", value: "default", description: "Claude asks before each edit" },
    { label: "Yes, auto-accept edits", value: "acceptEdits", description: "Claude edits files without asking" },
    { label: "No, keep planning", description: "Claude revises the plan, with your note and comments" },
  ],
};

function holds(file: string, plan: string): boolean {
  try {
    return readFileSync(file, "utf8") === plan;
  } catch {
    return false;
  }
}

function documentOf({ plan, planFilePath }: PlanInput): Pick<Questionnaire, "file" | "context"> {
  if (!plan?.trim()) return {};
  return planFilePath && holds(planFilePath, plan) ? { file: planFilePath } : { context: plan };
}

/** What the user wrote, a line for each text. */
function feedbackLines({ custom, note }: Answer, { comments = [] }: Outcome): string[] {
  return [
    ...(custom ? [`They wrote: ${JSON.stringify(custom)}`] : []),
    ...(note ? [`Note: ${JSON.stringify(note)}`] : []),
    ...comments.map((comment) => commentLine(comment)),
  ];
}

/** The closing line of a result that has comments. Claude's own tools take no `replies`, but its text is searched for them. */
export function howToReplyInText({ comments = [] }: Outcome): string[] {
  return comments
    .slice(0, 1)
    .map(({ id }) => `To answer a comment, start a paragraph with its number, as in "#${id}: …".`);
}

function whyNotApproved({ state }: Answer, { fileChanged }: Outcome): string {
  if (fileChanged) return "The plan changed after the user saw it, so it is not approved.";
  return state === "answered"
    ? "The user did not approve the plan."
    : "The user skipped the plan, so it is not approved.";
}

export function planRequest(input: PlanInput): Request {
  const shown = documentOf(input);
  const question = shown.file || shown.context ? QUESTION : { ...QUESTION, question: "Go ahead without a plan?" };
  return {
    questionnaire: { questions: [question], ...shown },
    noApproval: true,
    decide(sent) {
      const answer = toAnswer(question, 0, sent.drafts[0]);
      const feedback = feedbackLines(answer, sent);
      const told = (...lines: string[]): string => withLengthWarning(lines.join("\n"), sent);
      const mode = !sent.fileChanged && QUESTION.options.find(({ label }) => label === answer.labels[0])?.value;
      if (!mode) {
        const verdict = `${whyNotApproved(answer, sent)} Stay in plan mode.`;
        return { behavior: "deny", message: told(verdict, ...feedback, ...howToReplyInText(sent)) };
      }
      return {
        behavior: "allow",
        updatedInput: {
          // Without `plan`, Claude Code reads the file. If that has changed, the user has been shown its new text.
          ...(shown.context && { plan: input.plan }),
          [FEEDBACK]: feedback.length > 0 ? told("The user approved the plan with this feedback:", ...feedback) : "",
        },
        // Without a mode, the mode from before plan mode would return, and it may be a wider one.
        updatedPermissions: [{ type: "setMode", mode, destination: "session" }],
      };
    },
  };
}
