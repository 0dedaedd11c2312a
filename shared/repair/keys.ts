// The keys that we know, by level, each with the names that models use for it, best first.
// A reader takes what it can use of them (see `take`). Whatever it leaves is shown, as an unknown key is.
import type { QuestionType } from "../ask/question.ts";

export const ASK_KEYS = {
  questions: ["questions"],
  context: ["context"],
  file: ["file"],
  changes: ["changes"],
  timeout: ["timeout"],
  replies: ["replies", "reply", "comment_replies", "commentReplies", "thread_replies", "threadReplies"],
  wait: ["wait"],
} as const;

export const QUESTION_KEYS = {
  question: ["question", "prompt", "text", "message", "description"],
  header: ["header", "label", "title"],
  type: ["type", "questionType", "selectionMode", "selection_mode", "inputType", "kind", "mode"],
  options: ["options", "choices", "follow_up"],
  id: ["id"],
  context: ["context"],
  placeholder: ["placeholder"],
  default: ["default"],
  recommended: ["recommended"],
  multiple: ["multiple", "multiSelect", "allowMultiple", "multiselect", "multi_select", "allow_multiple", "multi"],
  allowCustom: ["allow_custom", "allowCustom", "allowOther", "allowFreeform"],
  secret: ["secret", "isSecret", "is_secret", "password", "isPassword", "sensitive", "masked"],
  listedAs: ["listedAs"],
} as const;

export const REPLY_KEYS = {
  id: ["id", "ids", "thread", "threadId", "thread_id", "comment", "commentId", "comment_id", "number", "to"],
  text: ["text", "reply", "message", "body", "response", "answer", "content"],
} as const;

export const WHEN_KEYS = {
  question: ["question", "questionId", "question_id", "id"],
  is: ["is", "equals", "in", "value", "answer"],
} as const;

export const OPTION_KEYS = {
  label: ["label", "title", "text", "name", "option", "value"],
  description: ["description"],
  preview: ["preview"],
  value: ["value"],
  recommended: ["recommended", "selected"],
  other: ["isOther", "is_other", "other", "freeform", "isFreeform", "freeText", "free_text", "isCustom", "custom"],
  takesText: ["allowFreeform", "allowFreeText", "allowCustom", "allow_custom", "allowInput", "requiresInput", "input"],
} as const;

/** Type names, as `plainName` gives them. Any other name is decided by the options. */
export const TYPES = new Map<string, QuestionType>([
  ["text", "text"],
  ["confirm", "confirm"],
  ["confirmation", "confirm"],
  ["yesno", "confirm"],
  ["boolean", "confirm"],
  ["select", "select"],
  ["choice", "select"],
  ["single", "select"],
  ["multiplechoice", "select"],
  ["preview", "select"],
  ["multiselect", "multiselect"],
  ["multi", "multiselect"],
  ["multiple", "multiselect"],
  ["checkbox", "multiselect"],
  ["rank", "rank"],
  ["ranking", "rank"],
  ["ranked", "rank"],
  ["secret", "secret"],
  ["password", "secret"],
]);

/** Types of an item that is there to be read, not answered. */
export const INFO_TYPES = new Set(["info", "information", "informational", "notice", "display"]);
