import { timingSafeEqual } from "node:crypto";
import type { WebSocket } from "@fastify/websocket";
import { CLOSE, createFrameReader, toFrames } from "../shared/protocol.ts";
import { asHello, isPing } from "./messages.ts";

/** A tab that has shown the token. */
export interface Page {
  id: string;
  protocol: 1 | 2;
  send(message: object): void;
}

export interface PageListener {
  joined(page: Page): void;
  /** Throws if the message is not valid. */
  received(page: Page, message: unknown): void;
  left(page: Page): void;
}

const HELLO_MS = 3000;
/** Finds the tab of a laptop that went to sleep, whose socket never closes. */
const HEARTBEAT_MS = 15_000;
const POLICY_VIOLATION = 1008;

function matches(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Serves one socket. It hears nothing before it shows the token, and anything but a valid message closes it. */
export function serveSocket(socket: WebSocket, token: string, listener: PageListener): void {
  const read = createFrameReader();
  let page: Page | undefined;
  let heard = true;
  let timer = setTimeout(() => socket.terminate(), HELLO_MS).unref();

  const send = (message: object): void => {
    for (const frame of toFrames(message)) socket.send(frame);
  };

  function greet(frame: string): void {
    const hello = asHello(JSON.parse(frame));
    if (!hello || !matches(hello.token, token)) {
      socket.close(CLOSE.badToken);
      return;
    }
    clearTimeout(timer);
    timer = setInterval(() => {
      if (heard) socket.ping();
      else socket.terminate();
      heard = false;
    }, HEARTBEAT_MS).unref();
    page = {
      id: hello.page,
      protocol: hello.protocol ?? 1,
      send: (message) => send(hello.protocol ? { ...message, agent: "" } : message),
    };
    listener.joined(page);
  }

  function take(from: Page, frame: string): void {
    const value = read(frame);
    // Each part is answered too, so that a slow upload does not look like a dead line.
    if (value === undefined || isPing(value)) {
      send({ type: "pong" });
      return;
    }
    listener.received(from, value);
  }

  socket.on("message", (data, isBinary) => {
    if (socket.readyState !== socket.OPEN) return;
    heard = true;
    try {
      if (isBinary) throw new Error("binary frame");
      if (page) take(page, String(data));
      else greet(String(data));
    } catch {
      socket.close(POLICY_VIOLATION, "Not a valid message.");
    }
  });
  socket.on("pong", () => {
    heard = true;
  });
  socket.on("close", () => {
    clearTimeout(timer);
    if (page) listener.left(page);
  });
}
