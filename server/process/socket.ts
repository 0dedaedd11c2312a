import type { WebSocket } from "@fastify/websocket";
import { Value } from "typebox/value";
import { CLOSE } from "../../shared/protocol/constants.ts";
import { createFrameReader, toFrames } from "../../shared/protocol/frames.ts";
import { proofsOf, randomId } from "../../shared/protocol/proof.ts";
import { Hello, Ping, Proof } from "../messages.ts";
import type { Backlog } from "./backlog.ts";
import type { Peer, PeerListener, Router } from "./router.ts";
import { matches, type TokenStore } from "./tokens.ts";

/** The secrets that authenticate a socket, and the router that it joins afterwards. */
export interface Admission {
  port: number;
  secret: string;
  tokens: TokenStore;
  router: Router;
}

const HELLO_MS = 3000;
/** How long a client has for its proof after the hello. It may be on a busy machine or a slow tunnel. */
const PROOF_MS = 20_000;
/** Finds the tab of a laptop that went to sleep, whose socket never closes. */
const HEARTBEAT_MS = 15_000;
/** What a browser closes with when its tab is closed or reloaded, and other clients when they are done. */
const CLOSED_ON_PURPOSE = [1000, 1001, 1005];

/** Runs the challenge. Gives a function that joins the router, or undefined if the token or the proof is wrong. */
async function authenticate(
  hello: Hello,
  peer: Peer,
  next: () => Promise<unknown>,
  admission: Admission,
): Promise<(() => PeerListener) | undefined> {
  const { router, tokens } = admission;
  const access = hello.type === "hello" ? await tokens.byName(hello.name) : undefined;
  if (hello.type === "hello" && !access) return undefined;
  const nonce = randomId();
  const known = access ? { secret: access.token, port: "" as const } : admission;
  const [ours, theirs] = await proofsOf({ secret: known.secret, port: known.port, nonces: [hello.nonce, nonce] });
  peer.send({ type: "challenge", nonce, proof: ours });
  const reply = await next();
  if (!Value.Check(Proof, reply) || !matches(reply.proof, theirs)) return undefined;
  if (hello.type === "hello" && access) return () => router.addPage(peer, hello.page, access);
  return () => router.addAgent(peer, reply.agent ?? randomId(), reply.tokens);
}

/** Serves one socket. It gets no data until it has authenticated, and an invalid message closes it. */
export function serveSocket(socket: WebSocket, admission: Admission, backlog: Backlog, admitted: () => void): void {
  const outlet = backlog(socket);
  const read = createFrameReader();
  let heard = true;
  let timer = setTimeout(() => socket.terminate(), HELLO_MS);
  let listener: PeerListener | undefined;
  let expecting: ((message: unknown) => void) | undefined = greet;

  const peer: Peer = {
    send(message) {
      for (const frame of toFrames(message)) outlet.send(frame);
    },
    close: (code) => socket.close(code),
  };

  function enter(join: (() => PeerListener) | undefined, isPage: boolean): void {
    if (!join) peer.close(CLOSE.badToken);
    if (!join || socket.readyState !== socket.OPEN) return;
    clearTimeout(timer);
    // Only pages get a heartbeat. A suspended agent could not answer one, and must stay connected.
    if (isPage) timer = setInterval(beat, HEARTBEAT_MS);
    admitted();
    listener = join();
  }

  function next(): Promise<unknown> {
    return new Promise((resolve) => {
      expecting = resolve;
    });
  }

  function greet(hello: unknown): void {
    if (!Value.Check(Hello, hello)) peer.close(CLOSE.badToken);
    else {
      clearTimeout(timer);
      timer = setTimeout(() => socket.terminate(), PROOF_MS);
      authenticate(hello, peer, next, admission)
        .then((join) => enter(join, hello.type === "hello"))
        .catch(() => socket.terminate());
    }
  }

  function beat(): void {
    if (heard || socket.isPaused) outlet.ping();
    else socket.terminate();
    heard = false;
  }

  function take(frame: string): void {
    if (!listener) {
      const handle = expecting;
      expecting = undefined;
      if (!handle) throw new Error("out of turn");
      handle(JSON.parse(frame));
      return;
    }
    const value = read(frame);
    // Each part is answered too, so that a slow upload does not look like a dead connection.
    if (value === undefined || Value.Check(Ping, value)) peer.send({ type: "pong" });
    else listener.received(value);
  }

  socket.on("message", (data, isBinary) => {
    if (socket.readyState !== socket.OPEN) return;
    heard = true;
    try {
      if (isBinary) throw new Error("binary frame");
      take(String(data));
      outlet.throttle();
    } catch {
      socket.close(CLOSE.invalid, "Not a valid message.");
    }
  });
  socket.on("pong", () => {
    heard = true;
  });
  socket.on("close", (code) => {
    clearTimeout(timer);
    listener?.left(!CLOSED_ON_PURPOSE.includes(code));
  });
}
