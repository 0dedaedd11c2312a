import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Host } from "./host.ts";

/** Forwards a port to another number, as SSH does, and can go wrong as a tunnel does. */
export async function forwardPort(host: Host, link: string) {
  const url = new URL(link);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let open = true;
  let held: (() => void)[] | undefined;
  let passing = 0;
  const server = createServer((near) => {
    if (!open) return near.destroy();
    const far = connect(port, "127.0.0.1");
    const toPi = (call: () => void) => (held && passing <= 0 ? held.push(call) : call());
    near.on("data", (data) => {
      toPi(() => far.write(data));
      // A text frame, and longer than a ping.
      if (data[0] === 0x81 && data.length > 40) passing--;
    });
    near.on("close", () => toPi(() => far.end()));
    far.on("close", () => near.destroy()).pipe(near);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function stop(how: (socket: Socket) => void) {
    open = false;
    sockets.forEach(how);
  }
  const cut = () => stop((socket) => socket.destroy());
  host.stops.push(() => server.close(), cut);
  url.port = String((server.address() as AddressInfo).port);
  return {
    link: url.href,
    /** Drops its connections. */
    cut,
    /** Stalls its connections for good. */
    freeze: () => stop((socket) => socket.unpipe().pause()),
    /** Lets that many more messages through to Pi, and keeps the rest back until `mend`. */
    hold(messages: number) {
      [held, passing] = [[], messages];
    },
    mend() {
      open = true;
      for (const call of held?.splice(0) ?? []) call();
      held = undefined;
    },
  };
}
