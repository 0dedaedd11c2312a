import { type ReadonlySignal, signal } from "@preact/signals";
import { CLOSE, PROTOCOL } from "../../shared/protocol/constants.ts";
import { createFrameReader, toFrames } from "../../shared/protocol/frames.ts";
import type { ServerMessage } from "../../shared/protocol/messages.ts";
import type { PageMessage, ServerRequest } from "../../shared/protocol/page-messages.ts";
import { proofsOf, randomId, tokenName } from "../../shared/protocol/proof.ts";

/** `offline` is retrying; `gone` has been for long, or its token was refused, and it still retries. */
export type ConnectionState = "connecting" | "online" | "offline" | "gone" | "badLink";

/** The socket to the server, kept up across drops. */
export interface Connection {
  /** This page's id, the same across reconnects. */
  readonly page: string;
  readonly state: ReadonlySignal<ConnectionState>;
  /** The server no longer knows the token that this page used, so it will not reconnect. */
  readonly expired: ReadonlySignal<boolean>;
  /** Sends now or never: false when offline. */
  send(agent: string, message: PageMessage): boolean;
  /** The same, for a message to the server itself. */
  request(message: ServerRequest): boolean;
  retry(): void;
}

/** The part of a WebSocket that a connection uses. */
export type Socket = Pick<WebSocket, "send" | "close" | "onopen" | "onclose" | "onmessage">;

const BEAT_MS = 2000;
const SILENT_BEATS = 3;
/** About two minutes. Tries are counted, not timed, so that a sleeping laptop does not use them up. */
const TRIES_UNTIL_GONE = 60;
const SLOW_RETRY_MS = 10_000;

/** `secret` is the link's token, or its one-use code. `gotToken` is called with the token that a code stands for. */
export function openConnection(
  secret: string,
  dial: () => Socket,
  onMessage: (message: ServerMessage) => void,
  gotToken: (token: string) => void = () => {},
): Connection {
  let token = secret;
  const expired = signal(false);
  const page = randomId();
  const state = signal<ConnectionState>(token ? "connecting" : "badLink");
  let socket: Socket | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let tries = 0;
  let wasOnline = false;

  function write(message: object): void {
    for (const frame of toFrames(message)) socket?.send(frame);
  }

  function hangUp(): void {
    clearTimeout(timer);
    const old = socket;
    socket = undefined;
    old?.close(CLOSE.dropped);
  }

  function dropped(code?: number): void {
    hangUp();
    if (code === CLOSE.badToken && !wasOnline) {
      state.value = "badLink";
      return;
    }
    // Anything on the port could refuse the token, so the page keeps trying even then.
    expired.value = code === CLOSE.badToken;
    tries++;
    timer = setTimeout(connect, expired.value ? SLOW_RETRY_MS : Math.min(100 * 2 ** tries, BEAT_MS));
    state.value = expired.value || tries > TRIES_UNTIL_GONE ? "gone" : "offline";
  }

  function connect(): void {
    hangUp();
    const mine = dial();
    const read = createFrameReader();
    let silent = 0;
    socket = mine;
    // A dead tunnel closes nothing, so silence has to count.
    timer = setInterval(
      () => (++silent > SILENT_BEATS ? dropped() : state.value === "online" && write({ type: "ping" })),
      BEAT_MS,
    );
    const nonce = randomId();
    let proved = false;

    /** Whatever listens on this port by now gets nothing until it has proved that it knows the token. */
    async function answer(challenge: { nonce: string; proof: string }): Promise<void> {
      const [theirs, ours] = await proofsOf({ secret: token, port: "", nonces: [nonce, challenge.nonce] });
      if (socket !== mine) return;
      proved = challenge.proof === theirs;
      if (proved) write({ type: "proof", proof: ours });
      else dropped();
    }

    mine.onopen = () =>
      tokenName(token).then(
        (name) => socket === mine && write({ type: "hello", protocol: PROTOCOL, name, nonce, page }),
      );
    mine.onclose = (event) => socket === mine && dropped(event.code);
    mine.onmessage = async (event) => {
      if (socket !== mine) return;
      if (!proved) return answer(JSON.parse(event.data));
      silent = 0;
      tries = 0;
      wasOnline = true;
      expired.value = false;
      state.value = "online";
      const message = read(event.data) as
        | ServerMessage
        | { type: "pong" }
        | { type: "token"; token: string }
        | undefined;
      if (message?.type === "token") {
        token = message.token;
        gotToken(token);
      } else if (message && message.type !== "pong") onMessage(message);
    };
  }

  function sendNow(message: object): boolean {
    if (state.value === "online") write(message);
    return state.value === "online";
  }

  if (token) connect();

  return {
    page,
    state,
    expired,
    send: (agent, message) => sendNow({ ...message, agent }),
    request: sendNow,
    retry() {
      if (state.value === "offline" || state.value === "gone") connect();
    },
  };
}
