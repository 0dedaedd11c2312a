// All that the core knows of a coding agent.
import type { History } from "../../server/store/history.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { LateRoute, Wait } from "../../shared/ask/schema.ts";
import type { Result } from "../../shared/result/result.ts";
import type { Settings } from "./settings.ts";

/** What became of an ask on the page. */
export interface PageStatus {
  /**
   * Resolves to whether a tab has the ask, or was opened for it. By then the ask has its link, unless the page failed.
   * It may stay pending if the ask ends first.
   */
  reached: Promise<boolean>;
  /** Whether a tab has the ask now. */
  isConnected(): boolean;
  /** Whether a tab has lost its connection so recently that it is likely to come back. */
  expectsTab(): boolean;
}

/** What a host needs to show an ask while its call waits. */
export interface Presenting {
  settings: Settings;
  page: PageStatus;
  /** Fires when the call stops waiting. The ask may have ended, or may stay open without a call. */
  callEnded: AbortSignal;
  /** Shows the agent's Herdr pane as blocked until then. Resolves to whether Herdr alerts the user. */
  blockPane(): Promise<boolean>;
}

/** A result that the user has sent while no call was waiting. */
export interface LateAnswer {
  /** The id of its ask. */
  ask: string;
  /** False if the user only dismissed the ask, which the model can hear at its next turn. */
  isNews: boolean;
  /** The user started this ask, so its result wakes an agent that they had stopped, as a prompt would. */
  isPrompt?: boolean;
  /** Tells the user what the answer waits for, such as "your next prompt". They can take it back meanwhile. */
  waitFor(what: string): void;
  /** Set if git must confirm what the answer is about. The host waits for it just before `take`. Never rejects. */
  check?(): Promise<void>;
  /**
   * Gives the message for the model, and from then on the user cannot take the answer back. Undefined if they have
   * done so, or if it is an approval whose document has changed and has returned to them.
   */
  take(): Result | undefined;
  /** The host has dropped the message that it took. The answer can then be taken, or taken back, again. */
  putBack(what: string): void;
}

/** How a result reaches the model: as the return value of a call that waits, and otherwise as a message. */
export interface Delivery {
  /**
   * The host says, through `Runtime.delivered` or `Runtime.settle`, what became of a result that it was given.
   * Without that, a result counts as handed over.
   */
  confirms: boolean;
  /** When the host stops waiting for the call, by `performance.now()`, whatever the user does. */
  endsAt?: number;
  /** Fires if the call stops waiting for another reason that is not the user's abort. */
  leaves?: AbortSignal;
  /** Without this, an ask ends with its call. */
  late?: LateRoute & { deliver(answer: LateAnswer): void };
}

/** The coding agent that asks. It is made anew for each call. */
export interface Host {
  /** Shown on the page and in Herdr. */
  name: string;
  /**
   * `task` is the session's name, or else the user's last prompt. Without `file`, the session is not saved, and its
   * asks leave nothing on the disk. `true` stands for a file that the host does not name.
   */
  session: { id: string; cwd: string; task?: string; file?: string | true };
  /**
   * Where the user expects the question.
   * - `terminal`: in their own terminal, so a link may open every agent.
   * - `client`: in another program, which gets a link to this agent alone.
   * - `page`: only on the page, so a browser opens by default.
   * - `open tab`: nobody watches the agent, so it asks only if a tab is connected or the user can be notified.
   */
  asksIn: "terminal" | "client" | "page" | "open tab";
  delivery: Delivery;
  /** The agent kills this process with all its descendants, as Claude Code does at Esc and Codex as it exits on Windows. */
  killedAsTree?: true;
  /** What the ask stands for, if it is not a question that the agent asked. */
  wait?: Wait;
  /** The result goes to an agent whose tool has no `replies` argument. */
  noReplies?: true;
  /** False if there is no user to ask. */
  canAsk(settings: Settings): boolean;
  /** Why the model would never see an attached image, if it would not. */
  whyNoImages(): string | undefined;
  history(questionnaire: Questionnaire): History;
  /** What the agent has said since its call for this ask. Absent if the host does not let us follow the conversation. */
  saidSince?(ask: string): string;
  /**
   * The same agent apart from any call, for a review of its changes that the user starts in the tab. Absent if nothing
   * could deliver that review.
   */
  forReview?(): Host;
  /** Never throws. */
  warn(message: string): void;
  /** For a warning that arises while the user is away, if they might never see what `warn` does with it. */
  warnOnReturn?(message: string): void;
  /** Loads the code that `present` will need, and with `hasDocument` also the code that shows a document. */
  preload?(settings: Settings, hasDocument?: boolean): Promise<unknown>;
  /** Shows the ask in the host's own way while a call waits on it. Rejects if it cannot. */
  present(ask: AskLife, presenting: Presenting): Promise<void>;
  /** Tells the user of an ask, or of an answer under way, that has come to be held with no call waiting on it. */
  list?(ask: AskLife, settings: Settings): void;
}
