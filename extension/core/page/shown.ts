import type { Ask } from "../../../shared/ask/ask.ts";
import type { AskSnapshot } from "../../../shared/protocol/messages.ts";
import type { Images } from "./images.ts";

/** The waiting ask, with the extra state that its pages need. */
export interface Shown {
  ask: Ask;
  title: string;
  key: string;
  images: Images;
  noImages: string | undefined;
  /** When it was asked, by `Date.now()`. */
  since: number;
  /** Each unused ticket's expiry time. It uses `Date.now()`, because other clocks stop while the machine sleeps. */
  tickets: Map<string, number>;
  /** Brings the agent's terminal to the front. */
  focus(): void;
}

/** Everything that a page needs to draw the ask as it stands now. */
export function snapshotOf({ ask, title, key, noImages, since }: Shown): AskSnapshot {
  const { id, state, agentMessage, afterReply, questionnaire } = ask;
  const times = { remaining: ask.remaining(), age: Date.now() - since };
  const { context, file, fileText, rounds } = questionnaire;
  return { ...state, id, title, key, context, file, fileText, rounds, agentMessage, afterReply, noImages, ...times };
}
