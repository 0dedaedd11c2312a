// What a page may hear and say if it came through a notification's link. Others may have read that notification, so
// nothing passes unless it is named here. The ask's agent and the server each put a gate before such a page.
import { TERMINAL } from "../shared/ask/ask.ts";
import { isHostDialog } from "../shared/ask/wait.ts";
import type { AgentInfo, AgentMessage, AskSnapshot, EndedAsk } from "../shared/protocol/messages.ts";
import type { PageMessage } from "../shared/protocol/page-messages.ts";

export interface Gate {
  /** What the page gets in place of this message, if anything. */
  outgoing(message: AgentMessage): AgentMessage | undefined;
  admits(message: unknown): boolean;
}

type Said = PageMessage["type"];

const READING: Said[] = ["fetch", "texts"];
const ANSWERING: Said[] = [...READING, "edit", "ticket", "end", "active", "secrets", "attach", "dismiss"];
/** Text that was typed as the ask ended still reaches its Unsent. */
const AFTER_THE_END: Said[] = ["edit"];

const ABOUT_THE_OPEN_ASK: AgentMessage["type"][] = [
  "updates",
  "attached",
  "ticket",
  "call",
  "picture",
  "texts",
  "refused",
];

/** The notification has named these two. The task is one of the user's prompts, and may be a later one. */
const namesOnly = ({ host, project }: AgentInfo): AgentInfo => ({ host, project, branch: "", session: "" });

/** `page` is the id of the page behind the gate. */
export function createGate(ask: string, page: string): Gate {
  let allowed: Said[] = [];
  let wasShown = false;
  let isOpen = false;

  function shown(snapshot: AskSnapshot): AskSnapshot {
    wasShown = true;
    isOpen = true;
    allowed = isHostDialog(snapshot) ? READING : ANSWERING;
    if (!snapshot.wait || !isHostDialog(snapshot)) return snapshot;
    return { ...snapshot, wait: { ...snapshot.wait, terminalOnly: true } };
  }

  /** A page that had the ask learns how it ended. Only the page that sent the answer is shown that answer. */
  function ending(ended: EndedAsk): AgentMessage | undefined {
    const isOwn = ended.by === page;
    if (!wasShown && !isOwn) return undefined;
    isOpen = false;
    allowed = isHostDialog(ended) ? [] : AFTER_THE_END;
    // With another page's id, this one could pass for the sender.
    const by = isOwn || !ended.by || ended.by === TERMINAL ? ended.by : "another tab";
    const got = isOwn ? ended.got : [];
    return {
      type: "ended",
      ended: { ...ended, info: namesOnly(ended.info), by, got, verdict: "", drafts: "", unsent: {} },
    };
  }

  return {
    outgoing(message) {
      switch (message.type) {
        case "agent":
          return { type: "agent", info: namesOnly(message.info), open: message.open.filter((id) => id === ask) };
        case "ask":
          return message.ask.id === ask ? { ...message, ask: shown(message.ask) } : undefined;
        case "stored":
          if (message.ask.id !== ask) return undefined;
          return { ...message, info: namesOnly(message.info), ask: shown(message.ask) };
        case "ended":
          return message.ended.id === ask ? ending(message.ended) : undefined;
        case "saving":
          return message;
        case "saved":
        case "cleared":
        case "missing":
          return message.ask === ask ? message : undefined;
        default:
          return isOpen && ABOUT_THE_OPEN_ASK.includes(message.type) && "ask" in message && message.ask === ask
            ? message
            : undefined;
      }
    },
    admits(message) {
      const said = (message ?? {}) as Partial<PageMessage>;
      return said.ask === ask && allowed.some((type) => type === said.type);
    },
  };
}
