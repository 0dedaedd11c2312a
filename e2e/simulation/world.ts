// The real tab, archive and store logic, over an in-memory disk and channels that delay, drop and deliver late.
import { signal } from "@preact/signals";
import { assert, vi } from "vitest";
import { createArchive } from "../../server/process/archive.ts";
import { createTab } from "../../web/asks/tab.ts";

/** The agent of the tabs' link. */
export const AGENT = "session";

const copy = (value) => JSON.parse(JSON.stringify(value));
export const wordsIn = (value) => JSON.stringify(value).match(/w\d+;/g) ?? [];

export function random(seed: number) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { below: (limit) => Math.floor(next() * limit), one: (items) => items[Math.floor(next() * items.length)] };
}

/** The store's files. A killed process gets no further writes through. */
export function createDisk() {
  const files = new Map();
  const owned = new Set();
  const access = (isAlive = () => true) => ({
    read: (id) => (files.has(id) ? { ...files.get(id), state: JSON.parse(files.get(id).state) } : undefined),
    write: (ask) => isAlive() && files.set(ask.state.id, { ...ask, state: JSON.stringify(ask.state) }),
    remove: (id) => files.delete(id),
    list: () => [...files.keys()].reverse(),
    listUnfinished: () => [...files.keys()],
    takeNumbers: ({ lastNumber = 0 }, count) => lastNumber + count,
    isOwned: (id) => owned.has(id),
    claim: (id) => void (isAlive() && owned.add(id)),
    release: (id) => isAlive() && owned.delete(id),
  });
  return { owned, access };
}

/** Passes messages between the tabs' lines and each agent, or the archive while that agent is not connected. */
export function createServer(disk) {
  const archive = createArchive(disk.access());
  const lines = new Set();
  /** The pages of each connected agent. */
  const agents = new Map();
  function introduce(line, agent) {
    line.pages[agent] = { id: line.id, send: (message) => line.send({ ...message, agent }) };
    agents.get(agent).joined(line.pages[agent]);
  }
  return {
    hasAgent: (agent = AGENT) => agents.has(agent),
    join(line) {
      lines.add(line);
      archive.greet(line);
      line.send({ type: "welcome", build: "", own: AGENT, agents: [...agents.keys()] });
      for (const agent of agents.keys()) introduce(line, agent);
    },
    receive(line, { agent, ...message }) {
      if (!lines.has(line)) return;
      if (agents.has(agent)) assert(agents.get(agent).received(line.pages[agent], message));
      else archive.receive(line, agent, message, [...lines]);
    },
    attach(pages, agent = AGENT) {
      agents.set(agent, pages);
      for (const line of lines) introduce(line, agent);
    },
    detach(agent = AGENT) {
      for (const line of agents.has(agent) ? lines : []) {
        agents.get(agent).left(line.pages[agent]);
        line.send({ type: "gone", agent });
        archive.agentGone(line, agent);
      }
      agents.delete(agent);
    },
    restart() {
      for (const [agent, pages] of agents) for (const line of lines) pages.left(line.pages[agent]);
      lines.clear();
      agents.clear();
    },
  };
}

/** Gives the tabs one browser's local storage, and returns its entries. */
export function stubStorage() {
  const storage = {};
  const methods = {
    getItem: (name) => storage[name] ?? null,
    setItem: (name, value) => Object.assign(storage, { [name]: value }),
    removeItem: (name) => delete storage[name],
  };
  vi.stubGlobal("localStorage", Object.setPrototypeOf(storage, methods));
  return storage;
}

/** A tab whose connection can be cut. What it wrote to a cut line may still arrive, as from a stalled tunnel. */
export function openTab(id, server) {
  const state = signal("connecting");
  const lines = [];
  let receive;
  const tab = createTab({
    lastAgent: AGENT,
    connect(listener) {
      receive = listener;
      const send = (agent, message) =>
        state.value === "online" && lines.at(-1).up.push(copy({ ...message, agent })) > 0;
      return { page: id, state, send, retry() {} };
    },
  });
  function connect() {
    const down = [];
    lines.push({
      id,
      agent: AGENT,
      all: true,
      pages: {},
      up: [],
      down,
      send: (message) => down.push(JSON.stringify(message)),
    });
    state.value = "online";
    server.join(lines.at(-1));
  }
  const up = (line = lines.at(-1)) => line.up.length > 0 && server.receive(line, line.up.shift());
  const down = () =>
    state.value === "online" && lines.at(-1).down.length > 0 && receive(JSON.parse(lines.at(-1).down.shift()));
  function cut() {
    state.value = "offline";
  }
  function drain() {
    if (state.value !== "online") connect();
    while (lines.at(-1).up.length + lines.at(-1).down.length > 0) {
      up();
      down();
    }
  }
  drain();
  return {
    id,
    tab,
    up,
    down,
    cut,
    drain,
    late: (rng) => up(rng.one(lines)),
    toggle(rng) {
      if (state.value !== "online") return connect();
      cut();
      if (rng.below(2)) lines.at(-1).up.length = 0;
    },
    close() {
      for (const ask of tab.asks.value) ask.dropped();
      cut();
    },
  };
}
