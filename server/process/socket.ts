import type { WebSocket } from "@fastify/websocket";
import { Value } from "typebox/value";
import { CLOSE, PROTOCOL } from "../../shared/protocol/constants.ts";
import { isPart, toFrames } from "../../shared/protocol/frames.ts";
import { proofsOf, randomId } from "../../shared/protocol/proof.ts";
import { Hello, type Identity, Ping, Proof, type Status } from "../messages.ts";
import type { Backlog } from "./backlog.ts";
import { type Access, matches, type TokenStore } from "./tokens.ts";

/** An authenticated socket. */
export interface Peer {
  /** Sends a message of the server's own, in parts if it is long. */
  send(message: object): void;
  /** Passes on one frame from another socket. */
  forward(frame: object): void;
  close(code: number): void;
}

export interface PeerListener {
  /** Throws if the message is not valid. */
  received(message: unknown): void;
  /** `dropped`: the connection broke. `cutOff`: the server closed it because its client was not reading. */
  left(how: "closed" | "dropped" | "cutOff"): void;
}

export interface Router {
  addPage(peer: Peer, page: string, access: Access): PeerListener;
  addAgent(peer: Peer, identity: Identity): PeerListener;
  status(): Status;
}

/** The secrets that authenticate a socket, and the router that it joins afterwards. */
export interface Admission {
  port: number;
  secret: string;
  tokens: TokenStore;
  router: Router;
}

/** The connection under a socket. */
export interface Client {
  /** Whether it may trade a one-use code for a token. */
  mayUseCode(): Promise<boolean>;
  /** Called once it has authenticated. */
  admitted(): void;
}

const HELLO_MS = 3000;
/** How long a client has for its proof after the hello. It may be on a busy machine or a slow tunnel. */
const PROOF_MS = 20_000;
/** Finds the tab of a laptop that went to sleep, whose socket never closes. */
const HEARTBEAT_MS = 15_000;
/** What a browser closes with when its tab is closed or reloaded, and other clients when they are done. */
const CLOSED_ON_PURPOSE = [1000, 1001, 1005];

/** A page of another protocol never joins. Every page reloads when a welcome names another build than its first did. */
function haveReload(peer: Peer): PeerListener {
  peer.send({ type: "welcome", build: randomId(), agents: [] });
  peer.close(CLOSE.dropped);
  return { received() {}, left() {} };
}

/** Runs the challenge. Gives a function that joins the router, or undefined if the client may not join it. */
async function authenticate(
  hello: Hello,
  peer: Peer,
  next: () => Promise<unknown>,
  admission: Admission,
  client: Client,
): Promise<(() => PeerListener) | undefined> {
  const { router, tokens } = admission;
  const pass = hello.type === "hello" ? await tokens.byName(hello.name) : undefined;
  if (hello.type === "hello" && !pass) return undefined;
  const nonce = randomId();
  const { secret, port } = pass ? { secret: pass.secret, port: "" as const } : admission;
  const [ours, theirs] = await proofsOf({ secret, port, nonces: [hello.nonce, nonce] });
  peer.send({ type: "challenge", nonce, proof: ours });
  const reply = await next();
  if (!Value.Check(Proof, reply) || !matches(reply.proof, theirs)) return undefined;
  const { agent } = reply;
  if (hello.type === "agent") {
    if (!agent) peer.send(router.status());
    return agent && (() => router.addAgent(peer, agent));
  }
  const isCode = secret !== pass?.access.token;
  if (isCode && !(await client.mayUseCode())) return undefined;
  if (!pass?.use(hello.page)) return undefined;
  if (isCode) peer.send({ type: "token", token: pass.access.token });
  if (hello.protocol !== PROTOCOL) return () => haveReload(peer);
  return () => router.addPage(peer, hello.page, pass.access);
}

/** Serves one socket. It gets no data until it has authenticated, and an invalid message closes it. */
export function serveSocket(socket: WebSocket, admission: Admission, backlog: Backlog, client: Client): void {
  const outlet = backlog(socket);
  let heard = true;
  let timer = setTimeout(() => socket.terminate(), HELLO_MS);
  let listener: PeerListener | undefined;
  let expecting: ((message: unknown) => void) | undefined = greet;

  const peer: Peer = {
    send(message) {
      for (const frame of toFrames(message)) outlet.send(frame);
    },
    forward: (frame) => outlet.send(JSON.stringify(frame)),
    close: (code) => socket.close(code),
  };

  function enter(join: (() => PeerListener) | undefined, isPage: boolean): void {
    if (!join) peer.close(CLOSE.badToken);
    if (!join || socket.readyState !== socket.OPEN) return;
    clearTimeout(timer);
    // Only pages get a heartbeat. A suspended agent could not answer one, and must stay connected.
    if (isPage) timer = setInterval(beat, HEARTBEAT_MS);
    client.admitted();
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
      authenticate(hello, peer, next, admission, client)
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
    const value: unknown = JSON.parse(frame);
    const isPing = Value.Check(Ping, value);
    // Each part is answered too, so that a slow upload does not look like a dead connection.
    if (isPing || isPart(value)) peer.send({ type: "pong" });
    if (!isPing) listener.received(value);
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
    listener?.left(outlet.wasCutOff ? "cutOff" : CLOSED_ON_PURPOSE.includes(code) ? "closed" : "dropped");
  });
}
