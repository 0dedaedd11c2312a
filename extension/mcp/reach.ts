// Brings the user to the page. An MCP client has no wizard, so it only ever shows the link.
import { setTimeout as delay } from "node:timers/promises";
import type { Ask, PageLink } from "../../shared/ask/ask.ts";
import type { Presenting } from "../core/host.ts";
import type { Client } from "./clients.ts";

/** The ways to show text to a client's user. Neither reaches the model. */
export interface Channels {
  /** Resolves to whether the user accepted the form. It is withdrawn at `ended`. Never rejects. */
  form(message: string, ended: AbortSignal): Promise<boolean>;
  progress(message: string): void;
  /** Set if a form cannot be withdrawn, and holds up the call's result. Resolves once none is open. */
  canReturn?(): Promise<void>;
}

/** What the calls that wait on one ask, one after another, have done to reach its user. */
interface Attempts {
  /** A tab has had the ask. */
  wasSeen?: boolean;
  /** When a browser that was told to open should have shown the tab, by `performance.now()`. */
  browserDue?: number;
  /** The form that is open now, which resolves to whether the user accepted it. */
  form?: Promise<boolean>;
}

/** One call's attempt to reach the user. */
interface Reaching extends Pick<Presenting, "page" | "settings"> {
  ask: Ask;
  attempts: Attempts;
  /** Fires when the call stops waiting on this ask. */
  stopped: AbortSignal;
}

/** How long the page's server may take to answer. */
const SERVER_MS = 40_000;
/** How long a browser that was told to open may take to show the tab. Its command can fail without saying so. */
const BROWSER_MS = 20_000;
/** A form that is closed sooner than this was not read. The client closed it, or a key that was meant for something else. */
const UNREAD_MS = 500;
const UNREAD_FORMS = 3;

const attemptsByAsk = new WeakMap<Ask, Attempts>();

const pause = (ms: number, signal: AbortSignal): Promise<false> =>
  delay(ms, false as const, { signal }).catch(() => false);

/** Waits for a tab for as long as `isDue` holds. False if the call still waits then, and no tab has come. */
async function waitForTab({ page, attempts, stopped }: Reaching, isDue: () => boolean): Promise<boolean> {
  while (!page.isConnected() && !stopped.aborted && isDue()) await pause(100, stopped);
  attempts.wasSeen ||= page.isConnected();
  return attempts.wasSeen || stopped.aborted;
}

/** Ends the ask for want of a user, unless they will be notified, or a tab that lost its connection comes back. */
async function giveUpUnlessUserComes(reaching: Reaching): Promise<void> {
  if (reaching.settings.notify) return;
  if (!(await waitForTab(reaching, reaching.page.expectsTab))) reaching.ask.giveUp();
}

/** The link comes first, since a narrow terminal cuts the message off. */
export const progressMessage = ({ url, forward }: PageLink): string => `${url} · Answer there. Over SSH: ${forward}`;

const formMessage = ({ url, forward }: PageLink): string =>
  `Answer on the page: ${url}\nOver SSH, first run: ${forward}\nThis form is not the question, and accepting it approves nothing.`;

/**
 * Once the user is on the page, closing the form changes nothing. Before that, or if the client needs the form, it comes
 * back when it is accepted, and declining it aborts the ask. Between two calls, closing it also changes nothing.
 */
async function showForm(reaching: Reaching, { needsForm }: Client, channels: Channels): Promise<void> {
  const { ask, page, attempts, stopped } = reaching;
  // A form that only shows the link stays open with the ask, so that a repeated call needs no new one.
  const withdrawn = needsForm ? stopped : ask.signal;
  for (let unread = 0; ask.link && unread < UNREAD_FORMS; ) {
    const shownAt = performance.now();
    attempts.form ??= channels.form(formMessage(ask.link), withdrawn).finally(() => {
      attempts.form = undefined;
    });
    const accepted = await attempts.form;
    unread = performance.now() - shownAt < UNREAD_MS ? unread + 1 : 0;
    if (stopped.aborted || (!needsForm && page.isConnected())) return;
    if (!accepted && unread === 0) return ask.abort();
  }
  // Without its form, such a client does not wait for the answer, so a tab does not help.
  return needsForm ? ask.giveUp() : giveUpUnlessUserComes(reaching);
}

/** Runs for each call that waits on the ask, and ends the ask if nobody can be reached. */
export async function reachUser(
  ask: Ask,
  { page, settings, callEnded }: Pick<Presenting, "page" | "settings" | "callEnded">,
  client: Client,
  channels: Channels,
): Promise<void> {
  const attempts = attemptsByAsk.get(ask) ?? {};
  attemptsByAsk.set(ask, attempts);
  const stopped = AbortSignal.any([ask.signal, callEnded]);
  const reaching = { ask, page, settings, attempts, stopped };

  const opened = await Promise.race([page.reached, pause(SERVER_MS, stopped)]);
  if (stopped.aborted) return;
  if (!ask.link) return ask.giveUp();
  if (client.needsForm) return showForm(reaching, client, channels);
  if (client.showsProgress) return channels.progress(progressMessage(ask.link));
  if (opened) attempts.browserDue ??= performance.now() + BROWSER_MS;
  if (await waitForTab(reaching, () => !attempts.wasSeen && performance.now() < (attempts.browserDue ?? 0))) return;
  return client.form && !client.unattended ? showForm(reaching, client, channels) : giveUpUnlessUserComes(reaching);
}
