import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadSettings } from "../extension/core/settings.ts";
import { decodeJson } from "../extension/core/text/decode.ts";
import { isAlive } from "../server/record.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { describeError } from "../shared/text/excerpt.ts";
import { BACKGROUND, type BackgroundAgents, MAX_AGENTS, startBackgroundAgents } from "./background-agents.ts";
import { MODEL_ARGS, onRecords, PI, serversIn, useScriptedModel } from "./pi.ts";
import { type ModelRequest, startModel, type Turn, textOf } from "./scripted-model.ts";
import { ROOT, RUNS_CURRENT_PI } from "./setup.mjs";

const FIRST_PROMPT = "Ask me your questions.";

/** The examples, by the word that the user types to get each, with what the model says before it asks. */
const EXAMPLES = {
  kickoff: "I have read the brief. Before I scaffold anything, a few choices are yours to make.",
  designs: "The retries in `client.ts` can be built in three ways. I sketched each, so that you can compare them.",
  confirm: "The migration is ready, but its last step cannot be undone.",
  plan: "I have written the plan down. Comment on anything that you would change, and pick Revise.",
  diff: "The first three steps are written. Click a line's number to comment on it.",
  mockups: "Here are two layouts for the page, as mock-ups.",
  later: "One choice is yours, but I do not need it yet. I will ask without waiting, and work on.",
};

const WORKED_ON = "I have done the rest of the work. Your answer will reach me whenever you send it.";

/** Checked here, so that a bad file gets its error before Pi starts. */
async function readQuestions(path: string): Promise<object> {
  try {
    return repairArguments(await decodeJson(readFileSync(path)));
  } catch (error) {
    throw new Error(
      `${path}: ${(error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : describeError(error)}`,
    );
  }
}

const exampleOf = (name: string): unknown => JSON.parse(readFileSync(join(ROOT, "examples", `${name}.json`), "utf8"));

/** `project` holds a copy of the examples, whose plan the model revises once. */
function scriptFor(
  file: object | undefined,
  toolName: string,
  interactive: boolean,
  project: string,
): (request: ModelRequest) => Turn {
  const usePlan = (name: string): void =>
    copyFileSync(join(ROOT, "examples", name), join(project, "examples", "plan.md"));
  let revises = false;
  return ({ messages }) => {
    const since = messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
    const result = since.findLast((message) => message.role === "tool" || textOf(message).startsWith("Late answer"));
    if (result && textOf(result).startsWith("Asked."))
      return { text: `${WORKED_ON}${interactive ? " Press Alt+R to answer here, or use the page." : ""}` };
    if (result && revises && /^(?:1 -> Revise|The user replied instead)/m.test(textOf(result))) {
      revises = false;
      usePlan("plan-revised.md");
      const text = "I have revised the plan. I am only a script, so I may have ignored some of your comments.";
      return { text, calls: [{ name: toolName, args: exampleOf("plan") }], streamMs: 300 };
    }
    // A dismissed ask's result comes along with the user's next prompt, which is what the model answers.
    if (result && result === since.at(-1)) {
      revises = false;
      const more = `\n\nType ${Object.keys(EXAMPLES).join(", ")} for an example, or press Ctrl+D to leave.`;
      return {
        text: interactive
          ? `I received:\n\n\`\`\`\n${textOf(result)}\n\`\`\`${more}`
          : `I received:\n${textOf(result)}`,
      };
    }
    const prompt = since.map(textOf).at(-1)?.toLowerCase() ?? "";
    const background = BACKGROUND.find(({ project }) => prompt === `ask about ${project}`);
    if (background) return { calls: [{ name: toolName, args: background.ask }], streamMs: 300 };
    const named = Object.entries(EXAMPLES).find(([name]) => prompt.includes(name));
    if (file && !named) return { calls: [{ name: toolName, args: file }], streamMs: 300 };
    const [name, text] = named ?? ["kickoff", EXAMPLES.kickoff];
    revises = name === "plan";
    if (revises) usePlan("plan.md");
    return { text, calls: [{ name: toolName, args: exampleOf(name) }], streamMs: 300 };
  };
}

interface RpcRecord {
  type: string;
  method?: string;
  message?: string | { role: string; content: { text?: string }[] };
}

/** With no terminal, only the page can be answered: prints its link, and then what the model says. */
function relayOutput(pi: ChildProcess, home: string): void {
  if (!pi.stdout) return;
  let awaitsLateAnswer = false;
  onRecords<RpcRecord>(pi.stdout, ({ type, method, message }) => {
    if (method === "notify" && typeof message === "string") {
      // The link that the TUI would show, which lists the other agents too.
      const tokens = serversIn(home).flatMap((server) => Object.values(server.tokens));
      console.log(
        tokens.reduce(
          (text, { own, all }) => text.replace(own, all),
          message.replace("Answer here or on", "Answer on"),
        ),
      );
      if (message.includes("No page")) pi.kill();
    } else if (type === "message_end" && typeof message === "object" && message.role === "assistant") {
      const said = message.content.map((part) => part.text ?? "").join("");
      if (said) console.log(said);
      awaitsLateAnswer = said === WORKED_ON;
    } else if (type === "agent_end" && !awaitsLateAnswer) pi.stdin?.end();
  });
  pi.stdin?.write(`${JSON.stringify({ type: "prompt", message: FIRST_PROMPT })}\n`);
}

/** Runs real Pi with this extension and a scripted model, in a scratch agent folder. */
export async function runDemo(given: string[]): Promise<number> {
  const {
    values,
    positionals: [file],
  } = parseArgs({ args: given, allowPositionals: true, options: { agents: { type: "string", default: "0" } } });
  const count = Number(values.agents);
  if (!/^\d+$/.test(values.agents) || count > MAX_AGENTS)
    throw new Error(`--agents takes a number from 0 to ${MAX_AGENTS}.`);
  const here = process.env.INIT_CWD ?? process.cwd();
  const questions = file ? await readQuestions(resolve(here, file)) : undefined;
  const interactive = process.stdin.isTTY && process.stdout.isTTY;
  const home = mkdtempSync(join(tmpdir(), "pi-ask-web-demo-"));
  const project = join(home, "crux-booking");
  cpSync(join(ROOT, "examples"), join(project, "examples"), { recursive: true });
  const { toolName } = (await loadSettings(home)).settings;
  const model = await startModel(scriptFor(questions, toolName, interactive, project));
  let others: BackgroundAgents | undefined;
  try {
    writeFileSync(join(home, "settings.json"), JSON.stringify({ quietStartup: true }));
    const env = {
      ...process.env,
      ...useScriptedModel(home, model.url),
      ...(!interactive && { PI_ASK_WEB_PAGE: "true" }),
    };
    const mode = interactive ? [FIRST_PROMPT] : ["--mode", "rpc"];
    const args = [RUNS_CURRENT_PI ? PI.current : PI.old, ...MODEL_ARGS, "--no-extensions", "--no-skills", "-e", ROOT];
    others = startBackgroundAgents(count, args, env, home);
    const pi = spawn(process.execPath, [...args, ...mode], {
      cwd: file ? here : project,
      env,
      stdio: interactive ? "inherit" : ["pipe", "pipe", "inherit"],
    });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => pi.kill());
    relayOutput(pi, home);
    const [code] = await once(pi, "close");
    return code ?? 1;
  } finally {
    await others?.stop();
    model.close();
    for (const { pid } of serversIn(home)) if (isAlive(pid)) process.kill(pid);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
