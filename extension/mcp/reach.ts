// Brings the user to the page. An MCP client has no wizard, so it only ever shows the link.
import { setTimeout as delay } from "node:timers/promises";
import type { Ask, PageLink } from "../../shared/ask/ask.ts";
import type { Presenting } from "../core/host.ts";
import type { Client } from "./clients.ts";

/** How a form was closed. `cancel` is Esc, and `lost` means that the client gave no reply. */
export type Closing = "accept" | "decline" | "cancel" | "lost";

/** The ways to show text to a client's user. Neither reaches the model. */
export interface Channels {
  /** The form is withdrawn at `ended`. Never rejects. */
  form(message: string, ended: AbortSignal): Promise<Closing>;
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
  /** The form that is open now. */
  form?: Promise<Closing>;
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

function formMessage({ url, forward }: PageLink, needsForm: boolean): string {
  const advice = needsForm
    ? "Leave this form open: Accept and Decline do nothing. Esc ends the ask."
    : "Accepting this form approves nothing. Declining it ends the ask, unless the page is open.";
  return `Answer on the page: ${url}\nOver SSH, first run: ${forward}\n${advice}`;
}

/**
 * Once the user is on the page, closing the form changes nothing. Before that it comes back when it is accepted, and
 * declining it aborts the ask. Between two calls, closing it also changes nothing.
 *
 * A client that needs the form shows it all the while, with Decline one stray Enter away. There only Esc aborts the ask.
 */
async function showForm(reaching: Reaching, { needsForm }: Client, channels: Channels): Promise<void> {
  const { ask, page, attempts, stopped } = reaching;
  // A form that only shows the link stays open with the ask, so that a repeated call needs no new one.
  const withdrawn = needsForm ? stopped : ask.signal;
  for (let unread = 0; ask.link && unread < UNREAD_FORMS; ) {
    const shownAt = performance.now();
    attempts.form ??= channels.form(formMessage(ask.link, needsForm), withdrawn).finally(() => {
      attempts.form = undefined;
    });
    const closing = await attempts.form;
    unread = performance.now() - shownAt < UNREAD_MS ? unread + 1 : 0;
    if (stopped.aborted || (!needsForm && page.isConnected())) return;
    if (unread > 0 || closing === "accept" || (needsForm && closing === "decline")) continue;
    return closing === "lost" ? ask.abort() : ask.dismissedInHost();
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
