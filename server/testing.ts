import { createSocket } from "node:dgram";
import { once } from "node:events";

/** The beacon of a process that has died. */
export async function freeBeacon(): Promise<number> {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const { port } = socket.address();
  await once(socket.close(), "close");
  return port;
}
