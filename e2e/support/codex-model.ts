// A stand-in for Codex's model: OpenAI's streaming Responses endpoint, on loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";

/** The model says one thing a turn, as an item of that API. */
export const says = (text: string) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});

export const callsTool = (args: unknown, name = "ask_user") => ({
  type: "function_call",
  call_id: `call_${randomUUID().slice(0, 8)}`,
  namespace: "mcp__pi_ask_web",
  name,
  arguments: JSON.stringify(args),
});

/** How Codex has a model call an MCP tool by default. */
export const callsToolFromScript = (args: unknown) => ({
  type: "custom_tool_call",
  call_id: `call_${randomUUID().slice(0, 8)}`,
  name: "exec",
  input: `text(await tools.mcp__pi_ask_web__ask_user(${JSON.stringify(args)}))`,
});

/** `script` answers the requests of the conversation. */
export async function startCodexModel(script: (request) => object) {
  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, async (request, response) => {
    const body = await readBody(request).catch(() => "");
    if (!body || request.url !== "/v1/responses") return void response.writeHead(404).end();
    const id = `resp_${randomUUID()}`;
    const events = [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: { id: `item_${randomUUID()}`, ...script(JSON.parse(body)) } },
      { type: "response.completed", response: { id } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
