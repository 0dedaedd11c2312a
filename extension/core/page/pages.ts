import { randomUUID } from "node:crypto";
import { Value } from "typebox/value";
import type { Page, PageListener } from "../../../server/client/page-sockets.ts";
import { shortTitle } from "../../../server/store/ended.ts";
import type { StoredAsk } from "../../../server/store/format.ts";
import { describeStored, serveStored } from "../../../server/store/serve.ts";
import type { Unsent } from "../../../shared/ask/schema.ts";
import type { AgentInfo, AgentMessage } from "../../../shared/protocol/messages.ts";
import { PageMessage } from "../../../shared/protocol/page-messages.ts";
import { quietly } from "../quietly.ts";
import type { AgentStore } from "../store/agent-store.ts";
import type { KeptAsk } from "../store/keep.ts";
import { createImages } from "./images.ts";
import { receive } from "./receive.ts";
import { type Shown, snapshotOf } from "./shown.ts";

interface OtherDialog {
  title: string;
  info: AgentInfo;
  focus(): void;
}

/** One agent's side of all the pages that can see it. It knows nothing of how their messages travel. */
export interface Pages extends PageListener {
  /** Names the session whose stored asks these pages may change. */
  identify(agent: string): void;
  /** Shows the ask until it ends. */
  show(kept: KeptAsk, about: Pick<Shown, "noImages" | "focus"> & { cwd: string }): void;
  /** Lists the agent as waiting on another extension's dialog, or no longer. An ask comes first. */
  setDialog(dialog: OtherDialog | undefined): void;
  /** Shows the model's answer to the last ask's Reply instead. */
  setProse(text: string): void;
  /** Tells the pages that join from now on how this stored ask ended. */
  addEnded(id: string): void;
  /** Says where in Herdr the agent is. It holds for later asks too, until it is said again. */
  setPane(pane: NonNullable<AgentInfo["pane"]>): void;
  connected(): Page[];
  /** The ids of all pages that have joined, in order. */
  visitors(): string[];
}

const RECENT_ENDINGS = 10;

export function createPages(store: AgentStore): Pages {
  const pages = new Set<Page>();
  const visitors = new Set<string>();
  let agent: string | undefined;
  /** Absent before the first ask, and once the process is exiting. */
  let info: AgentInfo | undefined;
  let shown: Shown | undefined;
  let dialog: OtherDialog | undefined;
  let last: { ask: string; prose?: string } | undefined;
  /** The ids of the last few asks that have ended, oldest first. */
  let ended: string[] = [];

  /** A file that cannot be read is reported when an ask needs it, and not here. */
  function withStored(id: string, use: (ask: StoredAsk) => unknown, missing?: () => unknown): void {
    quietly(() => {
      const ask = store.read(id);
      if (!ask) missing?.();
      else if (ask.state.agent === agent) use(ask);
    });
  }

  function broadcast(message: AgentMessage): void {
    for (const page of pages) page.send(message);
  }

  function keepLate(id: string, value: Unsent): boolean {
    const author = randomUUID();
    const edit = { change: { field: "unsent", of: `u${author}`, value }, revision: `${author}/1`, seen: "" } as const;
    let saved = false;
    function reply(): void {
      saved = true;
    }
    withStored(id, (ask) => serveStored(store, ask, { type: "edit", ask: id, edits: [edit] }, { reply, broadcast }));
    return saved;
  }

  function infoMessages(): AgentMessage[] {
    if (!info) return [];
    return [{ type: "agent", info, waiting: shown?.ask.id ?? null, dialog: shown ? undefined : dialog?.title }];
  }

  const stateMessages = (): AgentMessage[] => [
    ...infoMessages(),
    ...(shown ? [{ type: "ask" as const, ask: snapshotOf(shown) }] : []),
  ];

  return {
    joined(page) {
      pages.add(page);
      visitors.add(page.id);
      // The server cannot tell of an ask that ended after the page had joined it, or of one that is not on the disk.
      for (const id of ended) withStored(id, (ask) => ask.state.ended && page.send(describeStored(ask)));
      if (last?.prose) page.send({ type: "prose", ask: last.ask, text: last.prose });
      for (const message of stateMessages()) page.send(message);
    },
    left(page) {
      pages.delete(page);
      // A secret in a tab that may be closed must not hold up a send from elsewhere.
      if (shown?.ask.secrets.has(page.id) && ![...pages].some(({ id }) => id === page.id))
        shown.ask.setSecrets(page.id, []);
    },
    received(page, message) {
      if (!Value.Check(PageMessage, message)) return false;
      if (message.ask === shown?.ask.id) receive(page, shown, message);
      else if (message.type === "focus") dialog?.focus();
      else
        withStored(
          message.ask,
          (ask) => serveStored(store, ask, message, { reply: page.send, broadcast }),
          () => message.type === "clear" && page.send({ type: "cleared", ask: message.ask }),
        );
      return true;
    },
    identify(id) {
      agent = id;
    },
    show({ ask, stored, emptied }, { cwd, ...about }) {
      const { key, askedAt } = stored().state;
      const title = ask.questions[0] ? shortTitle(ask.questions[0]) : "";
      shown = { ask, title, key, ...about, images: createImages(ask, cwd), since: askedAt, tickets: new Map() };
      ended = [...new Set([...ended, ...emptied.map(({ state }) => state.id)])];
      info = { ...stored().state.info, pane: info?.pane };
      ask.keepLate = (unsent) => keepLate(ask.id, unsent);
      ask.subscribe((event) => {
        if (event.type === "clock") broadcast({ type: "clock", ask: ask.id, remaining: ask.remaining() ?? 0 });
        if (event.type === "updates") broadcast({ type: "updates", ask: ask.id, updates: event.updates });
        if (event.type !== "ended") return;
        [shown, last] = [undefined, { ask: ask.id }];
        ended = [...ended, ask.id].slice(-RECENT_ENDINGS);
        // Tabs keep an interrupted ask on screen, as they do when its agent is killed.
        if (event.outcome.interrupted) info = undefined;
        else [describeStored(stored()), ...stateMessages()].forEach(broadcast);
      });
      [...emptied.map(describeStored), ...stateMessages()].forEach(broadcast);
    },
    setDialog(next) {
      dialog = next;
      if (next && !shown) info = { ...next.info, pane: info?.pane };
      infoMessages().forEach(broadcast);
    },
    setProse(text) {
      if (!last) return;
      last.prose = text;
      broadcast({ type: "prose", ask: last.ask, text });
    },
    addEnded(id) {
      ended = [...ended, id];
    },
    setPane(pane) {
      info &&= { ...info, pane };
      infoMessages().forEach(broadcast);
    },
    connected: () => [...pages],
    visitors: () => [...visitors],
  };
}
