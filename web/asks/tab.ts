import { batch, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { EndedAsk, Place, ServerMessage } from "../../shared/protocol.ts";
import type { Connection } from "../connection/connection.ts";
import { createPageAsk, type PageAsk } from "./page-ask.ts";
import { takeStashes } from "./stash.ts";

/** How an ask ended, for this tab. Without `status`, its agent went away and never said. */
export interface Ending extends Omit<EndedAsk, "status">, Partial<Pick<EndedAsk, "status">> {
  agent: string;
  byYou: boolean;
  /** This tab was sending too, and lost. */
  tooLate: boolean;
}

/** What this tab knows, across all the asks that it shows. */
export interface Tab {
  readonly connection: Connection;
  readonly places: ReadonlySignal<Record<string, Place>>;
  /** Oldest first. */
  readonly asks: ReadonlySignal<PageAsk[]>;
  readonly shown: ReadonlySignal<PageAsk | undefined>;
  /** How the last ask that was on screen ended. */
  readonly ending: ReadonlySignal<Ending | undefined>;
  /** When the user last typed anything but the keys that answered, by `Date.now()`. */
  typedAt: number;
}

export function createTab(connect: (receive: (message: ServerMessage) => void) => Connection): Tab {
  const places = signal<Record<string, Place>>({});
  const asks = signal<PageAsk[]>([]);
  const shown = signal<PageAsk | undefined>(undefined);
  const ending = signal<Ending | undefined>(undefined);
  const ended = new Set<string>();
  let hasShown = false;

  const find = (id: string): PageAsk | undefined => asks.value.find((ask) => ask.snapshot.id === id);

  function finish(agent: string, told: Omit<Ending, "agent" | "byYou" | "tooLate">): void {
    const ask = find(told.id);
    if (ended.has(told.id)) return;
    ended.add(told.id);
    const byYou = told.by === connection.page;
    const tooLate = !byYou && ask !== undefined && ask.sending.value !== "idle";
    const delivered = told.status === "answered" || told.replied;
    ask?.dispose();
    const stashed = takeStashes((stash) => stash.ask === told.id).map(({ text }) => text);
    const held = ask && (!delivered || tooLate || ask.hasUnsaved()) ? ask.copy() : "";
    const offered = ask?.steps.offers.flatMap(({ text, earlier }) => (earlier ? [] : text)) ?? [];
    const unsent = [held || stashed.join("\n\n") || told.unsent, ...offered].filter(Boolean).join("\n\n");
    if (byYou) tab.typedAt = 0;
    // A tab that was just opened shows the last ending, as it would have before a reload.
    if (ask || !hasShown || stashed.length > 0) ending.value = { ...told, agent, byYou, tooLate, unsent };
    asks.value = asks.value.filter((other) => other !== ask);
    if (ask === shown.value) shown.value = asks.value[0];
  }

  function receive(message: ServerMessage): void {
    const { agent } = message;
    if (message.type === "ended") finish(agent, message.ended);
    else if (message.type === "agent") {
      places.value = { ...places.value, [agent]: message.place };
      const isOver = (id: string, of: string): boolean => of === agent && id !== message.waiting;
      const unknown = { got: [], replied: false };
      for (const { snapshot, title } of asks.value.filter((ask) => isOver(ask.snapshot.id, ask.agent)))
        finish(agent, { id: snapshot.id, title, unsent: "", ...unknown });
      for (const { ask: id, title, text } of takeStashes((stash) => isOver(stash.ask, stash.agent)))
        ending.value = { id, title, unsent: text, agent, byYou: false, tooLate: false, ...unknown };
    } else if (message.type === "ask") {
      const known = find(message.ask.id);
      const ask = known ?? createPageAsk(agent, message.ask, (said) => connection.send(agent, said));
      if (!known) asks.value = [...asks.value, ask].sort((a, b) => a.askedAt - b.askedAt);
      // What ended before this tab was opened is no news, unless it holds text of the user's.
      if (!hasShown && ending.value?.status) ending.value = undefined;
      hasShown = true;
      shown.value ??= ask;
      ask.catchUp(message.ask);
    } else find(message.ask)?.take(message);
  }

  const connection = connect((message) => batch(() => receive(message)));
  effect(() => {
    if (connection.state.value !== "online") queueMicrotask(() => asks.peek().forEach((ask) => void ask.dropped()));
  });

  const tab: Tab = { connection, places, asks, shown, ending, typedAt: 0 };
  return tab;
}
