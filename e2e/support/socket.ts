import { EventEmitter, once } from "node:events";
import WebSocket from "ws";
import { keyOf } from "../../shared/ask/edits.ts";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { createFrameReader, toFrames } from "../../shared/protocol/frames.ts";
import { proofsOf, randomId, tokenName } from "../../shared/protocol/proof.ts";
import { PATIENCE_MS } from "./host.ts";

/** A change that commits the first question's choice. */
export const choice = (fields: object = {}) => ({
  field: "choice",
  of: 0,
  value: { state: "answered", selected: [], other: false, ...fields },
});

/** A page without a browser, which can also say what no real page would. It talks to the agent of its link. */
export async function joinSocket(link: string, page = "socket") {
  const { origin, host, hash } = new URL(link);
  const socket = new WebSocket(`ws://${host}/socket`, { origin });
  const read = createFrameReader();
  const inbox = [];
  /** The revision of each field, from the last `ask` message that was taken and from this page's edits since. */
  let seen = {};
  const arrivals = new EventEmitter();
  socket.on("message", (data) => inbox.push(read(String(data))) && arrivals.emit("message")).on("error", () => {});
  await once(socket, "open");
  function write(message) {
    for (const frame of toFrames(message)) socket.send(frame);
  }
  /** Takes the first message of this type. */
  async function next(type: string) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const index = inbox.findIndex((item) => item?.type === type);
      if (index >= 0) {
        const [message] = inbox.splice(index, 1);
        if (type === "ask") seen = { ...message.ask.revisions };
        return message;
      }
      await once(arrivals, "message", { signal }).catch(() => {
        throw new Error(`No message of type ${type} came.`);
      });
    }
  }

  const secret = hash.slice(1);
  const nonce = randomId();
  write({ type: "hello", protocol: PROTOCOL, name: await tokenName(secret), nonce, page });
  const [, proof] = await proofsOf({ secret, port: "", nonces: [nonce, (await next("challenge")).nonce] });
  write({ type: "proof", proof });
  const { own } = await next("welcome");

  let agent = own;
  const sendTo = (other: string, message) => write({ ...message, agent: other });
  const send = (message) => sendTo(agent, message);
  let count = 0;
  function edit(ask: string, ...changes) {
    const revision = `${page}/${++count}`;
    const edits = changes.map((change) => ({ change, revision, seen: seen[keyOf(change)] ?? "" }));
    for (const change of changes) seen[keyOf(change)] = revision;
    send({ type: "edit", ask, edits });
  }
  async function ticket(ask: string) {
    send({ type: "ticket", ask, request: randomId() });
    return (await next("ticket")).ticket;
  }
  const end = (ask: string, given: string, endRequest: object = { type: "send", local: [] }) =>
    send({ type: "end", ask, ticket: given, endRequest: { seen, ...endRequest } });
  return {
    socket,
    /** The messages that have not been taken. */
    inbox,
    agent: own,
    send,
    sendTo,
    next,
    /** Takes the next ask of any agent, and talks to that agent from then on. */
    async nextAsk() {
      const message = await next("ask");
      agent = message.agent;
      return message.ask;
    },
    /** Takes the messages up to the first ending of this ask for which `holds` does. */
    async ending(ask: string, holds = (_ended) => true) {
      for (;;) {
        const { ended } = await next("ended");
        if (ended.id === ask && holds(ended)) return ended;
      }
    },
    /** The messages of this type that have not been taken. */
    unread: (type: string) => inbox.filter((message) => message?.type === type),
    edit,
    ticket,
    end,
    /** Makes the changes, and presses Send. */
    async answer(ask: string, ...changes) {
      edit(ask, ...changes);
      end(ask, await ticket(ask));
    },
  };
}

export const isServing = (link: string) =>
  fetch(link).then(
    (response) => response.ok,
    () => false,
  );

/** The link that an agent's TUI would show, for the one that it sent over RPC. */
export function linkToAll(host, link: string) {
  const own = new URL(link).hash.slice(1);
  const tokens = host
    .servers()
    .flatMap((server) => Object.values(server.tokens))
    .find((pair) => pair.own === own);
  return link.replace(own, tokens.all);
}
