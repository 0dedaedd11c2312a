import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { type Fields, isFields } from "../../../shared/repair/values.ts";
import type { Pane } from "./environment.ts";

const REPLY_MS = 1000;

function resultOf(line: string): Fields | undefined {
  try {
    const reply: unknown = JSON.parse(line);
    return isFields(reply) && isFields(reply.result) ? reply.result : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Sends one request on a connection of its own. It never rejects, and gives `undefined` if Herdr is missing, refuses or
 * is silent.
 */
export function request(pane: Pane, method: string, params: object): Promise<Fields | undefined> {
  return new Promise<Fields | undefined>((resolve) => {
    const socket = connect(pane.socket).unref().setEncoding("utf8");
    const close = (): void => void socket.destroy();
    const timer = setTimeout(close, REPLY_MS).unref();
    let reply = "";
    socket.on("error", close).on("data", (data) => {
      reply += data;
      if (reply.includes("\n")) close();
    });
    socket.on("close", () => {
      clearTimeout(timer);
      resolve(resultOf(reply));
    });
    socket.write(`${JSON.stringify({ id: randomUUID(), method, params })}\n`);
  }).catch(() => undefined);
}
