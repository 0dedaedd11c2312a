// A permission prompt as an ask, and the user's answer as a decision.
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import type { Outcome } from "../../../shared/ask/ending.ts";
import type { Option, Question, Questionnaire } from "../../../shared/ask/question.ts";
import { commentLine } from "../../../shared/result/result.ts";
import { markDistinctly } from "../../../shared/text/hidden.ts";
import type { Decision, HookEvent } from "../events.ts";
import { withLengthWarning } from "../long-text.ts";
import { describeCall } from "./shown.ts";

/** Where Claude Code keeps a rule, by its name for that place. */
const DESTINATIONS = {
  session: "For this session",
  localSettings: "Saved in this project's .claude/settings.local.json",
  projectSettings: "Saved in this project's .claude/settings.json",
  userSettings: "Saved in your settings, for every project",
};
const destination = Type.Enum(["session", "localSettings", "projectSettings", "userSettings"]);
const Rule = Type.Object({ toolName: Type.String(), ruleContent: Type.Optional(Type.String()) });

/**
 * The suggestions that we can put into words. Any other is not offered. Auto mode is among those: a hook cannot tell
 * whether the settings forbid it.
 */
const Suggestion = Type.Union([
  Type.Object({
    type: Type.Literal("addRules"),
    behavior: Type.Literal("allow"),
    rules: Type.Array(Rule, { minItems: 1 }),
    destination,
  }),
  Type.Object({
    type: Type.Literal("addDirectories"),
    directories: Type.Array(Type.String(), { minItems: 1 }),
    destination,
  }),
  Type.Object({ type: Type.Literal("setMode"), mode: Type.Literal("acceptEdits"), destination }),
]);
type Suggestion = Static<typeof Suggestion>;

const YES: Option = { label: "Yes", description: "Only this once" };
const NO: Option = { label: "No", description: "Claude goes on, with your note if you add one" };

function whatWidens(suggestion: Suggestion): string {
  if (suggestion.type === "setMode") return "accept all edits";
  if (suggestion.type === "addDirectories") return `allow access to ${suggestion.directories.join(", ")}`;
  const rules = suggestion.rules.map(({ toolName, ruleContent }) => toolName + (ruleContent ? `(${ruleContent})` : ""));
  return `always allow ${rules.join(", ")}`;
}

/** It has no digit: in the terminal, that same digit can be No. */
function optionFor(suggestion: Suggestion): Option {
  const what = markDistinctly(whatWidens(suggestion)).replaceAll("\n", " ↵ ");
  return { label: `Yes, and ${what}`, description: DESTINATIONS[suggestion.destination], noDigit: true };
}

function denial(outcome: Outcome): Decision {
  const { status, message, drafts, comments = [] } = outcome;
  const note = status === "answered" ? drafts[0]?.note : message;
  const lines = [
    "The user did not allow this.",
    ...(note?.trim() ? [`They wrote: ${JSON.stringify(note)}`] : []),
    ...comments.map((comment) => commentLine(comment)),
  ];
  const isCancel = status === "cancelled" && message === undefined;
  return { behavior: "deny", message: withLengthWarning(lines.join("\n"), outcome), interrupt: isCancel };
}

export interface PermissionRequest {
  questionnaire: Questionnaire;
  /** The decision for the user's send, reply or cancel on the page. */
  decide(outcome: Outcome): Decision;
}

export function permissionRequest(event: HookEvent): PermissionRequest {
  const { title, context } = describeCall(event);
  const suggestions = (event.permission_suggestions ?? []).filter((given) => Value.Check(Suggestion, given));
  const options = [YES, NO, ...suggestions.map(optionFor)];
  const question: Question = { question: title, header: "Permission", type: "select", optionsOnly: true, options };
  return {
    questionnaire: { questions: [question], ...(context && { context }) },
    decide(outcome) {
      const row = outcome.status === "answered" ? outcome.drafts[0]?.selected[0] : undefined;
      if (row === 0) return { behavior: "allow" };
      const suggestion = row === undefined ? undefined : suggestions[row - 2];
      return suggestion ? { behavior: "allow", updatedPermissions: [suggestion] } : denial(outcome);
    },
  };
}
