import type { Question } from "../../../shared/ask/question.ts";
import type { Details, Result } from "../../../shared/result/result.ts";
import { toAnswer } from "../../../shared/result/to-answer.ts";

/** What Pi's tool returns. Only there can a call have the status `pending`. */
export interface ToolResult extends Pick<Result, "content"> {
  details: Omit<Details, "status"> & { status: Details["status"] | "pending" };
}

export const SECRET_MUST_WAIT = "Not asked: a secret can be given only while the call waits. Ask again without wait.";

/** The result of a call with `wait: false`. */
export function pendingResult(questions: Question[]): ToolResult {
  return {
    content: [{ type: "text", text: "Asked. The answer will arrive as a message. Nothing is approved yet." }],
    details: { version: 1, status: "pending", answers: questions.map((question, index) => toAnswer(question, index)) },
  };
}
