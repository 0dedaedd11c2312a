import type { FastifyInstance } from "fastify";
import { readPage } from "./files.ts";
import { refusalOf, securityHeaders } from "./guard.ts";

export function servePage(app: FastifyInstance, pageFolder: string): void {
  app.addHook("onRequest", async (request, reply) => {
    const refusal = refusalOf(request.headers);
    if (refusal) return reply.code(403).send(refusal);
    reply.headers(securityHeaders(request.headers.host ?? ""));
  });
  for (const [path, file] of readPage(pageFolder)) {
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
}
