import type { QuestionType } from "../question.ts";

/** Every name that models use for a field, best first. */
export const KEYS = {
  question: ["question", "prompt", "text"],
  header: ["header", "label", "title"],
  options: ["options", "choices", "follow_up"],
  label: ["label", "title", "text", "name", "option", "value"],
  multiple: ["multiple", "multiSelect", "allowMultiple", "multiselect", "multi_select", "allow_multiple", "multi"],
  allowCustom: ["allow_custom", "allowCustom", "allowOther", "allowFreeform"],
  recommended: ["recommended", "selected"],
} as const;

/** Type names, in lower case and without separators. Any other name is decided by the options. */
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
]);

/** A model's own catch-all, which the built-in Other replaces. */
export const BARE_OTHER = /^(?:other|something else)(?: ?\((?:please )?specify\))?[.…:]*$/i;

export const RECOMMENDED_SUFFIX = "(recommended)";
