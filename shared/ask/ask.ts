// An ask as a surface or a host sees it. `server/store/life.ts` has the implementation.

import type { LoadTexts } from "../review/repository/repository.ts";
import type { Documents } from "../review/review.ts";
import type { Update } from "./edits.ts";
import type { Given, Image, Outcome } from "./ending.ts";
import type { Refusal } from "./outcome.ts";
import type { Question, Questionnaire } from "./question.ts";
import type { Edit, EndRequest, Unsent, WentOn } from "./schema.ts";
import type { AskState } from "./state.ts";

/** Whoever edits or sends: a page's id, or `terminal`. */
export type Author = string;

export const TERMINAL: Author = "terminal";

export type AskEvent =
  | { type: "updates"; updates: Update[] }
  /** `call`: a call has started or stopped waiting, its timeout has moved, or the agent has said something since. */
  | { type: "call" | "link" | "others" | "step" | "secrets" }
  | { type: "ended"; outcome: Outcome; author?: Author };

/** How to reach the page. It is only ever drawn or notified, never stored or sent to the model. */
export interface PageLink {
  url: string;
  /** The command that makes the link work on another machine. */
  forward: string;
  /** Whether to show that command unasked. It can be wrongly false, so the command must be reachable anyway. */
  overSsh: boolean;
  /** How many other agents wait for the user on that page. The event `others` says that this has changed. */
  othersWaiting(): number;
  /** Opens the page at the user's request. False if there is nothing to open it with. */
  open(): Promise<boolean>;
}

/**
 * The questions, the user's drafts and the outcome. This object ends only once. An ask that opens again, because its
 * session is resumed or its answer is taken back, gets a new object with the same id.
 */
export interface Ask {
  readonly id: string;
  readonly questionnaire: Questionnaire & Documents;
  readonly questions: Question[];
  readonly state: AskState;
  /** What the agent said just before asking. */
  readonly agentMessage: string;
  /** That message answers the user's Reply instead, and belongs in view. */
  readonly afterReply: boolean;
  /** Where the user last was, on any surface. */
  readonly step: number | undefined;
  /** The bytes of the drafts' attachments, by id. */
  readonly images: Map<string, Image>;
  readonly link: PageLink | undefined;
  /** Set while the agent has gone on without the answer. */
  readonly wentOn: WentOn | undefined;
  /** Fires when the ask ends, however it ends. */
  readonly signal: AbortSignal;
  readonly outcome: Promise<Outcome>;
  /** The milliseconds until the waiting call times out. */
  remaining(): number | null;
  /** Gives the texts of the files in its changes. */
  readonly loadTexts: LoadTexts;
  /** Records user activity, which postpones the timeout. */
  touch(step?: number): void;
  /**
   * Merges the edits that stand, and keeps the text of the others in Unsent. Once the ask has ended, all their text goes
   * there. Returns the reason if an edit was not possible.
   */
  edit(edits: Edit[]): string | undefined;
  /** Adds to Unsent, also after the ask has ended. False if the ask has been cleared or interrupted. */
  keep(unsent: Unsent): boolean;
  /** The questions whose secret is typed on each surface. The secrets themselves stay there until the send. */
  readonly secrets: ReadonlyMap<Author, number[]>;
  setSecrets(author: Author, steps: number[]): void;
  /** Sends, replies or cancels for the user. It gives a promise if git must first confirm the ask's changes. */
  end(endRequest: EndRequest, author: Author): Refusal | undefined | Promise<Refusal | undefined>;
  /** Ends the ask because the user has answered in a dialog of the host's own. */
  answeredInHost(given: Given[]): void;
  /** Aborts the ask because the user has closed such a dialog without an answer. */
  dismissedInHost(): void;
  abort(): void;
  /** Ends the ask because there is no way to reach the user. */
  giveUp(): void;
  /** Lets go of the ask because the process is exiting. It stays open in the store. */
  interrupt(): void;
  setLink(link: PageLink): void;
  othersChanged(): void;
  /** Listeners run synchronously, and are dropped after `ended`. Returns the function that drops one sooner. */
  subscribe(listener: (event: AskEvent) => void): () => void;
}
