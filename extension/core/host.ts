import type { StoredAsk } from "../../server/store/format.ts";
import type { Ask } from "../../shared/ask/ask.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { Settings } from "./settings.ts";

/** What the conversation so far holds for one call. */
export interface History {
  /** The id of this call's own ask, if the call was interrupted and is being asked again. */
  interrupted?: string;
  /** The earlier asks, newest first: each by its id, or whole if 0.2 or earlier saved it in the session. */
  earlier: { ask: string | StoredAsk; promptSince: boolean; revised: boolean }[];
  /** What the agent said before the call. After Reply instead, all that it has said since. */
  agentMessage(afterReply: boolean): string;
  /** Ties a new ask to the call. `tookOld`: it has taken over the drafts that were saved in the session. */
  record(id: string, tookOld: boolean): void;
}

/** What became of an ask on the page. */
export interface PageStatus {
  /**
   * Resolves to whether a tab has the ask, or was opened for it. By then the ask has its link, unless the page failed.
   * It may stay pending if the ask ends first.
   */
  reached: Promise<boolean>;
  /** Whether a tab has the ask now. */
  isConnected(): boolean;
}

/** The coding agent that asks. It is all that the core knows of Pi, and is made anew for each call. */
export interface Host {
  /** Shown on the page and in Herdr. */
  name: string;
  /**
   * `task` is the session's name, or else the user's last prompt. Without `file`, the session is not saved, and its
   * asks leave nothing on the disk. `true` stands for a file that the host does not name.
   */
  session: { id: string; cwd: string; task?: string; file?: string | true };
  /** The agent draws in the user's own terminal. If not, another program shows it, and is given less. */
  inTerminal: boolean;
  /** The agent asks in a dialog of its own, and never shows the link. So only the user's browser is given one. */
  ownDialog?: true;
  /** The host never calls `showProse`, so the page says where to read the answer to Reply instead. */
  hidesProse?: true;
  /** The agent itself tells the terminal that it is blocked (OSC 7501). */
  reportsBlocked: boolean;
  /**
   * Set if the page is the only place to answer. `attended`: a browser opens by default. `unattended`: nobody watches
   * the agent, so it asks only if a tab is connected.
   */
  pageOnly?: "attended" | "unattended";
  /** When the host stops waiting for the call, by `performance.now()`. The ask times out by then, whatever the user does. */
  endsAt?: number;
  /** False if there is no user to ask. */
  canAsk(settings: Settings): boolean;
  /** Why the model would never see an attached image, if it would not. */
  whyNoImages(): string | undefined;
  history(questionnaire: Questionnaire): History;
  /** Never throws. */
  warn(message: string): void;
  /** Loads the code that `present` will need. */
  preload?(settings: Settings): Promise<unknown>;
  /** Shows the ask in the host's own way, until the ask ends. Rejects if it cannot. */
  present(ask: Ask, settings: Settings, page: PageStatus): Promise<void>;
}
