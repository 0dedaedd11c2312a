// Reads the file in which each running Claude Code says what it is doing. The file is not documented, so it only ever
// adds to what the transcript says.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const configFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export interface Status {
  /** It changes at `/clear` and `/resume`. */
  session: string;
  /** `waiting` while a dialog is open, and otherwise `busy` or `idle`. */
  status?: string;
  version?: string;
}

const ifText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** `claude` is its process id. Undefined if the file is missing, half written or of another shape. */
export function statusOf(claude: number): Status | undefined {
  try {
    const { sessionId, status, version } = JSON.parse(
      readFileSync(join(configFolder(), "sessions", `${claude}.json`), "utf8"),
    );
    return typeof sessionId === "string"
      ? { session: sessionId, status: ifText(status), version: ifText(version) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Gives a function that says whether the dialog that is open now, or opens next, has closed. Call it often. */
export function watchDialog(claude: number): () => boolean {
  let wasOpen = false;
  return () => {
    const status = statusOf(claude)?.status;
    wasOpen ||= status === "waiting";
    return wasOpen && status !== undefined && status !== "waiting";
  };
}
