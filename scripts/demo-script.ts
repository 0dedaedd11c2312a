// What the demo's model says and asks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BACKGROUND } from "./background-agents.ts";
import { copyExamples } from "./demo-project.ts";
import { type Reviewed, revise } from "./demo-rounds.ts";
import { type ModelRequest, type Turn, textOf } from "./scripted-model.ts";
import { ROOT } from "./setup.mjs";

const TRY_THREADS =
  "To see threads, write two comments, suggest a change on the page, and pick Revise. I will apply the suggestion, " +
  "reply to one comment and ignore the last.";

/** The examples, by the word that the user types to get each, with what the model says before it asks. */
const EXAMPLES = {
  kickoff: "I have read the brief. Before I scaffold anything, a few choices are yours to make.",
  designs: "The retries in `client.ts` can be built in three ways. I sketched each, so that you can compare them.",
  confirm: "The migration is ready, but its last step cannot be undone.",
  plan: `I have written the plan down. ${TRY_THREADS}`,
  changes: `The first three steps are written, and not yet committed. ${TRY_THREADS}`,
  diff: "Here is the change as a patch file. Click a line's number to comment on it.",
  mockups: "Here are two layouts for the page, as mock-ups.",
  later: "One choice is yours, but I do not need it yet. I will ask without waiting, and work on.",
};

/** What the model says before the second round, and before each later one. */
const REVISED = [
  "I have revised it. Answer my reply, resolve what is done, use Send again on what I ignored, and pick Revise once more.",
  "I have revised it again, and this time I have replied to every comment.",
];

export const WORKED_ON = "I have done the rest of the work. Your answer will reach me whenever you send it.";

export interface Demo {
  /** The arguments from the user's own file, which take the place of the first example. */
  file?: object;
  toolName: string;
  interactive: boolean;
  /** It holds a copy of the examples. */
  project: string;
  /** Whether Pi works in the project, and that is a repository. */
  hasRepository: boolean;
}

const exampleOf = (name: string): object => JSON.parse(readFileSync(join(ROOT, "examples", `${name}.json`), "utf8"));

export function scriptFor(demo: Demo): (request: ModelRequest) => Turn {
  const { file, toolName, interactive, project, hasRepository } = demo;
  const examples = Object.entries(EXAMPLES).filter(([name]) => hasRepository || name !== "changes");
  const ask = (args: object, text?: string): Turn => ({ text, calls: [{ name: toolName, args }], streamMs: 300 });
  let review: { of: Reviewed; round: number } | undefined;

  function afterResult(result: string): Turn {
    if (review && /^(?:1 -> Revise|The user replied instead)/m.test(result)) {
      const replies = revise(project, review.of, review.round, result);
      const text = REVISED[review.round++ === 1 ? 0 : 1];
      return ask({ ...exampleOf(review.of), ...(replies.length > 0 && { replies }) }, text);
    }
    review = undefined;
    if (!interactive) return { text: `I received:\n${result}` };
    const more = `Type ${examples.map(([name]) => name).join(", ")} for an example, or press Ctrl+D to leave.`;
    return { text: `I received:\n\n\`\`\`\n${result}\n\`\`\`\n\n${more}` };
  }

  function afterPrompt(prompt: string): Turn {
    const background = BACKGROUND.find(({ project }) => prompt === `ask about ${project}`);
    if (background) return ask(background.ask);
    const named = examples.find(([name]) => prompt.includes(name));
    if (file && !named) return ask(file);
    const [name, text] = named ?? ["kickoff", EXAMPLES.kickoff];
    review = name === "plan" || name === "changes" ? { of: name, round: 1 } : undefined;
    if (name === "plan") copyExamples(project);
    return ask(exampleOf(name), text);
  }

  return ({ messages }) => {
    const since = messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
    const last = since.at(-1);
    const text = last ? textOf(last) : "";
    // A dismissed ask's result comes along with the user's next prompt, which is what the model answers.
    const isResult = last?.role === "tool" || /^(?:Late answer|Review from the user)/.test(text);
    if (!isResult) return afterPrompt(text.toLowerCase());
    if (!text.startsWith("Asked.")) return afterResult(text);
    return { text: `${WORKED_ON}${interactive ? " Press Alt+R to answer here, or use the page." : ""}` };
  };
}
