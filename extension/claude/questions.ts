// Claude Code's AskUserQuestion.
import type { Option, Question } from "../../shared/ask/question.ts";
import type { Answer } from "../../shared/result/answer.ts";
import { toAnswer } from "../../shared/result/to-answer.ts";
import { oneLine } from "../../shared/text/excerpt.ts";
import { cleanText } from "../../shared/text/text.ts";
import type { ClaudeQuestion, QuestionsInput, Request } from "./events.ts";

/** How Claude Code tells the model to mark a label. */
const RECOMMENDED = /(?<=\S) \(Recommended\)$/i;

// Claude Code reports any text as the user's answer, so these say in full that they are none.
const SKIPPED = "(skipped: the user gave no answer, and approved nothing)";
const DELEGATED = "(you decide: the user chose no option, and leaves this to you)";

function toOption({ label, description, preview }: ClaudeQuestion["options"][number]): Option {
  const shown = oneLine(label);
  return {
    label: shown.replace(RECOMMENDED, ""),
    value: label,
    ...(RECOMMENDED.test(shown) && { recommended: true }),
    ...(description && { description: cleanText(description) }),
    ...(preview && { preview: cleanText(preview) }),
  };
}

function toQuestion({ question, header, multiSelect, options }: ClaudeQuestion): Question {
  return {
    question: cleanText(question).trim(),
    type: multiSelect ? "multiselect" : "select",
    options: options.map(toOption),
    ...(header && { header: oneLine(header) }),
  };
}

function answerText({ state, values, custom }: Answer): string {
  if (state !== "answered") return state === "delegated" ? DELEGATED : SKIPPED;
  const parts = [...values, ...(custom ? [custom] : [])];
  // Claude Code joins several choices with commas, so a choice that holds one is quoted.
  return parts.map((part) => (parts.length > 1 && part.includes(",") ? JSON.stringify(part) : part)).join(", ");
}

export function questionsRequest(input: QuestionsInput): Request {
  const questions = input.questions.map(toQuestion);
  return {
    questionnaire: { questions },
    decide({ drafts }) {
      // Claude Code finds an answer by its question's exact text.
      const given = questions.map(
        (question, index) => [input.questions[index]?.question, toAnswer(question, index, drafts[index])] as const,
      );
      const answers = Object.fromEntries(given.map(([text, answer]) => [text, answerText(answer)]));
      const annotations = Object.fromEntries(
        given.flatMap(([text, { note }]) => (note ? [[text, { notes: note }]] : [])),
      );
      return { behavior: "allow", updatedInput: { ...input, answers, annotations } };
    },
  };
}
