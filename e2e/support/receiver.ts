import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

interface Received {
  method?: string;
  path?: string;
  headers: IncomingHttpHeaders;
  /** The header, decoded as ntfy decodes it. */
  title: string;
  body: string;
}

/** Takes notifications on loopback, as ntfy does. Without a `status`, it never answers. */
export async function startReceiver({ status }: { status?: number } = { status: 200 }) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const decode = (_: string, word: string) => Buffer.from(word, "base64").toString();
    const title = String(headers.title).replace(/^=\?UTF-8\?B\?(.*)\?=$/, decode);
    received.push({ method, path, headers, title, body: await text(request) });
    if (status) response.writeHead(status, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/my-topic`,
    received,
    close: () => server.close().closeAllConnections(),
  };
}
