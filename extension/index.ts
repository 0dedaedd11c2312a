// Pi loads this file at every start, and each further file costs time: everything else waits until it is needed.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import { decodeKittyPrintable, isKeyRelease, matchesKey, Text } from "@mariozechner/pi-tui";
import type { TSchema } from "typebox";
import type { Runtime } from "./core/runtime.ts";
import type { ProcessState } from "./pi/process-state.ts";

const DESCRIPTION =
  "Ask the user questions and wait for the answers. Use it instead of asking in prose: before an irreversible step, " +
  "when the choice is the user's, or when a fact is missing. Batch related questions. Choices always offer Other. " +
  "Make it the last call in your message. Returns a line per question; a skip, cancel or timeout approves nothing.";

const string = (description: string): object => ({ type: "string", description });

// A plain object without anyOf, oneOf or const, which providers reject or strip. Every request pays for each word.
const PARAMETERS: TSchema = {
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
    file: string("Path of a plan or diff to show for review and comments"),
    timeout: { type: "number", description: "Milliseconds; 0 or omitted: none" },
  },
};

const STALE_CALL =
  "Not run: this call was written before the user answered. Read the answer, then issue it again if it still applies.";

const CUT_OFF_CALL = "Not asked: the arguments were cut off by the token limit. Ask again, more briefly.";

/** Pi's hooks for repair and rendering are synchronous, so their code comes through its loader's `require`. */
let synchronous: typeof import("./pi/tool/synchronous.ts") | undefined;
function loadSynchronous(): typeof import("./pi/tool/synchronous.ts") {
  synchronous ??= require("./pi/tool/synchronous.ts") as typeof import("./pi/tool/synchronous.ts");
  return synchronous;
}

/** Most users never rename the tool, and need not wait for the file to be decoded to find that out. */
async function readToolName(): Promise<string> {
  // The first ask reports a file that is there but cannot be read.
  const file = await readFile(join(getAgentDir(), "ask-web.json"), "latin1").catch(() => "");
  // The pattern also finds the word among the bytes of UTF-16.
  if (!process.env.PI_ASK_WEB_TOOL_NAME && !/t.?o.?o.?l/i.test(file)) return "ask_user";
  return (await (await import("./core/settings.ts")).loadSettings(getAgentDir())).settings.toolName;
}

function calledSinceLastPrompt(ctx: ExtensionContext, name: string): boolean {
  const last = ctx.sessionManager.getBranch().findLast((entry) => {
    if (entry.type !== "message") return false;
    return entry.message.role === "user" || callsIn(entry.message).some((call) => call.name === name);
  });
  return last?.type === "message" && last.message.role === "assistant";
}

function callsIn(message: { role: string; content?: unknown }): { id: string; name: string }[] {
  if (message.role !== "assistant" || !Array.isArray(message.content)) return [];
  return message.content.filter((block) => block.type === "toolCall");
}

export default function askWeb(pi: ExtensionAPI): void {
  const globals = globalThis as Record<symbol, ProcessState | undefined>;
  const state: ProcessState = globals[Symbol.for("pi-ask-web")] ?? {};
  globals[Symbol.for("pi-ask-web")] = state;
  let toolName: string | undefined;
  let runtime: Promise<Runtime> | undefined;
  let starting = false;
  let staleCalls = new Set<string>();
  let cutOffCall: string | undefined;
  const typing = { at: 0 };

  function load(): Promise<Runtime> {
    // First, or a later `require` could meet a shared module that the import has only half loaded.
    loadSynchronous();
    runtime ??= import("./core/runtime.ts").then((module) => module.createRuntime({ pi, typing }));
    return runtime;
  }
  state.extension = load;

  function register(name: string): void {
    const text = (content: string): Text => new Text(content, 0, 0);
    toolName = name;
    pi.registerTool({
      name,
      label: "Ask user",
      description: DESCRIPTION,
      promptSnippet: "Ask the user and wait for the answers",
      parameters: PARAMETERS,
      executionMode: "sequential",
      // Keeps the current Pi's codemode scripts from calling it. The old Pi's types lack the field.
      ...{ exposure: "model-only" },
      prepareArguments: (args) => loadSynchronous().repairArguments(args),
      async execute(id, args, signal, _onUpdate, ctx) {
        // The old Pi runs such a call, with whatever of its arguments could be parsed.
        if (id === cutOffCall) throw new Error(CUT_OFF_CALL);
        return (await load()).runTool(id, args, ctx, signal);
      },
      renderCall: (args, theme) => text(loadSynchronous().renderCall(name, args, theme)),
      renderResult: (result, { expanded }, theme, { args }) =>
        text(loadSynchronous().renderResult(result, expanded, theme, args)),
    });
    pi.registerMessageRenderer("ask-web-answers", (message, { expanded }, theme) => {
      return new Text(loadSynchronous().renderResult(message, expanded, theme), 1, 0);
    });
  }

  /** An ask that appears in the middle of a sentence waits for its end. A submitted prompt has ended. */
  function noteTyping(data: string): undefined {
    if (isKeyRelease(data)) return;
    if (data !== "\n" && matchesKey(data, "enter")) typing.at = 0;
    else if (data >= " " || data.startsWith("\x1b[200~") || decodeKittyPrintable(data)) typing.at = Date.now();
  }

  // Registering at load would stop Pi from starting if another package had the same tool name.
  pi.on("session_start", async (_event, ctx) => {
    if (ctx.hasUI) ctx.ui.onTerminalInput(noteTyping);
    if (toolName) return;
    const name = await readToolName();
    const rival = pi.getAllTools().find((tool) => tool.name === name);
    if (rival) {
      if (!state.clashTold) ctx.ui.notify(loadSynchronous().describeClash(name, rival.sourceInfo), "warning");
      state.clashTold = true;
      return;
    }
    register(name);
    starting = true;
  });

  // The first event after every extension's session_start. Herdr's integration drops what is emitted before its own.
  pi.on("resources_discover", async (_event, ctx) => {
    if (!starting || !toolName) return;
    starting = false;
    if (!ctx.hasUI || !calledSinceLastPrompt(ctx, toolName)) return;
    const calls = loadSynchronous().interruptedCalls(ctx.sessionManager.getBranch(), toolName);
    if (calls.length > 0) (await load()).askAgain(calls, ctx);
  });

  pi.on("message_update", ({ assistantMessageEvent: event }, ctx) => {
    if (event.type !== "toolcall_start" || !ctx.hasUI) return;
    const block = event.partial.content[event.contentIndex];
    if (block?.type !== "toolCall" || block.name !== toolName) return;
    // Whatever fails here fails again in the call itself, which reports it.
    load()
      .then((loaded) => loaded.expectCall(ctx))
      .catch(() => {});
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const calls = callsIn(message);
    cutOffCall = message.stopReason === "length" ? calls.at(-1)?.id : undefined;
    const first = calls.findIndex((call) => call.name === toolName);
    const later = first < 0 ? [] : calls.slice(first).filter((call) => call.name !== toolName);
    staleCalls = new Set(later.map((call) => call.id));
  });

  pi.on("tool_call", ({ toolCallId }) =>
    staleCalls.has(toolCallId) ? { block: true, reason: STALE_CALL } : undefined,
  );

  pi.on("turn_end", async () => (await runtime)?.turnEnded());

  pi.on("agent_start", async () => (await runtime)?.withdrawResumed());

  pi.on("session_shutdown", async () => {
    if (state.extension === load) state.extension = undefined;
    await (await runtime)?.shutdown();
  });
}
