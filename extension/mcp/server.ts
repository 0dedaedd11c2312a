// `pi-ask-web mcp`. It uses the SDK's low-level server, since the other would refuse arguments that can be repaired.
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json" with { type: "json" };
import { describeError } from "../../shared/text/excerpt.ts";
// Loaded now and not at the first ask: a server runs for days, and an update replaces the files.
import "../core/page/surface.ts";
import { createSecretFiles } from "../core/secrets.ts";
import { loadSettings } from "../core/settings.ts";
import { DESCRIPTION, PARAMETERS } from "../core/tool.ts";
import { createMcpAgent, type McpAgent } from "./agent.ts";
import { createRunAcrossRetries, type RunCall, runInOneRequest } from "./channels.ts";
import { type Caller, CODEX, needsEarlierProtocol } from "./clients.ts";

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

/** What each request says of its client since the protocol of 2026-07-28. The SDK has checked its shape. */
interface Envelope {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

function callerOf(server: Server, { mcpReq }: ServerContext): Caller {
  const envelope: Envelope = mcpReq.envelope ?? {};
  const { name = "", title } = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion() ?? {};
  const { elicitation } = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
  // A client that names no kind of elicitation shows forms.
  const form = elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
  const meta = mcpReq._meta ?? {};
  return { name, title, form, progress: meta.progressToken !== undefined, meta };
}

interface Serving {
  agent: McpAgent;
  toolName: string;
  lateTool: string;
  limitMs: number | undefined;
}

function createServer({ agent, toolName, lateTool, limitMs }: Serving, runCall: RunCall): Server {
  const server = new Server({ name: "pi-ask-web", version }, { capabilities: { tools: {} } });
  const isCodex = (): boolean => server.getClientVersion()?.name === CODEX;
  const tools = (): Tool[] => [askTool(toolName), ...(isCodex() ? [lateAnswerTool(lateTool)] : [])];

  // A client that is refused here goes on with `initialize`.
  server.use("server/discover", (request, context, next) => {
    if (needsEarlierProtocol(callerOf(server, context).name))
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    return next(request, context);
  });
  server.setRequestHandler("tools/list", () => ({ tools: tools() }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    if (!tools().some(({ name }) => name === params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No such tool. To ask, call ${toolName}.`);
    const caller = { ...callerOf(server, context), limitMs };
    return runCall(context, async (channels, cancelled): Promise<CallToolResult> => {
      try {
        const running =
          params.name === lateTool
            ? agent.readLateAnswers(caller)
            : agent.runTool(params.arguments ?? {}, caller, channels, cancelled);
        // No `structuredContent`: given that, Claude Code and Codex drop the text.
        return { content: await running };
      } catch (error) {
        return { content: [{ type: "text", text: describeError(error) }], isError: true };
      }
    });
  });
  server.oninitialized = () => isCodex() && agent.codexStarted();
  return server;
}

/** Serves on stdio until the client closes it or sends a signal. `folder` is Pi's agent folder. */
export async function serveMcp(folder: string, args: string[]): Promise<void> {
  const limitMs = readLimitMs(args);
  const { toolName } = (await loadSettings(folder)).settings;
  const lateTool = `${toolName}_late_answer`;
  const agent = createMcpAgent(folder, lateTool);
  const serving = { agent, toolName, lateTool, limitMs };
  // A server that was killed has left its secrets behind.
  await createSecretFiles(folder).sweep();

  // Past its own limit the transport would close without a reply. A call that is too large is refused with the reason.
  const limits = { maxBufferSize: Number.POSITIVE_INFINITY };
  const transport = new StdioServerTransport(process.stdin, process.stdout, limits);
  serveStdio(({ era }) => createServer(serving, era === "modern" ? createRunAcrossRetries() : runInOneRequest), {
    transport,
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void transport.close());
  await new Promise<void>((resolve) => {
    const cancelCalls = transport.onclose;
    transport.onclose = () => {
      // First, since the SDK's cancel would end the asks as the user's abort does.
      resolve(agent.shutdown());
      cancelCalls?.();
    };
  });
  // An open stdin would keep the process running after a signal.
  process.stdin.destroy();
}
