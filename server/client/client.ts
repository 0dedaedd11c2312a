// An agent's connection to the server. It finds or starts the server when needed, and replaces a server that dies
// while an ask waits.
import { CODE_PREFIX } from "../../shared/protocol/constants.ts";
import type { ForAgent, OneAskLink } from "../messages.ts";
import { newToken } from "../new-token.ts";
import type { AgentEntry, ServerRecord } from "../record.ts";
import type { Dialled } from "./dial.ts";
import { reachServer, type Wanted } from "./launch.ts";
import { createPageSockets, type PageListener } from "./page-sockets.ts";

export interface Address {
  port: number;
  tokens: Pick<AgentEntry, "all" | "own">;
  /** The previous server's port, if another program had taken it. */
  lostPort?: number;
  /** A tab of the previous server has yet to reconnect. */
  tabReturns: boolean;
  /** A code that opens one tab within a minute. `all` chooses the token that it stands for. */
  newCode(all: boolean): string;
  /** Keeps the server up for a while, for a tab that the user is about to open. */
  invite(): void;
  /** Makes a notification's link work on this server. */
  allow(link: OneAskLink): void;
}

export interface Hold extends Wanted {
  /** Seconds that the server stays for an open tab, once nothing waits. */
  linger: number;
  url?: string;
  /** Called when the server has been reached, and again if it had to be replaced. */
  reached(address: Address): void;
  failed(error: unknown): void;
  /** Called each time that a hold which starts no server finds none. */
  absent?(): void;
}

export interface Client {
  /** Stays connected until `release`. A later call replaces this hold. */
  hold(hold: Hold): void;
  release(): void;
  /** Says whether this agent has an ask that the tab counts as waiting. */
  setNeedsUser(needsUser: boolean): void;
  /** Whether a tab has lost its connection so recently that it is likely to come back. */
  expectsTab(): boolean;
  close(): Promise<void>;
}

interface Connected extends Dialled {
  key: string;
  record: ServerRecord;
  since: number;
  /** How many `state` messages the server has yet to answer. */
  unheard: number;
  /** The server has heard that this agent waits. Until then it may be exiting, and its links with it. */
  stays: boolean;
}

/** How often an agent that starts no server looks for one. */
const LOOK_MS = 1000;
/** A server that dies sooner than this is started again after a pause, which grows each time. */
const HEALTHY_MS = 2000;
const MAX_PAUSE_MS = 5000;

const keyOf = ({ folder, port, owner, session }: Wanted): string => JSON.stringify([folder, port, owner, session]);

/** `othersChanged` hears how many other agents need the user. */
export function createClient(listener: PageListener, othersChanged: (count: number) => void = () => {}): Client {
  const stopped = new AbortController();
  const pages = createPageSockets(listener, (message) => server?.send(message));
  let held: Hold | undefined;
  let latest: Hold | undefined;
  let server: Connected | undefined;
  /** Tabs may believe that this agent waits, or need its newer server. So it reconnects even with nothing held. */
  let needed = false;
  let needsUser = false;
  let reaching = false;
  let earlyDeaths = 0;
  let tabDueAt = 0;
  let timer: NodeJS.Timeout | undefined;

  function route(from: Connected, message: ForAgent): void {
    if (from !== server) return;
    if (message.type === "left") tabDueAt = Date.now() + message.tabDueMs;
    if (message.type === "record") from.record = message.record;
    else if (message.type === "heard") heard(from, message.waiting);
    else if (message.type === "others") othersChanged(message.count);
    else if (message.type === "takeOver") needed = true;
    else pages.take(message);
  }

  function heard(by: Connected, waiting: boolean): void {
    by.unheard--;
    if (!waiting) needed = held?.starts === true;
    if (!waiting || by.unheard > 0 || by.stays) return;
    by.stays = true;
    held?.reached(addressOf(by));
  }

  function forget(): Dialled | undefined {
    const old = server;
    server = undefined;
    pages.clear();
    othersChanged(0);
    return old;
  }

  function lost(from: Connected): void {
    if (from !== server) return;
    forget();
    earlyDeaths = performance.now() - from.since < HEALTHY_MS ? earlyDeaths + 1 : 0;
    timer = setTimeout(connect, Math.min(10 * 2 ** earlyDeaths, MAX_PAUSE_MS), from.record).unref();
  }

  function addressOf({ welcome: { id, record, lostPort, tabReturns } }: Connected): Address {
    const tokens = record.tokens[id];
    if (!tokens) throw new Error("its server gave no link");
    function newCode(all: boolean): string {
      const code = CODE_PREFIX + newToken();
      server?.send({ type: "code", code, all });
      return code;
    }
    const invite = (): void => server?.send({ type: "invite" });
    const allow = (link: OneAskLink): void => server?.send({ type: "allow", link });
    return {
      port: record.port,
      tokens,
      lostPort,
      tabReturns: tabReturns && pages.count() === 0,
      newCode,
      invite,
      allow,
    };
  }

  function report(to: Connected, { linger, url }: Hold): void {
    const waiting = held?.starts === true;
    needed ||= waiting;
    to.send({ type: "state", waiting, ask: held?.ask, linger, url });
    to.unheard++;
    to.stays &&= waiting;
    if (to.stays || !waiting) held?.reached(addressOf(to));
  }

  async function reach(wanted: Hold, copy: ServerRecord | undefined): Promise<void> {
    const starts = needed || wanted.starts;
    const dialled = await reachServer({ ...wanted, starts }, copy, stopped.signal).finally(() => {
      reaching = false;
    });
    if (stopped.signal.aborted) return dialled?.close();
    if (!dialled) {
      if (!held?.starts) held?.absent?.();
      if (held) timer = setTimeout(connect, held.starts ? 0 : LOOK_MS).unref();
      return;
    }
    const { record } = dialled.welcome;
    const reached = { ...dialled, key: keyOf(wanted), record, since: performance.now(), unheard: 0, stays: false };
    server = reached;
    tabDueAt = Date.now() + dialled.welcome.tabDueMs;
    reached.listen(
      (message) => route(reached, message),
      () => lost(reached),
    );
    if (needsUser) reached.send({ type: "needsUser", needsUser });
    connect();
  }

  function connect(copy?: ServerRecord): void {
    clearTimeout(timer);
    if (!latest || reaching) return;
    if (server?.key === keyOf(latest)) report(server, latest);
    else if (held || needed) {
      void forget()?.close();
      reaching = true;
      reach(latest, copy).catch((error: unknown) => {
        needed = false;
        held?.failed(error);
      });
    }
  }

  return {
    hold(hold) {
      held = hold;
      latest = hold;
      connect();
    },
    release() {
      if (!held) return;
      held = undefined;
      // Without a server, a reconnect that is due still has to run.
      if (server || !needed) connect();
    },
    setNeedsUser(value) {
      if (value !== needsUser) server?.send({ type: "needsUser", needsUser: value });
      needsUser = value;
    },
    expectsTab: () => pages.count() === 0 && Date.now() < tabDueAt,
    async close() {
      held = undefined;
      latest = undefined;
      clearTimeout(timer);
      stopped.abort();
      await forget()?.close();
    },
  };
}
