// An agent's end of the socket.
import type { Socket } from "node:net";
import { Value } from "typebox/value";
import { WebSocket } from "ws";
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

export interface Dialled {
  port: number;
  tokens: Tokens;
  send(message: FromAgent): void;
  /** Starts to deliver messages, including those that arrived before this call. */
  listen(received: (message: ForAgent) => void, closed: () => void): void;
  /** Resolves once the queued messages are written and the socket has closed. */
  close(): Promise<void>;
}

/** How long to wait for the handshake. A server can be this slow on a busy machine. */
const HANDSHAKE_MS = 10_000;

/** Connects to the recorded server. Gives undefined if nothing on its port proves that it knows the record's secret. */
export function dial(
  { pid, port, secret }: ServerRecord,
  self: Pick<Proof, "agent" | "tokens">,
): Promise<Dialled | undefined> {
  if (!isAlive(pid)) return Promise.resolve(undefined);
  const socket = new WebSocket(`ws://${HOST}:${port}${SOCKET_PATH}`, {
    // In compiled Pi, Bun replaces `ws` with its own version, which accepts an origin only as a header.
    headers: { origin: `http://${HOST}:${port}` },
    maxPayload: MAX_FRAME_BYTES,
    perMessageDeflate: false,
  });
  const [read, nonce, early] = [createFrameReader(), randomId(), [] as ForAgent[]];
  const timer = setTimeout(() => socket.terminate(), HANDSHAKE_MS).unref();
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  let deliver = (message: ForAgent): void => void early.push(message);
  let proved = false;

  function send(message: object): void {
    if (socket.readyState === WebSocket.OPEN) for (const frame of toFrames(message)) socket.send(frame);
  }

  async function answer(challenge: unknown): Promise<void> {
    if (!Value.Check(ChallengeMessage, challenge)) throw new Error("no challenge");
    const [theirs, ours] = await proofsOf({ secret, port, nonces: [nonce, challenge.nonce] });
    if (challenge.proof !== theirs) throw new Error("wrong proof");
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
      // The socket must not keep Pi from exiting. Bun's version of `ws` has no `_socket`, and no other way to get it.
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
