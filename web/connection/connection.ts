import {
  CLOSE,
  createFrameReader,
  type Hello,
  type KeepAlive,
  type PageMessage,
  type ServerMessage,
  SOCKET_PATH,
  toFrames,
} from "../../shared/protocol.ts";

/** `offline` is still retrying; `gone` has given up, or was told that Pi is done. */
export type ConnectionState = "connecting" | "online" | "offline" | "gone" | "badLink";

/** The socket to Pi, kept up across drops. */
export interface Connection {
  readonly state: ConnectionState;
  /** Sends now or never: false when offline. */
  send(message: PageMessage): boolean;
  retry(): void;
}

const BEAT_MS = 2000;
const SILENT_BEATS = 3;
/** About two minutes. Tries are counted, not timed, so that a sleeping laptop does not use them up. */
const MAX_TRIES = 60;

export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export function openConnection(
  token: string,
  onMessage: (message: ServerMessage) => void,
  onState: () => void,
): Connection {
  const page = randomId();
  let state: ConnectionState = token ? "connecting" : "badLink";
  let socket: WebSocket | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let tries = 0;
  let wasOnline = false;

  function become(next: ConnectionState): void {
    state = next;
    onState();
  }

  function write(message: Hello | PageMessage | KeepAlive): boolean {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    for (const frame of toFrames(message)) socket.send(frame);
    return true;
  }

  function hangUp(): void {
    clearTimeout(timer);
    const old = socket;
    socket = undefined;
    old?.close();
  }

  function dropped(code?: number): void {
    hangUp();
    if (code === CLOSE.badToken) become(wasOnline ? "gone" : "badLink");
    else if (code === CLOSE.ended || ++tries > MAX_TRIES) become("gone");
    else {
      timer = setTimeout(connect, Math.min(100 * 2 ** tries, BEAT_MS));
      become("offline");
    }
  }

  function connect(): void {
    hangUp();
    const mine = new WebSocket(`ws://${location.host}${SOCKET_PATH}`);
    const read = createFrameReader();
    let silent = 0;
    socket = mine;
    // A dead tunnel or a frozen Pi closes nothing, so silence has to count.
    timer = setInterval(() => (++silent > SILENT_BEATS ? dropped() : write({ type: "ping" })), BEAT_MS);
    mine.onopen = () => write({ type: "hello", token, page });
    mine.onclose = (event) => socket === mine && dropped(event.code);
    mine.onmessage = (event) => {
      if (socket !== mine) return;
      silent = 0;
      tries = 0;
      wasOnline = true;
      if (state !== "online") become("online");
      const message = read(event.data) as ServerMessage | { type: "pong" } | undefined;
      if (message && message.type !== "pong") onMessage(message);
    };
  }

  function retry(): void {
    if (state !== "offline" && state !== "gone") return;
    tries = 0;
    connect();
  }

  if (token) connect();
  // Back from sleep or another tab, where timers ran slowly or the tries ran out.
  const wake = (): unknown => !document.hidden && tries > 0 && retry();
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", wake);

  return {
    get state(): ConnectionState {
      return state;
    },
    send: (message) => state === "online" && write(message),
    retry,
  };
}
