// The links in this agent's notifications. The server keeps them only in its memory, so each new server is told of them.
import type { Address } from "../../../server/client/client.ts";
import type { OneAskLink } from "../../../server/messages.ts";
import { newToken } from "../../../server/new-token.ts";
import type { AskLife } from "../../../server/store/life.ts";
import { ONE_ASK_MS, ONE_ASK_PREFIX } from "../../../shared/protocol/constants.ts";
import type { Settings } from "../settings.ts";

export interface OneAskLinks {
  /** Resolves at the next `register`. There is no link if the forward does not lead to that server. */
  add(ask: AskLife, settings: Settings): Promise<string | undefined>;
  register(address: Address): void;
}

/** `emptied` is called when the last ask with such a link has ended. */
export function createOneAskLinks(emptied: () => void): OneAskLinks {
  const links = new Map<OneAskLink, (address: Address) => void>();
  return {
    add(ask, { url, port }) {
      const link = { token: ONE_ASK_PREFIX + newToken(), ask: ask.id, until: Date.now() + ONE_ASK_MS };
      ask.signal.addEventListener("abort", () => {
        links.delete(link);
        if (links.size === 0) emptied();
      });
      return new Promise((resolve) => {
        links.set(link, (address) => resolve(address.port === port ? `${url}#${link.token}` : undefined));
      });
    },
    register(address) {
      for (const [link, registered] of links) {
        address.allow(link);
        registered(address);
      }
    },
  };
}
