import { randomInt } from "node:crypto";
import type { AddressInfo, Socket } from "node:net";
import websocket from "@fastify/websocket";
import Fastify, { type FastifyInstance } from "fastify";
import { CLOSE, MAX_FRAME_BYTES, SOCKET_PATH } from "../shared/protocol.ts";
import { readPage } from "./files.ts";
import { refusalOf, securityHeaders } from "./guard.ts";
import { type PageListener, serveSocket } from "./socket.ts";

export interface Link {
  url: string;
  port: number;
}

export interface Server {
  /** Binds loopback: on `port` or the next free one, or on any for 0. */
  listen(port: number): Promise<Link>;
  close(): Promise<void>;
}

const HOST = "127.0.0.1";
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** 83 bits, and the link still fits a 40-column pane. */
const TOKEN_LENGTH = 14;
const PORT_TRIES = 100;
const MAX_STRANGERS = 128;

function noSchemas(): () => never {
  return () => {
    throw new Error("This server compiles no schemas.");
  };
}

/** Caps the connections that have not shown the token. The oldest goes, so a flood cannot lock the user out. */
function trackStrangers(app: FastifyInstance): Set<Socket> {
  const strangers = new Set<Socket>();
  app.server.on("connection", (socket) => {
    socket.unref();
    strangers.add(socket);
    socket.once("close", () => strangers.delete(socket));
    const [oldest] = strangers;
    if (oldest && strangers.size > MAX_STRANGERS) {
      strangers.delete(oldest);
      oldest.destroy();
    }
  });
  return strangers;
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

/** Builds the server without opening a socket, which can be done while the model still writes its call. */
export async function createServer(pageFolder: string, listener: PageListener): Promise<Server> {
  const files = readPage(pageFolder);
  const token = Array.from({ length: TOKEN_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const app = Fastify({
    forceCloseConnections: true,
    connectionTimeout: 10_000,
    bodyLimit: 1024,
    // No route has a schema, and fastify's own compilers would take longer to load than the rest of it.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
  });
  const strangers = trackStrangers(app);

  await app.register(websocket, {
    options: { maxPayload: MAX_FRAME_BYTES },
    // A polite close would wait 30 s for a frozen peer.
    preClose(done) {
      for (const socket of app.websocketServer.clients) {
        socket.close(CLOSE.ended);
        socket.terminate();
      }
      for (const socket of strangers) socket.destroy();
      app.websocketServer.close();
      done();
    },
  });

  app.addHook("onRequest", async (request, reply) => {
    const refusal = refusalOf(request.headers);
    if (refusal) return reply.code(403).send(refusal);
    reply.headers(securityHeaders(request.headers.host ?? HOST));
  });
  app.get(SOCKET_PATH, { websocket: true }, (socket, request) => {
    serveSocket(socket, token, {
      ...listener,
      joined(page) {
        strangers.delete(request.socket);
        listener.joined(page);
      },
    });
  });
  for (const [path, file] of files) {
    // Assets carry a hash of their contents in their names.
    const caching = path === "/" ? "no-store" : "max-age=86400, immutable";
    app.get(path, (request, reply) => {
      const accepted = request.headers["accept-encoding"]?.split(/[\s,;]+/) ?? [];
      const [encoding, body] = [...file.compressed].find(([name]) => accepted.includes(name)) ?? [];
      if (encoding) reply.header("content-encoding", encoding);
      reply.headers({ "cache-control": caching, vary: "accept-encoding" });
      return reply.type(file.type).send(body ?? file.body);
    });
  }
  app.setNotFoundHandler((_, reply) => reply.code(404).send("Not found."));
  await app.ready();

  return {
    async listen(wanted) {
      const port = await bind(app, wanted, PORT_TRIES);
      app.server.unref();
      return { url: `http://${HOST}:${port}/#${token}`, port };
    },
    close: () => app.close(),
  };
}
