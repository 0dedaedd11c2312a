// Asks a recorded server how it is, without joining it. So the server records nothing, and exits when it would have.
import { on, once } from "node:events";
import { Value } from "typebox/value";
import { WebSocket } from "ws";
import { HOST, SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { proofsOf, randomId } from "../../shared/protocol/proof.ts";
import { ChallengeMessage, Status } from "../messages.ts";

/** `gone`: nothing listens on the port, or another program does. A server of 0.3 does not count its tabs. */
export type Probed = { tabs?: number } | "gone" | "silent";

const REPLY_MS = 5000;

export async function probe(port: number, secret: string): Promise<Probed> {
  const socket = new WebSocket(`ws://${HOST}:${port}${SOCKET_PATH}`, { origin: `http://${HOST}:${port}` });
  const signal = AbortSignal.timeout(REPLY_MS);
  const messages = on(socket, "message", { signal, close: ["close"] });
  const nonce = randomId();

  async function exchange(message: object): Promise<unknown> {
    socket.send(JSON.stringify(message));
    const { done, value } = await messages.next();
    return done ? undefined : JSON.parse(String(value[0]));
  }

  try {
    await once(socket, "open", { signal });
    const challenge = await exchange({ type: "agent", nonce });
    if (!Value.Check(ChallengeMessage, challenge)) return "gone";
    const [theirs, ours] = await proofsOf({ secret, port, nonces: [nonce, challenge.nonce] });
    if (challenge.proof !== theirs) return "gone";
    const status = await exchange({ type: "proof", proof: ours });
    return Value.Check(Status, status) ? { tabs: status.tabs } : {};
  } catch {
    return signal.aborted ? "silent" : "gone";
  } finally {
    // Ending a socket that has not opened raises an error.
    socket.on("error", () => {}).terminate();
  }
}
