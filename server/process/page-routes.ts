import type { FastifyInstance } from "fastify";
import { readPage } from "./files.ts";
import { isSandboxScript, securityHeaders, whyForbidden } from "./guard.ts";

/** Serves the built page, and guards every route of `app`, the socket's too. Throws if the page is not built. */
export function servePage(app: FastifyInstance, pageFolder: string, forward: () => URL | undefined): void {
  app.addHook("onRequest", async (request, reply) => {
    // Use the matched route, not the raw URL, so that another spelling of a path cannot get a different policy.
    const path = request.routeOptions.url ?? "";
    const forbidden = whyForbidden(request.headers, path, forward());
    if (forbidden) return reply.code(403).send(forbidden);
    reply.headers(securityHeaders(request.headers.host ?? "", path, forward()));
  });
  for (const [path, file] of readPage(pageFolder)) {
    // Assets carry a hash of their contents in their names.
    const caching = path.startsWith("/assets/") ? "max-age=86400, immutable" : "no-store";
    app.get(path, async (request, reply) => {
      const accepted = request.headers["accept-encoding"]?.split(/[\s,;]+/) ?? [];
      const [encoding, read = file.plain] = [...file.compressed].find(([name]) => accepted.includes(name)) ?? [];
      let body: Buffer;
      try {
        body = await read();
      } catch {
        return reply.callNotFound();
      }
      if (encoding) reply.header("content-encoding", encoding);
      if (isSandboxScript(path)) reply.header("access-control-allow-origin", "null");
      return reply.headers({ "cache-control": caching, vary: "accept-encoding" }).type(file.type).send(body);
    });
  }
  app.setNotFoundHandler((_, reply) => reply.code(404).send("Not found."));
}
