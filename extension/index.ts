// Pi loads this file at every start, and each further file costs time: everything else waits until it is needed.
import { statSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type ToolDefinition,
} from "@mariozechner/pi-coding-agent";
import { decodeKittyPrintable, isKeyRelease, type KeyId, matchesKey, Text } from "@mariozechner/pi-tui";
import { PI_DESCRIPTION, PI_PARAMETERS } from "./core/tool.ts";
import type { PiAgent } from "./pi/agent.ts";
import type { ProcessState } from "./pi/process-state.ts";
import type { CallChecks } from "./pi/tool/call-checks.ts";

const UPDATED = "pi-ask-web was updated while Pi was running. Type /reload to finish the update.";

/** Changes when the package is installed again, pulled to another version or rebuilt. */
function installStamp(): string {
  const files = ["../package.json", "../dist/server/main.js"].map((path) => new URL(path, import.meta.url));
  return files
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => [stats?.ino, stats?.mtimeMs])
    .join();
}
const loadedStamp = installStamp();

/** After an update, a file that was not loaded yet can be missing, or no longer fit those that were. */
function explain(error: unknown): never {
  throw installStamp() === loadedStamp ? error : new Error(UPDATED);
}

function explainMissingFile(error: unknown): never {
  if (/cannot find (module|package)/i.test(String(error))) explain(error);
  throw error;
}

/** Pi's hooks for repair and rendering are synchronous, so their code comes through its loader's `require`. */
let synchronous: typeof import("./pi/tool/synchronous.ts") | undefined;
function loadSynchronous(): typeof import("./pi/tool/synchronous.ts") {
  try {
    synchronous ??= require("./pi/tool/synchronous.ts") as typeof import("./pi/tool/synchronous.ts");
    return synchronous;
  } catch (error) {
    return explain(error);
  }
}

/** Most users never rename the tool, and need not wait for the file to be decoded to find that out. */
async function readToolName(): Promise<string> {
  // The first ask reports a file that is there but cannot be read.
  const file = await readFile(join(getAgentDir(), "ask-web.json"), "latin1").catch(() => "");
  // The pattern also finds the word among the bytes of UTF-16.
  if (!process.env.PI_ASK_WEB_TOOL_NAME && !/t.?o.?o.?l/i.test(file)) return "ask_user";
  return (await (await import("./core/settings.ts")).loadSettings(getAgentDir())).settings.toolName;
}

/** Whether a killed Pi may have left secret files, or the store was last swept over a day ago. */
async function needsCleanUp(): Promise<boolean> {
  const [secrets, swept] = await Promise.all([
    readdir(join(getAgentDir(), "ask-web-secrets")).catch(() => []),
    stat(join(getAgentDir(), "ask-web", "asks", "swept")).catch(() => undefined),
  ]);
  return secrets.length > 0 || (swept !== undefined && Date.now() - swept.mtimeMs > 24 * 3600 * 1000);
}

/** A server takes this word out of its record when it exits. Loading a file to check more would slow every Pi. */
async function mayHaveServer(): Promise<boolean> {
  const folder = join(getAgentDir(), "ask-web");
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith("server-"));
  const records = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8").catch(() => "")));
  return records.some((record) => record.includes('"running"'));
}

function calledSinceLastPrompt(ctx: ExtensionContext, name: string): boolean {
  const last = ctx.sessionManager.getBranch().findLast((entry) => {
    if (entry.type !== "message") return false;
    return entry.message.role === "user" || callsIn(entry.message).some((call) => call.name === name);
  });
  return last?.type === "message" && last.message.role === "assistant";
}

function hasAsked(ctx: ExtensionContext): boolean {
  return ctx.sessionManager.getEntries().some((entry) => entry.type === "custom" && entry.customType === "ask-web-ask");
}

function callsIn(message: { role: string; content?: unknown }): { id: string; name: string }[] {
  if (message.role !== "assistant" || !Array.isArray(message.content)) return [];
  return message.content.filter((block) => block.type === "toolCall");
}

type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult">;
/** The old Pi lacks this method. */
type CurrentPi = ExtensionAPI & {
  registerToolRenderer?(resolve: (name: string, next: () => Renderers | undefined) => Renderers | undefined): void;
};

function renderersFor(name: string): Renderers {
  const text = (content: string): Text => new Text(content, 0, 0);
  return {
    renderCall: (args, theme) => text(loadSynchronous().renderCall(name, args, theme)),
    renderResult: (result, { expanded }, theme, { args }) =>
      text(loadSynchronous().renderResult(result, expanded, theme, args)),
  };
}

export default function askWeb(pi: ExtensionAPI): void {
  const globals = globalThis as Record<symbol, ProcessState | undefined>;
  const state: ProcessState = globals[Symbol.for("pi-ask-web")] ?? {};
  globals[Symbol.for("pi-ask-web")] = state;
  let toolName: string | undefined;
  let agent: Promise<PiAgent> | undefined;
  let starting = false;
  let runs = 0;
  let updateReported = false;
  let checks: CallChecks | undefined;
  /** The arguments of the calls that the model is writing, as text. Pi keeps only what it could parse of them. */
  let streamed = new Map<string, string>();
  const typing = { at: 0 };

  function hide(spellings: string[]): void {
    if (spellings.length > 0)
      state.secrets = [...spellings, ...(state.secrets ?? [])].sort((a, b) => b.length - a.length);
  }

  const mask = <T>(value: T): T => (state.secrets ? loadSynchronous().mask(value, state.secrets) : value);

  async function load(): Promise<PiAgent> {
    // Before the import: a `require` during the import could get a shared module that is only half loaded.
    loadSynchronous();
    const session = { protocol: 4, pi, typing, hide, mask } as const;
    agent ??= import("./pi/agent.ts").then((module) => module.createPiAgent(session)).catch(explain);
    return agent;
  }
  state.extension = load;

  /** Undefined if it was never loaded, or failed to load. */
  const ifLoaded = async (): Promise<PiAgent | undefined> => agent?.catch(() => undefined);

  function reportUpdate(ctx: ExtensionContext): void {
    if (updateReported || installStamp() === loadedStamp) return;
    updateReported = true;
    ctx.ui.notify(UPDATED, "warning");
  }

  function onShortcut(key: KeyId, description: string, action: "openTab" | "openMenu"): void {
    pi.registerShortcut(key, {
      description,
      async handler(ctx) {
        reportUpdate(ctx);
        await (await load().catch((error: Error) => ctx.ui.notify(error.message, "warning")))?.[action](ctx);
      },
    });
  }
  onShortcut("alt+o", "Open the tab for questions", "openTab");
  onShortcut("alt+r", "Answer an open ask, or start a review", "openMenu");

  function register(name: string): void {
    toolName = name;
    state.toolName = name;
    pi.registerTool({
      name,
      label: "Ask user",
      description: PI_DESCRIPTION,
      promptSnippet: "Ask the user and wait for the answers",
      parameters: PI_PARAMETERS,
      executionMode: "sequential",
      // Keeps the current Pi's codemode scripts from calling it. The old Pi's types lack the field.
      ...{ exposure: "model-only" },
      prepareArguments(args) {
        // Repair would blame a cut-off call for what it lacks.
        const reason = checks?.refuseArguments(args);
        if (reason) throw new Error(reason);
        return loadSynchronous().repairArguments(args);
      },
      async execute(id, args, signal, _onUpdate, ctx) {
        const reason = checks?.refuseAsk(id);
        if (reason) throw new Error(reason);
        const result = await (await load()).runTool(id, args, ctx, signal).catch(explainMissingFile);
        if (result.details.status === "pending") checks?.didNotWait(id);
        return result;
      },
      ...renderersFor(name),
    });
  }

  // After /reload and /resume, the current Pi draws the conversation before the tool is registered again.
  (pi as CurrentPi).registerToolRenderer?.((name, next) => {
    return next() ?? (name === state.toolName ? renderersFor(name) : undefined);
  });
  pi.registerMessageRenderer("ask-web-answers", (message, { expanded }, theme) => {
    return new Text(loadSynchronous().renderResult(message, expanded, theme), 1, 0);
  });

  /** Notes when the user last typed, so that a new ask ignores the rest of their sentence. Enter ends the sentence. */
  function noteTyping(data: string): undefined {
    if (isKeyRelease(data)) return;
    if (data !== "\n" && matchesKey(data, "enter")) typing.at = 0;
    else if (data >= " " || data.startsWith("\x1b[200~") || decodeKittyPrintable(data)) typing.at = performance.now();
  }

  // Registering at load would stop Pi from starting if another package had the same tool name.
  pi.on("session_start", async (_event, ctx) => {
    if (ctx.hasUI) ctx.ui.onTerminalInput(noteTyping);
    if (toolName) return;
    const name = await readToolName();
    const rival = pi.getAllTools().find((tool) => tool.name === name);
    if (rival) {
      if (!state.clashReported) ctx.ui.notify(loadSynchronous().describeClash(name, rival.sourceInfo), "warning");
      state.clashReported = true;
      return;
    }
    register(name);
    starting = true;
  });

  // Resume here, after every extension's session_start: Herdr's integration drops events that precede its own.
  pi.on("resources_discover", async ({ reason }, ctx) => {
    if (!starting || !toolName) return;
    starting = false;
    needsCleanUp()
      .then(async (needed) => needed && (await load()).cleanUp())
      .catch(() => {});
    const mayAskAgain = ctx.hasUI && calledSinceLastPrompt(ctx, toolName);
    if (!mayAskAgain && !hasAsked(ctx)) return;
    const calls = mayAskAgain ? loadSynchronous().interruptedCalls(ctx.sessionManager.getBranch(), toolName) : [];
    const { findLeftOver } = await import("./pi/resume/left-over.ts");
    const leftOver = findLeftOver(getAgentDir(), ctx, calls);
    if (leftOver) await (await load()).resume(leftOver, ctx, reason === "reload");
  });

  // The summariser gets only the start of a tool's result, but a user's message whole. The session is not changed.
  pi.on("session_before_compact", ({ preparation }) => {
    for (const messages of [preparation.messagesToSummarize, preparation.turnPrefixMessages]) {
      for (const [index, message] of messages.entries()) {
        if (message.role !== "toolResult" || message.toolName !== toolName || message.isError) continue;
        const label = { type: "text", text: `(Result of ${toolName})\n` } as const;
        messages[index] = { role: "user", content: [label, ...message.content], timestamp: message.timestamp };
      }
    }
  });

  pi.on("message_update", ({ assistantMessageEvent: event }, ctx) => {
    if ((event.type !== "toolcall_start" && event.type !== "toolcall_delta") || !ctx.hasUI) return;
    const block = event.partial.content[event.contentIndex];
    if (block?.type !== "toolCall" || block.name !== toolName) return;
    if (event.type === "toolcall_delta") {
      streamed.set(block.id, (streamed.get(block.id) ?? "") + event.delta);
      return;
    }
    streamed.delete(block.id);
    // Whatever fails here fails again in the call itself, which reports it.
    load()
      .then((loaded) => loaded.expectCall(ctx))
      .catch(() => {});
  });

  pi.on("message_end", ({ message }, ctx) => {
    if (message.role !== "assistant") return;
    const calls = callsIn(message);
    const ask = calls.find((call) => call.name === toolName);
    checks = undefined;
    if (!ask) return;
    reportUpdate(ctx);
    try {
      checks = loadSynchronous().checkCalls(calls, message.stopReason, ask.name, streamed);
      streamed = new Map();
    } catch {
      // The call fails for the same reason, and reports it. Here Pi would print a stack trace.
    }
  });

  pi.on("tool_call", ({ toolCallId }) => {
    const reason = checks?.refuseOther(toolCallId);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on("tool_result", async ({ content, details }) => {
    if (!state.secrets) return undefined;
    await loadSynchronous().maskOutputFile(details, state.secrets);
    return loadSynchronous().mask({ content, details }, state.secrets);
  });

  // The output of the user's own `!` commands passes no hook before the session has it, but the model's copy does.
  pi.on("context", ({ messages }) => {
    if (!state.secrets) return undefined;
    return {
      messages: messages.map((message) => (message.role === "bashExecution" ? mask(message) : message)),
    };
  });

  // Pi draws a running tool's output from this same object, and has no hook to replace it.
  pi.on("tool_execution_update", ({ partialResult }) => {
    if (state.secrets && partialResult)
      Object.assign(partialResult, loadSynchronous().mask(partialResult, state.secrets, true));
  });

  // A turn ends only after its tools, which can be slow. By this event Pi has saved the message that called them.
  pi.on("tool_execution_start", () => ifLoaded().then((loaded) => loaded?.noteWhatWasSaid()));

  pi.on("turn_end", async () => (await ifLoaded())?.turnEnded());

  async function listAsIdle(ctx: ExtensionContext): Promise<void> {
    if (!ctx.hasUI || !toolName) return;
    const run = runs;
    if (!(await mayHaveServer())) return;
    const { hasTab } = await import("../server/quick-look.ts");
    const loaded = hasTab(getAgentDir()) && (await load());
    if (loaded && run === runs) await loaded.listAsIdle(ctx);
  }

  pi.on("agent_start", () => void runs++);

  pi.on("agent_end", async (_event, ctx) => {
    // Nothing waits for this. If it fails, the tab only does not list the agent.
    listAsIdle(ctx).catch(() => {});
    (await ifLoaded())?.agentStopped();
  });

  pi.on("session_shutdown", async () => {
    if (state.extension === load) state.extension = undefined;
    await (await ifLoaded())?.shutdown();
  });
}
