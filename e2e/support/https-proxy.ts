import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { createProxyServer } from "http-proxy-3";
import { generate } from "selfsigned";
import type { Host } from "./host.ts";

/** Chromium resolves it to loopback, and it is not one of the names that the server accepts by default. */
const NAME = "ask.localhost";

interface Manner {
  path?: string;
  /** Passes its path on to the server. */
  keepsPath?: boolean;
  /** Replaces the browser's Host with the server's. */
  changesHost?: boolean;
}

/** An HTTPS reverse proxy on loopback, in front of `port`. Gives its address. */
export async function startHttpsProxy(host: Host, port: number, { path = "/", keepsPath, changesHost }: Manner) {
  const { private: key, cert } = await generate([{ name: "commonName", value: NAME }], {
    keyType: "ec",
    algorithm: "sha256",
  });
  const proxy = createProxyServer({ target: `http://127.0.0.1:${port}`, changeOrigin: changesHost });
  function isOurs(request) {
    if (!request.url.startsWith(path)) return false;
    if (!keepsPath) request.url = request.url.slice(path.length - 1);
    return true;
  }
  const server = createServer({ key, cert }, (request, response) => {
    if (isOurs(request)) proxy.web(request, response, {}, () => response.writeHead(502).end());
    else response.writeHead(404).end();
  });
  server.on("upgrade", (request, socket, head) => {
    if (isOurs(request)) proxy.ws(request, socket, head, {}, () => socket.destroy());
    else socket.destroy();
  });
  // A browser or server that exits resets its connections.
  server.on("secureConnection", (socket) => socket.on("error", () => {}));
  proxy.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.stops.push(() => server.close().closeAllConnections());
  return `https://${NAME}:${(server.address() as AddressInfo).port}${path}`;
}
