// A stand-in for a model: an OpenAI-compatible streaming endpoint on loopback, for the demo and the tests.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface Message {
  role: string;
  content: string | { type: string; text?: string }[] | null;
}

export interface ModelRequest {
  messages: Message[];
  tools?: { function: { name: string } }[];
}

export interface Turn {
  text?: string;
  calls?: { name: string; args: unknown }[];
  /** Spreads each call's arguments over this long, as a real model would. */
  streamMs?: number;
  /** The token limit cuts off this many characters of the last call. */
  cutOff?: number;
  /** The finish reason, in place of the one that fits the turn. */
  finish?: string;
  /** The model says nothing until this settles. */
  wait?: Promise<unknown>;
  /** Called as the last byte is written. */
  onEnd?(): void;
}

export interface ScriptedModel {
  url: string;
  close(): void;
}

export function textOf({ content }: Message): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

async function stream(
  response: ServerResponse,
  { text, calls = [], streamMs = 0, cutOff = 0, finish, wait, onEnd }: Turn,
): Promise<void> {
  await wait;
  const send = (delta: object, finish: string | null = null): void => {
    const chunk = {
      id: "scripted",
      object: "chat.completion.chunk",
      choices: [{ index: 0, delta, finish_reason: finish }],
    };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send({ role: "assistant", content: text ?? "" });
  for (const [index, { name, args }] of calls.entries()) {
    const id = `call_${randomUUID().slice(0, 8)}`;
    send({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    const whole = JSON.stringify(args);
    const json = whole.slice(0, whole.length - (index === calls.length - 1 ? cutOff : 0));
    const pieces = streamMs ? 20 : 1;
    const size = Math.ceil(json.length / pieces);
    for (let piece = 0; piece < pieces; piece++) {
      if (streamMs) await delay(streamMs / pieces);
      send({ tool_calls: [{ index, function: { arguments: json.slice(piece * size, (piece + 1) * size) } }] });
    }
  }
  send({}, finish ?? (cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop"));
  response.end("data: [DONE]\n\n");
  onEnd?.();
}

export async function startModel(script: (request: ModelRequest) => Turn): Promise<ScriptedModel> {
  // Idle connections stay open. Closing one could race with Pi's next request, and make that turn fail.
  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, (request, response) => {
    readBody(request)
      .then((body) => stream(response, script(JSON.parse(body))))
      .catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
