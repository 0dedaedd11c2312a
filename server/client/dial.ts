// An agent's end of the socket.
import type { Socket } from "node:net";
import { Value } from "typebox/value";
import { WebSocket } from "ws";
import { HOST, SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { createFrameReader, MAX_FRAME_BYTES } from "../../shared/protocol/frames.ts";
import { proofsOf, randomId } from "../../shared/protocol/proof.ts";
import { isRunning } from "../liveness.ts";
import { ChallengeMessage, type ForAgent, type FromAgent, type Identity, type Welcome } from "../messages.ts";
import type { Running } from "../record.ts";

export interface Dialled {
  welcome: Welcome;
  send(message: FromAgent): void;
  /** Starts to deliver messages, including those that arrived before this call. */
  listen(received: (message: ForAgent) => void, closed: () => void): void;
  /** Resolves once the queued messages are written and the socket has closed. */
  close(): Promise<void>;
}

/**
 * `gone`: the process has exited, or what listens on its port has failed the proof.
 * `rejected`: the socket closed early, which a healthy server also does when it is crowded or the agent was busy.
 */
export type DialFailure = "gone" | "rejected";

const ALIVE_CHECK_MS = 1000;

/** Connects to a recorded server. It waits for as long as that process lives, since it may be slow or suspended. */
export function dial(
  port: number,
  server: Running,
  agent: Identity,
  stop: AbortSignal,
): Promise<Dialled | DialFailure> {
  if (!isRunning(server)) return Promise.resolve("gone");
  const socket = new WebSocket(`ws://${HOST}:${port}${SOCKET_PATH}`, {
    // In compiled Pi, Bun replaces `ws` with its own version, which accepts an origin only as a header.
    headers: { origin: `http://${HOST}:${port}` },
    // The server wraps a page's frame and writes its JSON anew, which can make it longer.
    maxPayload: 8 * MAX_FRAME_BYTES,
    perMessageDeflate: false,
  });
  const read = createFrameReader();
  const nonce = randomId();
  const early: ForAgent[] = [];
  const timer = setInterval(() => (isRunning(server) && !stop.aborted) || socket.terminate(), ALIVE_CHECK_MS).unref();
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  let deliver = (message: ForAgent): void => void early.push(message);
  let proved = false;
  let failure: DialFailure = "rejected";

  function send(message: object): void {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  async function answer(challenge: unknown): Promise<void> {
    if (!Value.Check(ChallengeMessage, challenge)) throw new Error("no challenge");
    const [theirs, ours] = await proofsOf({ secret: server.secret, port, nonces: [nonce, challenge.nonce] });
    if (challenge.proof !== theirs) throw new Error("wrong proof");
    proved = true;
    send({ type: "proof", proof: ours, agent });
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
      const message = read(frame) as ForAgent | Welcome | undefined;
      if (!message) return;
      if (message.type !== "welcome") return deliver(message);
      clearInterval(timer);
      resolve({ welcome: message, send, listen, close });
    }
    socket.on("open", () => {
      // The socket must not keep Pi from exiting. Bun's version of `ws` has no `_socket`, and no other way to get it.
      (socket as { _socket?: Socket })._socket?.unref();
      send({ type: "agent", nonce });
    });
    socket.on("message", (data) =>
      take(String(data)).catch(() => {
        if (!proved) failure = "gone";
        socket.terminate();
      }),
    );
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED") failure = "gone";
    });
    void closed.then(() => {
      clearInterval(timer);
      resolve(failure);
    });
  });
}
