import type { VNode } from "preact";
import type { Steps } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";

/** How a kind of question looks on the page. */
export interface View {
  Answer(props: { ask: PageAsk }): VNode;
  /** A line under the question, for everyone. */
  guide?: string;
  /** A line under the answer, for those with a keyboard: what typing would do now. */
  keys(steps: Steps): string;
}

export const NEW_LINE = "Shift+Enter starts a new line.";
