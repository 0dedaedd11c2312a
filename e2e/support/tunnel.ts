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
  let holdOn: string | undefined;
  const server = createServer((near) => {
    if (!open) return near.destroy();
    const far = connect(port, "127.0.0.1");
    const toPi = (call: () => void) => (held ? held.push(call) : call());
    near.on("data", (data) => toPi(() => far.write(data)));
    far.on("data", (data) => {
      if (holdOn && data.includes(holdOn)) held ??= [];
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
    /**
     * Holds back the data that goes to Pi until `mend` is called. With `after`, it starts once that text has come from
     * Pi.
     */
    hold(after?: string) {
      if (after) holdOn = after;
      else held = [];
    },
    mend() {
      open = true;
      for (const call of held?.splice(0) ?? []) call();
      held = undefined;
      holdOn = undefined;
    },
  };
}
