// What the model is told about the tool. It imports no code, since Pi loads it at every start.
import type { TSchema } from "typebox";

export const DESCRIPTION =
  "Ask the user questions and wait for the answers. Use it instead of asking in prose: before an irreversible step, " +
  "when the choice is the user's, or when a fact is missing. Batch related questions. Choices always offer Other. " +
  "Make it the last call in your message. Returns a line per question; a skip, cancel or timeout approves nothing.";

const string = (description: string): object => ({ type: "string", description });

// A plain object without anyOf, oneOf or const, which providers reject or strip. Every request pays for each word.
export const PARAMETERS = {
  type: "object",
  required: ["questions"],
  properties: {
    questions: {
      type: "array",
      minItems: 1,
      items: {
        type: "object",
        required: ["question"],
        properties: {
          question: string("Lines after the first are markdown"),
          header: string("Short title"),
          type: {
            ...string("Default: select with options, else text. secret: you get a file path"),
            enum: ["text", "confirm", "select", "multiselect", "rank", "secret"],
          },
          options: {
            type: "array",
            items: {
              type: "object",
              required: ["label"],
              properties: {
                label: { type: "string" },
                description: { type: "string" },
                preview: string("Markdown to compare: code, diff, html mock-up, ![](local image)"),
                recommended: { type: "boolean" },
              },
            },
          },
          default: string("Prefilled text"),
          allow_custom: { type: "boolean", description: "Offer Other on a confirm" },
          when: {
            type: "object",
            description: "Ask only if that earlier question (from 1) got one of these labels",
            properties: { question: { type: "number" }, is: { type: "array", items: { type: "string" } } },
          },
        },
      },
    },
    context: string("Markdown shown with the questions; mermaid is drawn"),
    file: string(
      "Path of a plan or diff to show for review and comments. After revising it, ask again with the same path: the user sees what changed",
    ),
    replies: {
      type: "array",
      description: "Answers to the user's comments, by their [#id]",
      items: { type: "object", properties: { id: { type: "number" }, text: { type: "string" } } },
    },
    changes: string(
      "Git changes to show for review, in place of a diff file: uncommitted, staged, branch, a commit, or A..B",
    ),
    timeout: { type: "number", description: "Milliseconds; 0 or omitted: none" },
  },
};

/** Only Pi can deliver an answer whenever it comes, so only its tool can ask without waiting. */
export const PI_PARAMETERS: TSchema = {
  ...PARAMETERS,
  properties: { ...PARAMETERS.properties, wait: { type: "boolean" } },
};

export const PI_DESCRIPTION = `${DESCRIPTION} Use wait: false only when you have other work to do; the answer then arrives as a message.`;
