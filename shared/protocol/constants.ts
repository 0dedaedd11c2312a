/** Agents share a server if this is the same. Raise it when a message or the record changes incompatibly. */
export const PROTOCOL = 4;

/** How long a ticket to send, reply or cancel is good for, from when the agent gives it out. */
export const TICKET_MS = 5000;

export const HOST = "127.0.0.1";
export const SOCKET_PATH = "/socket";

/** Starts a one-use code, which a link has in place of a token when it is given to another program. */
export const CODE_PREFIX = "once-";

/** Starts the token of a notification's link, which opens one ask for this long. */
export const ONE_ASK_PREFIX = "ask-";
export const ONE_ASK_MS = 3600_000;

/** A tab reports the user's keys and clicks at most this often. */
export const ACTIVITY_MS = 1000;

/** WebSocket close codes. `dropped` is the page's own, when it gives up on a socket and dials again. */
export const CLOSE = { invalid: 1008, badToken: 4001, dropped: 4002 } as const;
