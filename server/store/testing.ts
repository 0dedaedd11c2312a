// For tests: asks that are kept in memory, with a call that waits on them.
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { Documents } from "../../shared/review/review.ts";
import { createAgentStore } from "./agent-store.ts";
import { type AgentAsks, createAgentAsks } from "./asks.ts";
import type { FileStore } from "./files.ts";
import { NO_HISTORY } from "./history.ts";
import type { AskLife, WaitingCall } from "./life.ts";
import { type Opening, openAsk } from "./open.ts";

export const WAITING_CALL: WaitingCall = { returnsAs: "handed_over", remaining: () => null, postpone: () => false };

export const FACTS: Opening["facts"] = {
  agent: "session",
  info: { host: "Fake", project: "project", branch: "", session: "" },
  listed: true,
  hasRecap: true,
};

const EMPTY_DISK: FileStore = {
  read: () => undefined,
  write() {},
  remove() {},
  takeNumbers: () => 0,
  isOwned: () => false,
  listUnfinished: () => [],
  claim: () => undefined,
  release() {},
  list: () => [],
};

function fail(error: unknown): never {
  throw error;
}

export const asksInMemory = (): AgentAsks => createAgentAsks(createAgentStore(EMPTY_DISK, fail));

/** Opens an ask, and has a call wait on it. */
export function waitingAsk(asks: AgentAsks, opening: Partial<Opening> & Pick<Opening, "questionnaire">): AskLife {
  const ask = openAsk(asks, { facts: FACTS, history: NO_HISTORY, unreadable: fail, ...opening });
  ask.callStarted(WAITING_CALL);
  return ask;
}

/** An ask with no earlier asks. It is in a later round only if `questionnaire` has `rounds`. */
export function createAsk(questionnaire: Questionnaire & Documents, { hasRecap }: { hasRecap: boolean }): AskLife {
  const { stored } = waitingAsk(asksInMemory(), { questionnaire, facts: { ...FACTS, hasRecap } });
  const { rounds, looseReplies } = questionnaire;
  const documents = { ...stored.documents(), rounds, looseReplies };
  const ask = asksInMemory().hold({ ...stored, documents: () => documents }, false);
  ask.callStarted(WAITING_CALL);
  return ask;
}
