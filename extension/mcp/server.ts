// `pi-ask-web mcp`. It uses the SDK's low-level server, since the other would refuse arguments that can be repaired.
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json" with { type: "json" };
import { describeError } from "../../shared/text/excerpt.ts";
// Loaded now and not at the first ask: a server runs for days, and an update replaces the files.
import "../core/page/surface.ts";
import { createSecretFiles } from "../core/secrets.ts";
import { loadSettings } from "../core/settings.ts";
import { DESCRIPTION, PARAMETERS } from "../core/tool.ts";
import { createMcpAgent } from "./agent.ts";
import { openChannels } from "./channels.ts";
import { CODEX } from "./clients.ts";

function readLimitMs(args: string[]): number | undefined {
  if (args.length === 0) return undefined;
  const [, seconds] = /^--limit[ =]([1-9]\d*)$/.exec(args.join(" ")) ?? [];
  if (!seconds) throw new Error("Usage: pi-ask-web mcp [--limit SECONDS]");
  return Number(seconds) * 1000;
}

/** With these, Codex needs no approval for a call. `readOnlyHint` would let other calls run beside it. */
const HINTS = { destructiveHint: false, openWorldHint: false };

function askTool(name: string): Tool {
  return {
    name,
    description: DESCRIPTION,
    inputSchema: PARAMETERS as Tool["inputSchema"],
    annotations: { title: "Ask user", ...HINTS },
    _meta: { "anthropic/alwaysLoad": true },
  };
}

function lateAnswerTool(name: string): Tool {
  return {
    name,
    description: "Returns the user's late answers to your earlier questions. Call it when a message says there is one.",
    inputSchema: { type: "object", properties: {} },
    annotations: { title: "Read late answer", ...HINTS },
  };
}

/** Serves on stdio until the client closes it or sends a signal. `folder` is Pi's agent folder. */
export async function serveMcp(folder: string, args: string[]): Promise<void> {
  const limitMs = readLimitMs(args);
  const { toolName } = (await loadSettings(folder)).settings;
  const server = new Server({ name: "pi-ask-web", version }, { capabilities: { tools: {} } });
  const lateTool = `${toolName}_late_answer`;
  const agent = createMcpAgent(folder, lateTool);
  const isCodex = (): boolean => server.getClientVersion()?.name === CODEX;
  const tools = (): Tool[] => [askTool(toolName), ...(isCodex() ? [lateAnswerTool(lateTool)] : [])];
  // A server that was killed has left its secrets behind.
  await createSecretFiles(folder).sweep();

  async function call(tool: string, given: unknown, context: ServerContext): Promise<CallToolResult> {
    const { _meta: meta = {}, signal } = context.mcpReq;
    const { name = "", title } = server.getClientVersion() ?? {};
    const form = server.getClientCapabilities()?.elicitation?.form !== undefined;
    const caller = { name, title, form, progress: meta.progressToken !== undefined, meta, limitMs };
    const channels = openChannels(context);
    try {
      const running =
        tool === lateTool ? agent.readLateAnswers(caller) : agent.runTool(given, caller, channels, signal);
      // No `structuredContent`: given that, Claude Code and Codex drop the text.
      return { content: await running };
    } catch (error) {
      return { content: [{ type: "text", text: describeError(error) }], isError: true };
    } finally {
      channels.stop();
    }
  }

  server.setRequestHandler("tools/list", () => ({ tools: tools() }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    if (!tools().some(({ name }) => name === params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No such tool. To ask, call ${toolName}.`);
    return call(params.name, params.arguments ?? {}, context);
  });
  server.oninitialized = () => isCodex() && agent.codexStarted();
  const closed = new Promise<void>((resolve) => {
    // The SDK cancels the waiting calls right after this, which would end their asks as the user's abort does.
    server.onclose = () => resolve(agent.shutdown());
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void server.close());
  // Past its own limit the transport would close without a reply. A call that is too large is refused with the reason.
  const limits = { maxBufferSize: Number.POSITIVE_INFINITY };
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, limits));
  await closed;
  // An open stdin would keep the process running after a signal.
  process.stdin.destroy();
}
