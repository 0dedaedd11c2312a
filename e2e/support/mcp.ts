import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { COMMAND } from "./agents.ts";
import { type Host, LINK_MS } from "./host.ts";

/**
 * `pi-ask-web mcp`, with the SDK's own client. With `forms`, the client shows forms, which stay until they are closed.
 * With `protocol`, it speaks only that version.
 */
export async function startMcp(
  host: Host,
  { name = "My editor", forms: showsForms = false, args = [], env = {}, protocol = "", command = undefined } = {},
) {
  const capabilities = showsForms ? { elicitation: {} } : {};
  const mode = protocol ? { pin: protocol } : "legacy";
  const client = new Client({ name, version: "1" }, { capabilities, versionNegotiation: { mode } });
  const forms = [];
  if (showsForms)
    client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) => {
      return new Promise((resolve) => {
        forms.push({ message: params.message, withdrawn: mcpReq.signal, close: (action) => resolve({ action }) });
      });
    });
  const { program, ...options } = command ?? {
    program: process.execPath,
    args: [COMMAND, "mcp", ...args],
    cwd: host.cwd,
    env: { ...host.env, BROWSER: "", ...env },
  };
  const transport = new StdioClientTransport({ command: program, ...options });
  host.stops.push(() => client.close());
  await client.connect(transport);
  const call = (given: object, options = {}) =>
    client.callTool({ name: "ask_user", arguments: given }, { timeout: LINK_MS, ...options });
  return {
    client,
    pid: transport.pid,
    forms,
    call,
    /** The text of the call's result. */
    ask: async (given: object, options = {}) => (await call(given, options)).content[0].text,
  };
}
