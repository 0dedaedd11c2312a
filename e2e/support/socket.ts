import { once } from "node:events";
import WebSocket from "ws";
import { createFrameReader, toFrames } from "../../shared/protocol/frames.ts";
import { until } from "./host.ts";

export const draft = (fields: object) => ({
  state: "answered",
  selected: [],
  other: false,
  text: "",
  note: "",
  images: [],
  ...fields,
});

/** A page without a browser, which can also say what no real page would. */
export async function joinSocket(link: string, page = "socket") {
  const { origin, host, hash } = new URL(link);
  const socket = new WebSocket(`ws://${host}/socket`, { origin });
  const read = createFrameReader();
  const inbox = [];
  socket.on("message", (data) => inbox.push(read(String(data)))).on("error", () => {});
  await once(socket, "open");
  function send(message) {
    for (const frame of toFrames(message)) socket.send(frame);
  }
  send({ type: "hello", token: hash.slice(1), page });
  /** Takes the first message of this type. */
  async function next(type: string) {
    const message = await until(() => inbox.find((item) => item?.type === type), `a message of type ${type}`);
    inbox.splice(inbox.indexOf(message), 1);
    return message;
  }
  return { socket, send, next };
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
