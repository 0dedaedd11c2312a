import type { PiAgent } from "./agent.ts";

/**
 * What `globalThis[Symbol.for("pi-ask-web")]` holds. Pi gives every extension its own copy of each module,
 * and a new copy after a reload, so this is the only state that they all see.
 */
export interface ProcessState {
  /** The loaded extension's agent. */
  extension?: () => Promise<PiAgent>;
  /** The agent of API callers when the extension is not loaded. */
  standalone?: Promise<PiAgent>;
  /** The spellings of the secrets given in this process. Here they outlast a reload and a new session. */
  secrets?: string[];
  /** The name under which the tool was last registered. */
  toolName?: string;
  clashReported?: boolean;
  /** The titles of the stock dialogs that the extension has opened. Pi's events about a dialog name nothing else. */
  ownDialogs?: Set<string>;
}
