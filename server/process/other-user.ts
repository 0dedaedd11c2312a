// Other users can read a one-use code in the arguments of the browser that we launch. Linux says whose socket a
// connection comes from, so there they cannot use it.
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";

/** An IPv6 socket can connect to an IPv4 address too. */
const SOCKET_TABLES = ["/proc/net/tcp", "/proc/net/tcp6"];
/** Root can read the token anyway, and forwards such as WSL's run as root. */
const ROOT = 0;

const portOf = (address = ""): number => Number.parseInt(address.slice(-4), 16);

/** False where that cannot be known: on other systems, and for a connection from outside this network namespace. */
export async function isFromOtherUser({ remotePort, localPort }: Socket): Promise<boolean> {
  if (process.platform !== "linux") return false;
  const tables = await Promise.all(SOCKET_TABLES.map((path) => readFile(path, "utf8").catch(() => "")));
  const rows = tables.flatMap((table) => table.split("\n"));
  return rows.some((row) => {
    const [, from, to, , , , , user] = row.trim().split(/\s+/);
    const isClient = portOf(from) === remotePort && portOf(to) === localPort;
    return isClient && Number(user) !== ROOT && Number(user) !== process.geteuid?.();
  });
}
