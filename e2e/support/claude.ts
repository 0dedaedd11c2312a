// Real Claude Code on a pseudo-terminal, with a scripted model.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Turn, textOf } from "../../scripts/scripted-model.ts";
import { COMMAND } from "./agents.ts";
import { startClaudeModel } from "./claude-model.ts";
import { type ClientHome, createClientHome } from "./clients.ts";
import { call, type Host, until } from "./host.ts";
import { expect, heading, listening } from "./test.ts";
import { KEY, startTerminal } from "./tui.ts";

const DUMMY_KEY = "sk-ant-not-a-real-key-for-tests";

/** A question as Claude's own tool takes it. An option is a label, or the whole option. */
export const claudeQuestion = (question: string, options: (string | object)[], multiSelect = false) => ({
  question,
  header: question.match(/(\w{1,12})\W*$/)[1],
  multiSelect,
  options: options.map((label) => (typeof label === "string" ? { label, description: `About ${label}` } : label)),
});
export const askUserQuestion = (...questions: object[]) => call({ questions }, "AskUserQuestion");

/** A turn, or a function of the request that gives one. */
type Script = Turn | ((request) => Turn);

/**
 * Starts it on a prompt, which the model answers with `turns`, or with `prompt: ""` on none. Run `client.setUp("claude")`
 * first for our hooks.
 */
export async function startClaude(
  host: Host,
  client: ClientHome,
  turns: Script[],
  { args = ["--permission-mode", "default"], env = {}, prompt = "Ask me." } = {},
) {
  const requests = [];
  const model = await startClaudeModel((request) => {
    requests.push(request);
    const turn = turns.shift() ?? { text: "Understood." };
    return typeof turn === "function" ? turn(request) : turn;
  });
  host.stops.push(model.close);
  const answered = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [host.cwd]: { hasTrustDialogAccepted: true } },
  };
  const config = join(client.home, ".claude.json");
  const { mcpServers } = existsSync(config) ? JSON.parse(readFileSync(config, "utf8")) : { mcpServers: {} };
  writeFileSync(config, JSON.stringify({ ...answered, mcpServers }));
  const command = client.command("claude", prompt ? [...args, prompt] : args, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    ...env,
  });
  const tui = startTerminal(host, command, 100, 50);
  const results = () =>
    (requests.at(-1)?.messages ?? [])
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(textOf);

  return {
    ...tui,
    requests,
    turns,
    /** The tool results that the model has been sent. */
    results,
    /** The nth of them, once it is there. */
    result: (index = 0) => until(() => results()[index], `Claude's tool result ${index}`),
    /** The late answers in the conversation as the model was last sent it, each with the whole text around it. */
    lateAnswers: () =>
      (requests.at(-1)?.messages ?? [])
        .flatMap(({ content }) => (typeof content === "string" ? [content] : content.map(({ text }) => text ?? "")))
        .filter((text) => text.includes("Late answer")),
    /** Sends a prompt, which the model answers with `next`. */
    async prompt(text: string, ...next: Script[]) {
      turns.push(...next);
      tui.type(text);
      await tui.sees(new RegExp(`${text}\\s*\\n──`));
      tui.type(KEY.enter);
    },
    /** All that Claude Code has saved of its conversations. */
    transcripts() {
      const folder = join(client.home, ".claude", "projects");
      const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
      return names
        .flatMap((name) => (name.endsWith(".jsonl") ? readFileSync(join(folder, name), "utf8") : []))
        .join("");
    },
  };
}

/** The turns in which the model writes a plan to the file that Claude Code names, and presents it. */
export const presentPlan = (content: string): Script[] => [
  (request) => call({ file_path: planFileIn(request), content }, "Write"),
  call({}, "ExitPlanMode"),
];
export const planFileIn = (request) => JSON.stringify(request.messages).match(/\/[^\s"][^"\\:]*\/plans\/[\w-]+\.md/)[0];

/** Sets Claude Code up as a user does, and gives the link that `pi-ask-web open` prints. */
export async function setUpClaude(host: Host) {
  const client = await createClientHome(host);
  await client.setUp("claude");
  const link = await startTerminal(host, { args: [COMMAND, "open"], cwd: host.cwd, env: client.env }).link();
  return { client, link };
}

/** Makes Claude Code close its dialog after this long without a key, as `askUserQuestionTimeout` does after minutes. */
export const awayAfter = (ms: number) => ({ CLAUDE_AFK_TIMEOUT_MS: String(ms), CLAUDE_AFK_COUNTDOWN_MS: "100" });

/** Leaves only our hooks, as in a Claude Code that loads no mods. */
export const removeMod = (client: ClientHome) => rmSync(join(client.home, ".claude", "skills"), { recursive: true });

/** Changes the hooks that set-up wrote. */
export function editHooks(client: ClientHome, edit: (hooks) => void) {
  const file = join(client.home, ".claude", "settings.json");
  const settings = JSON.parse(readFileSync(file, "utf8"));
  edit(settings.hooks);
  writeFileSync(file, JSON.stringify(settings));
}

/**
 * Holds back our hook's decision, so that the terminal wins a close race. Returns a function that lets one decision
 * through.
 */
export function holdDecisions(client: ClientHome) {
  const preload = join(client.home, "hold.cjs");
  const gate = join(client.home, "gate");
  writeFileSync(
    preload,
    `const { existsSync, rmSync, writeSync } = require("node:fs");
    process.stdout.write = (text) => setInterval(() => {
      if (!existsSync(__filename)) process.exit();
      if (!existsSync(${JSON.stringify(gate)})) return;
      rmSync(${JSON.stringify(gate)});
      writeSync(1, text);
      process.exit();
    }, 20);`,
  );
  editHooks(client, (hooks) => hooks.PermissionRequest[0].hooks[0].args.unshift("--require", preload));
  return async () => {
    writeFileSync(gate, "");
    await until(() => !existsSync(gate), "the hook's decision");
  };
}

/** Waits until the page shows this question and takes keys. */
export async function asked(page, title: string) {
  await expect(heading(page, title)).toBeVisible();
  await listening(page);
}

/** On the page of an ask that has ended: what the user gave, and the text that they did not send. */
export const modelGot = (page) => page.getByRole("main").getByLabel("What the model got");
export const keptText = (page) => page.getByRole("main").getByLabel("What you wrote");

/** The variables under which our hooks read a transcript in a format that they do not know. */
export function withUnknownTranscript(client: ClientHome) {
  const preload = join(client.home, "other-format.cjs");
  writeFileSync(
    preload,
    `const fs = require("node:fs");
    const { readSync } = fs;
    fs.readSync = (descriptor, bytes, ...rest) => {
      const count = readSync(descriptor, bytes, ...rest);
      for (let at; Buffer.isBuffer(bytes) && (at = bytes.indexOf('"message":{')) >= 0; ) bytes.write('"payload":{', at);
      return count;
    };
    require("node:module").syncBuiltinESMExports();`,
  );
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
}
