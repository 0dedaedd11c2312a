import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseJsonFile } from "../extension/json-file.ts";
import { loadSettings } from "../extension/settings.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { describeError } from "../shared/text.ts";
import { MODEL_ARGS, onRecords, PI, useScriptedModel } from "./pi.ts";
import { type ModelRequest, startModel, type Turn, textOf } from "./scripted-model.ts";
import { ROOT, RUNS_CURRENT_PI } from "./setup.mjs";

const FIRST_PROMPT = "Ask me your questions.";

/** By the word that asks for each, with what the model says first. */
const EXAMPLES = {
  kickoff: "I have read the brief. Before I scaffold anything, a few choices are yours to make.",
  designs: "The retries in `client.ts` can be built in three ways. I sketched each, so that you can compare them.",
  confirm: "The migration is ready, but its last step cannot be undone.",
};

/** Checked here, so that a bad file gets its error before Pi starts. */
function readQuestions(path: string): object {
  try {
    return repairArguments(parseJsonFile(readFileSync(path)));
  } catch (error) {
    throw new Error(
      `${path}: ${(error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : describeError(error)}`,
    );
  }
}

function scriptFor(file: object | undefined, toolName: string, interactive: boolean): (request: ModelRequest) => Turn {
  return ({ messages }) => {
    const since = messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
    const result = since.find((message) => message.role === "tool");
    if (result) {
      const more = `\n\nType ${Object.keys(EXAMPLES).join(", ")} for an example, or press Ctrl+D to leave.`;
      return {
        text: interactive
          ? `I received:\n\n\`\`\`\n${textOf(result)}\n\`\`\`${more}`
          : `I received:\n${textOf(result)}`,
      };
    }
    const prompt = since.map(textOf).at(-1)?.toLowerCase() ?? "";
    const named = Object.entries(EXAMPLES).find(([name]) => prompt.includes(name));
    if (file && !named) return { calls: [{ name: toolName, args: file }], streamMs: 300 };
    const [name, text] = named ?? ["kickoff", EXAMPLES.kickoff];
    return {
      text,
      calls: [{ name: toolName, args: readQuestions(join(ROOT, "examples", `${name}.json`)) }],
      streamMs: 300,
    };
  };
}

interface RpcRecord {
  type: string;
  method?: string;
  message?: string | { role: string; content: { text?: string }[] };
}

/** With no terminal, only the page can be answered: prints its link, and then what the model says. */
function relayOutput(pi: ChildProcess): void {
  if (!pi.stdout) return;
  onRecords<RpcRecord>(pi.stdout, ({ type, method, message }) => {
    if (method === "notify" && typeof message === "string") {
      console.log(message.replace("Answer here or on", "Answer on"));
      if (message.includes("No page")) pi.kill();
    } else if (type === "message_end" && typeof message === "object" && message.role === "assistant") {
      const said = message.content.map((part) => part.text ?? "").join("");
      if (said) console.log(said);
    } else if (type === "agent_end") pi.stdin?.end();
  });
  pi.stdin?.write(`${JSON.stringify({ type: "prompt", message: FIRST_PROMPT })}\n`);
}

/** Runs real Pi with this extension and a scripted model, in a scratch agent folder. */
export async function runDemo(file: string | undefined): Promise<number> {
  const cwd = file ? (process.env.INIT_CWD ?? process.cwd()) : ROOT;
  const questions = file ? readQuestions(resolve(cwd, file)) : undefined;
  const interactive = process.stdin.isTTY && process.stdout.isTTY;
  const home = mkdtempSync(join(tmpdir(), "pi-ask-web-demo-"));
  const model = await startModel(scriptFor(questions, (await loadSettings(home)).settings.toolName, interactive));
  try {
    writeFileSync(join(home, "settings.json"), JSON.stringify({ quietStartup: true }));
    const env = {
      ...process.env,
      ...useScriptedModel(home, model.url),
      ...(!interactive && { PI_ASK_WEB_PAGE: "true" }),
    };
    const mode = interactive ? [FIRST_PROMPT] : ["--mode", "rpc"];
    const args = [
      RUNS_CURRENT_PI ? PI.current : PI.old,
      ...MODEL_ARGS,
      "--no-extensions",
      "--no-skills",
      "-e",
      ROOT,
      ...mode,
    ];
    const pi = spawn(process.execPath, args, {
      cwd,
      env,
      stdio: interactive ? "inherit" : ["pipe", "pipe", "inherit"],
    });
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => pi.kill());
    relayOutput(pi);
    const [code] = await once(pi, "close");
    return code ?? 1;
  } finally {
    model.close();
    rmSync(home, { recursive: true, force: true });
  }
}
