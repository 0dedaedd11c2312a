import { SOCKET_PATH } from "../../shared/protocol/constants.ts";
import { openConnection } from "../connection/connection.ts";
import { keepToken, linkSecret } from "../connection/link.ts";
import { createTab, type Tab } from "./tab.ts";

/** Relative to the page, since a forward can speak HTTPS or add a path. */
const dial = (): WebSocket => new WebSocket(new URL(`.${SOCKET_PATH}`, location.href).href.replace(/^http/, "ws"));

/** The state that every view reads. */
export const tab: Tab = createTab({
  connect: (receive) => openConnection(linkSecret(), dial, receive, keepToken),
  lastAgent: history.state?.agent,
  lastAsk: history.state?.shown,
  earlierPages: history.state?.pages,
  outdated: () => location.reload(),
});

/** The name of the coding agent, such as Pi. Without `agent`, of the first that this tab has heard from. */
export function hostName(agent?: string): string {
  const agents = tab.agents.value;
  return (agents[agent ?? ""] ?? Object.values(agents)[0])?.host ?? "The agent";
}
