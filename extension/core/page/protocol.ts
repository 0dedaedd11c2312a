import type { Page } from "../../../server/client/client.ts";
import type { Ask, AskEvent } from "../../../shared/ask/ask.ts";
import type { AgentInfo, EndedAsk } from "../../../shared/protocol/messages.ts";
import type { Images } from "./images.ts";

/** The ask that waits, with what its pages need to know beside it. */
export interface Shown {
  ask: Ask;
  title: string;
  images: Images;
  noImages: string | undefined;
  /** When it was asked, by `Date.now()`. */
  since: number;
  /** The unused tickets, each with its expiry. By `Date.now()`, which unlike other clocks runs on through sleep. */
  tickets: Map<string, number>;
  /** Brings the agent's terminal to the front. */
  focus(): void;
}

export interface AgentState {
  info: AgentInfo;
  shown: Shown | undefined;
  /** The latest last, for a page that was offline or lost the race to send. */
  endings: EndedAsk[];
}

/** One version of the socket's protocol, at the agent's end. */
export interface Protocol {
  /** Brings a page that has just joined up to date. */
  greet(page: Page, agent: AgentState): void;
  /** The ask that waits has begun, or `ended`. */
  announce(page: Page, agent: AgentState, ended?: EndedAsk): void;
  /** Only the place has changed. Absent where a version cannot say that alone. */
  announceInfo?(page: Page, agent: AgentState): void;
  relay(page: Page, shown: Shown, event: AskEvent): void;
  /** False if the message has no valid shape. What is not a real answer is refused, and changes nothing. */
  receive(page: Page, agent: AgentState, message: unknown): boolean;
}
