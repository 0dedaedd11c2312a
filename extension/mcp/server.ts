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

function readLimitMs(args: string[]): number | undefined {
  if (args.length === 0) return undefined;
  const [, seconds] = /^--limit[ =]([1-9]\d*)$/.exec(args.join(" ")) ?? [];
  if (!seconds) throw new Error("Usage: pi-ask-web mcp [--limit SECONDS]");
  return Number(seconds) * 1000;
}

function toolNamed(name: string): Tool {
  return {
    name,
    description: DESCRIPTION,
    inputSchema: PARAMETERS as Tool["inputSchema"],
    // With these, Codex needs no approval for the call. `readOnlyHint` would let other calls run beside it.
    annotations: { title: "Ask user", destructiveHint: false, openWorldHint: false },
    _meta: { "anthropic/alwaysLoad": true },
  };
}

/** Serves on stdio until the client closes it or sends a signal. `folder` is Pi's agent folder. */
export async function serveMcp(folder: string, args: string[]): Promise<void> {
  const limitMs = readLimitMs(args);
  const { toolName } = (await loadSettings(folder)).settings;
  const server = new Server({ name: "pi-ask-web", version }, { capabilities: { tools: {} } });
  const agent = createMcpAgent(folder);
  // A server that was killed has left its secrets behind.
  await createSecretFiles(folder).sweep();

  async function call(given: unknown, context: ServerContext): Promise<CallToolResult> {
    const { _meta: meta = {}, signal } = context.mcpReq;
    const { name = "", title } = server.getClientVersion() ?? {};
    const form = server.getClientCapabilities()?.elicitation?.form !== undefined;
    const caller = { name, title, form, progress: meta.progressToken !== undefined, meta, limitMs };
    const channels = openChannels(context);
    try {
      // No `structuredContent`: given that, Claude Code and Codex drop the text.
      return { content: await agent.runTool(given, caller, channels, signal) };
    } catch (error) {
      return { content: [{ type: "text", text: describeError(error) }], isError: true };
    } finally {
      channels.stop();
    }
  }

  server.setRequestHandler("tools/list", () => ({ tools: [toolNamed(toolName)] }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    if (params.name !== toolName)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `The only tool is ${toolName}.`);
    return call(params.arguments ?? {}, context);
  });
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void server.close());
  // Past its own limit the transport would close without a reply. A call that is too large is refused with the reason.
  const limits = { maxBufferSize: Number.POSITIVE_INFINITY };
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, limits));
  await closed;
  await agent.shutdown();
  // An open stdin would keep the process running after a signal.
  process.stdin.destroy();
}
