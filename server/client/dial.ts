// An agent's end of the socket.
import type { Socket } from "node:net";
import { Value } from "typebox/value";
import { HOST, SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { createFrameReader, MAX_FRAME_BYTES, toFrames } from "../../shared/protocol/frames.ts";
import { proofsOf, randomId } from "../../shared/protocol/proof.ts";
import {
  ChallengeMessage,
  type ForAgent,
  type FromAgent,
  type Proof,
  type ServerRecord,
  type Tokens,
} from "../messages.ts";
import { isAlive } from "../record.ts";

// To `import` a CommonJS package, Node first loads a lexer for its exports, which Pi would then hold for good.
const { WebSocket } = require("ws") as typeof import("ws");

export interface Dialled {
  port: number;
  tokens: Tokens;
  send(message: FromAgent): void;
  /** Starts to deliver messages, from the first that came. */
  listen(received: (message: ForAgent) => void, closed: () => void): void;
  /** After all that was sent has been written. */
  close(): Promise<void>;
}

/** A server can be this slow on a busy machine. */
const PATIENCE_MS = 10_000;

/** Connects to the recorded server. Nothing if what is there, if anything, cannot prove that it is that server. */
export function dial(
  { pid, port, secret }: ServerRecord,
  self: Pick<Proof, "agent" | "tokens">,
): Promise<Dialled | undefined> {
  if (!isAlive(pid)) return Promise.resolve(undefined);
  const socket = new WebSocket(`ws://${HOST}:${port}${SOCKET_PATH}`, {
    // Pi's compiled program puts Bun's imitation in the place of `ws`, which takes an origin only as a header.
    headers: { origin: `http://${HOST}:${port}` },
    maxPayload: MAX_FRAME_BYTES,
    perMessageDeflate: false,
  });
  const [read, nonce, early] = [createFrameReader(), randomId(), [] as ForAgent[]];
  const timer = setTimeout(() => socket.terminate(), PATIENCE_MS).unref();
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  let deliver = (message: ForAgent): void => void early.push(message);
  let proved = false;

  function send(message: object): void {
    if (socket.readyState === WebSocket.OPEN) for (const frame of toFrames(message)) socket.send(frame);
  }

  async function answer(challenge: unknown): Promise<void> {
    if (!Value.Check(ChallengeMessage, challenge)) throw new Error("no challenge");
    const [theirs, ours] = await proofsOf({ secret, port, nonces: [nonce, challenge.nonce] });
    if (challenge.proof !== theirs) throw new Error("a stranger");
    proved = true;
    send({ type: "proof", proof: ours, ...self });
  }

  return new Promise((resolve) => {
    const listen: Dialled["listen"] = (received, onClose) => {
      deliver = received;
      for (const message of early.splice(0)) received(message);
      void closed.then(onClose);
    };
    function close(): Promise<void> {
      socket.close();
      return closed;
    }
    async function take(frame: string): Promise<void> {
      if (!proved) return answer(JSON.parse(frame));
      const message = read(frame) as ForAgent | { type: "pong" } | undefined;
      if (!message || message.type === "pong") return;
      if (message.type !== "welcome") return deliver(message);
      clearTimeout(timer);
      resolve({ port, tokens: message.tokens, send, listen, close });
    }
    socket.on("open", () => {
      // It must not keep Pi from exiting. Bun's imitation has no such field, and no socket in an `upgrade` event.
      (socket as { _socket?: Socket })._socket?.unref();
      send({ type: "agent", nonce });
    });
    socket.on("message", (data) => take(String(data)).catch(() => socket.terminate()));
    socket.on("error", () => {});
    void closed.then(() => {
      clearTimeout(timer);
      resolve(undefined);
    });
  });
}
