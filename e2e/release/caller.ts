import {
  type Answer,
  type AskContext,
  type AskStatus,
  askQuestion,
  askQuestions,
  type Option,
  type QuestionInput,
  type QuestionRequest,
  type QuestionResult,
  type QuestionsResult,
  type QuestionType,
} from "pi-ask-web";

interface Pi {
  registerCommand(name: string, command: { handler(args: string, ctx: AskContext): Promise<void> }): void;
}

const types: QuestionType[] = ["select", "multiselect", "confirm", "text"];
const europe: Option = { label: "Europe", value: "eu", description: "Near", preview: "*Map*", recommended: true };
const region: QuestionRequest = { question: "Which region?", options: ["Asia", europe], timeout: 600_000 };
const batch: readonly QuestionInput[] = [
  { id: "parts", question: "Which parts?", header: "Parts", context: "Why", type: types[1], options: ["A", "B"] },
  { question: "Go?", type: types[2], default: "yes", allow_custom: true },
  { question: "Name?", placeholder: "app" },
];

function summary({ id, question, type, state, values, labels, custom, note, images }: Answer): unknown[] {
  return [id, question, type, state, values, labels, custom, note, images];
}

export default function caller(pi: Pi): void {
  pi.registerCommand("released", {
    async handler(_args, ctx) {
      const one: QuestionResult = await askQuestion(region, ctx, new AbortController().signal);
      const many: QuestionsResult = await askQuestions(batch, ctx);
      const answer: string | string[] | null = one.answer;
      const statuses: AskStatus[] = [one.status, many.status];
      const rest = [one.details?.labels, one.cancelled, many.cancelled, many.message, many.error];
      const report = JSON.stringify({ answer, statuses, rest, answers: many.answers.map(summary) });
      (ctx.ui as { notify(message: string): void }).notify(report);
    },
  });
}
