// Gives a session id to a client that has none. The clients of one name in one folder have numbered ids, and each
// running process claims one. So a process that starts again finds its drafts, and two that run at once stay apart.
import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { keepsDrafts } from "../../server/store/endings.ts";
import { createFileStore } from "../../server/store/files.ts";
import { storedHistory } from "../../server/store/history.ts";
import { matchQuestions } from "../../server/store/restore/match.ts";
import type { Question } from "../../shared/ask/question.ts";
import { claimName } from "../core/claim.ts";

export interface ClaimedSession {
  id: string;
  release(): void;
}

/** Further clients of one name in one folder get a random id. */
const NUMBERED_IDS = 16;

/** Whether the session's last ask has one of these questions, and drafts that wait for it to be asked again. */
function wasAsking(folder: string, session: string, questions: Question[]): boolean {
  const id = storedHistory(folder, session).earlier[0]?.ask;
  try {
    const last = typeof id === "string" && createFileStore(join(folder, "ask-web")).read(id);
    if (!last || !keepsDrafts(last.state)) return false;
    return matchQuestions(last.questions, questions, false).some((match) => match !== undefined);
  } catch {
    // A damaged ask is reported when the call tries to restore it.
    return false;
  }
}

/** `folder` is Pi's agent folder. `questions` are those of the first call, and choose among several dead processes. */
export function claimSession(folder: string, clientName: string, questions: Question[]): ClaimedSession {
  const ids = Array.from({ length: NUMBERED_IDS }, (_, number) =>
    createHash("sha256")
      .update(JSON.stringify([process.cwd(), clientName, number]))
      .digest("hex")
      .slice(0, 32),
  );
  for (const id of [...ids.filter((candidate) => wasAsking(folder, candidate, questions)), ...ids]) {
    const claimed = claimName(folder, "mcp-sessions", id);
    if (claimed && "release" in claimed) return { id, release: claimed.release };
  }
  return { id: randomUUID(), release() {} };
}
