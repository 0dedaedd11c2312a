// A stand-in for Claude Code's model: Anthropic's streaming endpoint, on loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import type { Turn } from "../../scripts/scripted-model.ts";

function eventsOf({ text, calls = [] }: Turn) {
  const blocks = [
    ...(text
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text },
          ],
        ]
      : []),
    ...calls.map(({ name, args }) => [
      { type: "tool_use", id: `toolu_${randomUUID().slice(0, 8)}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]),
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** `script` answers the requests of the conversation. Those without tools, such as for a title, get a word. */
export async function startClaudeModel(script: (request) => Turn) {
  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, async (request, response) => {
    const body = await readBody(request).catch(() => "");
    if (!body || request.url.split("?")[0] !== "/v1/messages") return void response.writeHead(404).end();
    const sent = JSON.parse(body);
    const turn = sent.tools?.length > 0 ? script(sent) : { text: "Title" };
    await turn.wait;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      eventsOf(turn)
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
