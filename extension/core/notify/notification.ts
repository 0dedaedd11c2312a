// What a notification says. Others may read it, so it holds no document, draft or command.
import { shortTitle } from "../../../server/store/endings.ts";
import type { StoredAsk } from "../../../server/store/format.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";

export interface Notification {
  /** One line, which names the coding agent and the project. */
  title: string;
  /** One line. */
  text: string;
  url?: string;
}

export function notificationOf({ state: { info, wait }, questions: [first] }: StoredAsk): Notification {
  const titled = (verb: string): string => `${info.host} ${verb} in ${excerpt(info.project, 100)}`;
  if (wait?.kind === "permission")
    return { title: titled("needs permission"), text: `Allow ${excerpt(wait.tool ?? "a tool", 100)}?` };
  // Another extension's dialog may be a permission prompt, with the command as its title.
  if (wait?.kind === "dialog") return { title: titled("waits"), text: "An extension's dialog needs an answer." };
  return { title: titled("asks"), text: (first && shortTitle(first)) || "A question needs an answer." };
}
