import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadSettings } from "../extension/core/settings.ts";
import { decodeJson } from "../extension/core/text/decode.ts";
import { isAlive } from "../server/liveness.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { describeError } from "../shared/text/excerpt.ts";
import { type BackgroundAgents, MAX_AGENTS, startBackgroundAgents } from "./background-agents.ts";
import { copyExamples, createRepository } from "./demo-project.ts";
import { scriptFor, WORKED_ON } from "./demo-script.ts";
import { MODEL_ARGS, onRecords, PI, serversIn, useScriptedModel } from "./pi.ts";
import { startModel } from "./scripted-model.ts";
import { ROOT, RUNS_CURRENT_PI } from "./setup.mjs";

const FIRST_PROMPT = "Ask me your questions.";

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
  copyExamples(project);
  const hasRepository = !file && createRepository(project);
  const { toolName } = (await loadSettings(home)).settings;
  const model = await startModel(scriptFor({ file: questions, toolName, interactive, project, hasRepository }));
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
