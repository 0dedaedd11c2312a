import type { AddressInfo, Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import websocket from "@fastify/websocket";
import Fastify, { type FastifyInstance } from "fastify";
import { HOST, SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { MAX_FRAME_BYTES } from "../../shared/protocol/frames.ts";
import { createBacklog } from "./backlog.ts";
import { withoutForwardPath } from "./guard.ts";
import { isFromOtherUser } from "./other-user.ts";
import { servePage } from "./page-routes.ts";
import { type Admission, serveSocket } from "./socket.ts";

export interface Server {
  /** Binds loopback: on the `previous` port if it is free, else on `setting` or the next free one, or on any for 0. */
  listen(previous: number | undefined, setting: number): Promise<number>;
  /** Until this is called, every socket is closed. */
  admit(admission: Admission): void;
  close(): Promise<void>;
}

/** How long the last messages get to leave. A full closing handshake would wait 30 s for a frozen peer. */
const FLUSH_MS = 100;
const PORT_TRIES = 100;
const MAX_UNAUTHENTICATED = 128;

function noSchemas(): () => never {
  return () => {
    throw new Error("This server compiles no schemas.");
  };
}

/** Limits the unauthenticated connections. It closes the oldest first, so that a flood cannot lock the user out. */
function trackUnauthenticated(app: FastifyInstance): Set<Socket> {
  const unauthenticated = new Set<Socket>();
  app.server.on("connection", (socket) => {
    unauthenticated.add(socket);
    socket.once("close", () => unauthenticated.delete(socket));
    const [oldest] = unauthenticated;
    if (oldest && unauthenticated.size > MAX_UNAUTHENTICATED) {
      unauthenticated.delete(oldest);
      oldest.destroy();
    }
  });
  return unauthenticated;
}

async function bind(app: FastifyInstance, port: number, triesLeft: number): Promise<number> {
  try {
    await app.listen({ host: HOST, port });
    return (app.server.address() as AddressInfo).port;
  } catch (error) {
    if (port === 0 || (error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    return bind(app, triesLeft > 1 && port < 65_535 ? port + 1 : 0, triesLeft - 1);
  }
}

/** `forward` gives the `url` setting, which can change while the server runs. */
export async function createServer(
  pageFolder: string,
  forward: () => URL | undefined = () => undefined,
): Promise<Server> {
  let admission: Admission | undefined;
  const app = Fastify({
    forceCloseConnections: true,
    connectionTimeout: 10_000,
    bodyLimit: 1024,
    rewriteUrl: ({ url = "/" }) => withoutForwardPath(url, forward()),
    // No route has a schema, and fastify's own compilers would take longer to load than the rest of it.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
  });
  const unauthenticated = trackUnauthenticated(app);
  const backlog = createBacklog();

  await app.register(websocket, {
    // No client of ours sends pings, and the replies to them would pile up outside the backlog.
    options: { maxPayload: MAX_FRAME_BYTES, autoPong: false },
    async preClose() {
      const { clients } = app.websocketServer;
      // Stop listening before closing the sockets: a client may reconnect at once, or start a server on this port.
      app.server.close();
      for (const socket of clients) socket.close();
      if (clients.size > 0) await delay(FLUSH_MS);
      for (const socket of clients) socket.terminate();
      for (const socket of unauthenticated) socket.destroy();
      app.websocketServer.close();
    },
  });

  servePage(app, pageFolder, forward);
  app.get(SOCKET_PATH, { websocket: true }, (socket, request) => {
    const client = {
      // A forward such as a web server often runs as a user of its own.
      mayUseCode: async () => forward() !== undefined || !(await isFromOtherUser(request.socket)),
      admitted: () => unauthenticated.delete(request.socket),
    };
    if (admission) serveSocket(socket, admission, backlog, client);
    else socket.terminate();
  });
  await app.ready();

  return {
    async listen(previous, setting) {
      const kept =
        previous &&
        (await app.listen({ host: HOST, port: previous }).then(
          () => previous,
          () => undefined,
        ));
      return kept || bind(app, setting, PORT_TRIES);
    },
    admit(given) {
      admission = given;
    },
    close: () => app.close(),
  };
}
