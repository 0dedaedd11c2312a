// A review that the user starts is an ordinary ask. The model has asked nothing, so its question is made here.
import type { Question, Questionnaire } from "./question.ts";
import type { WentOn } from "./schema.ts";

/** `changes` and `file` are read like the tool's arguments. `message` is the text of something that the agent said. */
export type ReviewSubject = { changes: string } | { file: string } | { message: string };

/** Whether the model knows nothing of this ask until the user sends it. */
export function isStartedByUser(wentOn: WentOn | undefined): boolean {
  return wentOn?.why === "started";
}

export const APPROVE = "Approve";

function verdictOn(question: string): Question {
  return { question, header: "Verdict", type: "select", options: [{ label: APPROVE }, { label: "Revise" }] };
}

/** The name that the user knows a value of `changes` by. */
export function nameOfChanges(changes: string): string {
  if (changes === "uncommitted" || changes === "staged") return `the ${changes} changes`;
  return changes === "branch" ? "the changes on this branch" : `the changes in ${changes}`;
}

export function questionnaireFor(subject: ReviewSubject): Questionnaire {
  if ("message" in subject) {
    const question: Question = {
      question: "Your reply to this message",
      header: "Reply",
      type: "text",
      options: [],
      sendsEmpty: "with a comment",
    };
    return { questions: [question], context: subject.message };
  }
  const name = "file" in subject ? subject.file : nameOfChanges(subject.changes);
  return { questions: [verdictOn(`Your review of ${name}`)], ...subject };
}
