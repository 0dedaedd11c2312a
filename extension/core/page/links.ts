// The addresses of the page. A token is only ever shown to the user. A program gets a one-use code, since other users
// can read its arguments.
import type { Address } from "../../../server/client/client.ts";
import { HOST } from "../../../shared/protocol/constants.ts";
import type { Settings } from "../settings.ts";

export interface Links {
  /** For the user to read or copy. */
  shown: string;
  /** `shown` goes through the `url` setting. */
  forwarded: boolean;
  /** Each call makes a link with a new code. A GUI pane belongs to one agent, and its link opens that agent alone. */
  forBrowser(): string;
  forPane(): string;
  /** What the user should know about why the link is not the one that they expect. */
  notices: string[];
}

/** `all` says whether the link that is shown lists every agent, and `allInBrowser` says it of the browser's link. */
export function linksOf(
  { port, tokens, lostPort, newCode }: Address,
  settings: Settings,
  all: boolean,
  allInBrowser = all,
): Links {
  const loopback = `http://${HOST}:${port}/`;
  const forward = port === settings.port ? settings.url : undefined;
  const notices = [
    lostPort &&
      `Another program has taken port ${lostPort}, so earlier links no longer work. Close their tabs without reloading them, and open the new link.`,
    settings.url &&
      !forward &&
      `The page is on port ${port}, because port ${settings.port} was taken. So its link does not use ${settings.url}.`,
  ];
  return {
    shown: `${forward ?? loopback}#${all ? tokens.all : tokens.own}`,
    forwarded: forward !== undefined,
    forBrowser: () => `${forward ?? loopback}#${newCode(allInBrowser)}`,
    forPane: () => `${loopback}#${newCode(false)}`,
    notices: notices.flatMap((notice) => notice || []),
  };
}

/** How long a user who has asked for the link waits for the server, and what they are told then. */
export const REPLY_MS = 20_000;
export const NO_REPLY = "The page's server does not respond. It may be suspended.";
