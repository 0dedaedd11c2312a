import type { Ask, Restored } from "../../shared/ask/ask.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { Settings } from "./settings.ts";

/** The coding agent that asks. It is all that the core knows of Pi, and is made anew for each call. */
export interface Host {
  /** Shown on the page and in Herdr. */
  name: string;
  session: { id: string; cwd: string; name?: string };
  /** The agent draws in the user's own terminal. If not, another program shows it, and is given less. */
  inTerminal: boolean;
  /** The agent itself tells the terminal that it is blocked (OSC 7501). */
  reportsBlocked: boolean;
  /** False if there is no user to ask. */
  canAsk(settings: Settings): boolean;
  /** Why the model would never see an attached image, if it would not. */
  whyNoImages(): string | undefined;
  /** What the conversation so far holds for these questions. */
  history(questionnaire: Questionnaire): { restored?: Restored; agentMessage?: string };
  /** Never throws. */
  warn(message: string): void;
  /** Loads the code that `present` will need. */
  preload?(settings: Settings): Promise<unknown>;
  /** Shows the ask in the host's own way, until the ask ends. Rejects if it cannot. */
  present(ask: Ask, settings: Settings): Promise<void>;
}
