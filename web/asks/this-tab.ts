import { SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { openConnection } from "../connection/connection.ts";
import { isOneAskLink, keepToken, linkSecret } from "../connection/link.ts";
import { withStorage } from "./storage.ts";
import { createTab, type Tab } from "./tab.ts";

/** Relative to the page, since a forward can speak HTTPS or add a path. */
const dial = (): WebSocket => new WebSocket(new URL(`.${SOCKET_PATH}`, location.href).href.replace(/^http/, "ws"));

const PAGES = "pi-ask-web:pages";
const inTab = <T>(use: (storage: Storage) => T): T | undefined => withStorage(use, () => sessionStorage);

/** The ids that this tab had before. A new link starts a new history entry, and a frame may have no session storage. */
const earlierPages: string[] = inTab((storage) => storage.getItem(PAGES))?.split(" ") ?? history.state?.pages ?? [];

/** The state that every view reads. */
export const tab: Tab = createTab({
  connect: (receive) => openConnection(linkSecret(), dial, receive, keepToken),
  lastAgent: history.state?.agent,
  lastAsk: history.state?.shown,
  earlierPages,
  isOneAsk: isOneAskLink,
  outdated: () => location.reload(),
});

const pages = [...earlierPages, tab.connection.page];
inTab((storage) => storage.setItem(PAGES, pages.join(" ")));
history.replaceState({ ...history.state, pages }, "");

/** The name of the coding agent, such as Pi. Without `agent`, of the first that this tab has heard from. */
export function hostName(agent?: string): string {
  const agents = tab.agents.value;
  return (agents[agent ?? ""] ?? Object.values(agents)[0])?.host ?? "The agent";
}
