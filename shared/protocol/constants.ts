export const PROTOCOL = 2;

/** How long a ticket to send, reply or cancel is good for, from when the agent gives it out. */
export const TICKET_MS = 5000;

export const HOST = "127.0.0.1";
export const SOCKET_PATH = "/socket";

/** WebSocket close codes. `dropped` is the page's own, when it gives up on a socket and dials again. */
export const CLOSE = { invalid: 1008, ended: 4000, badToken: 4001, dropped: 4002 } as const;
