// Brings the user to the page. An MCP client has no wizard, so it only ever shows the link.
import { setTimeout as delay } from "node:timers/promises";
import type { Ask, PageLink } from "../../shared/ask/ask.ts";
import type { PageStatus } from "../core/host.ts";
import type { Client } from "./clients.ts";

/** The ways to show text to a client's user. Neither reaches the model. */
export interface Channels {
  /** Resolves to whether the user accepted the form. It is withdrawn at `ended`. Never rejects. */
  form(message: string, ended: AbortSignal): Promise<boolean>;
  progress(message: string): void;
}

/** How long the page's server may take to answer. */
const SERVER_MS = 40_000;
/** How long a browser that was told to open may take to show the tab. Its command can fail without saying so. */
const BROWSER_MS = 20_000;
/** A form that is closed sooner than this was not read. The client closed it, or a key that was meant for something else. */
const UNREAD_MS = 500;
const UNREAD_FORMS = 3;

const pause = (ms: number, { signal }: Ask): Promise<false> => delay(ms, false as const, { signal }).catch(() => false);

/** Whether a tab has the ask, once a browser that is opening has had its time. */
async function tabArrives(ask: Ask, page: PageStatus): Promise<boolean> {
  const due = performance.now() + BROWSER_MS;
  while (!page.isConnected() && !ask.signal.aborted && performance.now() < due) await pause(100, ask);
  return page.isConnected();
}

/** The link comes first, since a narrow terminal cuts the message off. */
export const progressMessage = ({ url, forward }: PageLink): string => `${url} · Answer there. Over SSH: ${forward}`;

const formMessage = ({ url, forward }: PageLink): string =>
  `Answer on the page: ${url}\nOver SSH, first run: ${forward}\nThis form is not the question, and accepting it approves nothing.`;

/**
 * Once the user is on the page, closing the form changes nothing. Before that, or if the client needs the form, it comes
 * back when it is accepted, and declining it aborts the ask.
 */
async function showForm(ask: Ask, page: PageStatus, { needsForm }: Client, channels: Channels): Promise<void> {
  for (let unread = 0; ask.link && unread < UNREAD_FORMS; ) {
    const shownAt = performance.now();
    const accepted = await channels.form(formMessage(ask.link), ask.signal);
    unread = performance.now() - shownAt < UNREAD_MS ? unread + 1 : 0;
    if (ask.signal.aborted || (!needsForm && page.isConnected())) return;
    if (!accepted && unread === 0) return ask.abort();
  }
  ask.giveUp();
}

/** Ends the ask if nobody can be reached. */
export async function reachUser(ask: Ask, page: PageStatus, client: Client, channels: Channels): Promise<void> {
  const opened = await Promise.race([page.reached, pause(SERVER_MS, ask)]);
  if (ask.signal.aborted) return;
  if (!ask.link) return ask.giveUp();
  if (client.needsForm) return showForm(ask, page, client, channels);
  if (client.showsProgress) return channels.progress(progressMessage(ask.link));
  if (opened && (await tabArrives(ask, page))) return;
  if (ask.signal.aborted) return;
  return client.form && !client.unattended ? showForm(ask, page, client, channels) : ask.giveUp();
}
