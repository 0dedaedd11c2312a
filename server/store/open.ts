// Opens an ask in the store: the same ask again after a crash or for a repeated call, or else a new ask that takes over
// the drafts of earlier ones.
import { randomBytes } from "node:crypto";
import { basename } from "node:path";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { plainTitle } from "../../shared/markdown/title.ts";
import { type Documents, isSameOnDisk } from "../../shared/review/review.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import type { AgentAsks } from "./asks.ts";
import { reopenedState } from "./endings.ts";
import { loaded, newAskId, type SavedState, type StoredAsk, timeOf } from "./format.ts";
import type { History } from "./history.ts";
import type { AskLife, LifeOptions } from "./life.ts";
import { carryOver, type EarlierAsk } from "./restore/carry-over.ts";
import type { SessionAsks } from "./reviews/find.ts";
import { joinReviews } from "./reviews/join.ts";
import type { Texts } from "./texts.ts";

/** What the agent knows about an ask, and the store does not. It is stored again when the ask is resumed. */
type Facts = Pick<
  SavedState,
  "agent" | "sessionFile" | "info" | "listed" | "hasRecap" | "path" | "lateRoute" | "wait" | "noReplies"
>;

export interface Opening extends Pick<LifeOptions, "checkDisk"> {
  questionnaire: Questionnaire;
  /** The texts of the files in its changes. */
  texts?: Texts;
  facts: Facts;
  history: History;
  /** No call is behind it, so it repeats no earlier ask. */
  startedByUser?: boolean;
  /** Reports a stored ask that cannot be read. */
  unreadable(error: unknown): void;
}

/** How many of a session's asks a new one looks through for drafts. */
const RECENT_ASKS = 10;

function aboutOf({ file, fileText, context, repository }: Questionnaire): string | undefined {
  if (repository) return repository.summary;
  const heading = /^\s*#{1,6} +(.+)/.exec(fileText ?? context ?? "")?.[1];
  return heading ? plainTitle(excerpt(heading, 100)) : file && basename(file);
}

/** Reads an ask. If `isNeeded` holds for it, its large parts are read now, so that a damaged one is reported here. */
function read(
  { store }: AgentAsks,
  { unreadable }: Opening,
  id: string,
  isNeeded: (ask: StoredAsk) => boolean,
): StoredAsk | undefined {
  try {
    const found = store.read(id);
    const ask = found && loaded(found);
    if (ask && isNeeded(ask)) {
      ask.documents();
      ask.images();
    }
    return ask;
  } catch (error) {
    unreadable(error);
    return undefined;
  }
}

function isSameAsk({ state, questions, documents }: StoredAsk, { questionnaire, facts }: Opening): boolean {
  const shown = documents();
  const sameNames = shown.file === questionnaire.file && shown.changes === questionnaire.changes;
  const sameText = sameNames && shown.context === questionnaire.context && isSameOnDisk(shown, questionnaire);
  const sameQuestions = JSON.stringify(questions) === JSON.stringify(questionnaire.questions);
  // A call that repeats an ask may leave its replies out, but a new reply must be shown.
  const hasNewReplies =
    questionnaire.replies && JSON.stringify(shown.replies) !== JSON.stringify(questionnaire.replies);
  return state.agent === facts.agent && !state.ended?.continued && sameText && sameQuestions && !hasNewReplies;
}

/**
 * Holds a stored ask again, if it is the ask that `opening` describes. An open ask opens, and a result that is under way
 * stays so. `resumes`: the call itself was interrupted, so its ask opens again however it has ended.
 */
function holdAgain(asks: AgentAsks, opening: Opening, id: string, resumes: boolean): AskLife | undefined {
  const canReturn = ({ state: { ended, lateRoute } }: StoredAsk): boolean =>
    resumes ||
    (ended ? ended.outcome !== undefined && ended.progress?.stage !== "confirming" : lateRoute !== undefined);
  const held = asks.held().find((ask) => ask.id === id);
  if (held) return !held.hasCall && canReturn(held.stored) && isSameAsk(held.stored, opening) ? held : undefined;

  const found = read(asks, opening, id, canReturn);
  if (!found || found.state.agent !== opening.facts.agent || !canReturn(found)) return undefined;
  const rival = asks.store.claim(found);
  if (rival && resumes) {
    const { host } = opening.facts.info;
    throw new Error(`Another ${host} (process ${rival}) still waits for the answer, so this one does not ask.`);
  }
  if (rival) return undefined;
  // Read again, since the server may have merged a tab's edits just before the claim.
  const latest = read(asks, opening, id, canReturn);
  if (!latest || !canReturn(latest) || !isSameAsk(latest, opening)) {
    asks.store.release(id);
    return undefined;
  }
  const state = latest.state.ended?.outcome ? latest.state : reopenedState(latest);
  return asks.hold({ ...latest, state: { ...state, ...opening.facts } }, true, opening.checkDisk);
}

/** Whether the ask shows the subject that has this `path` or, for a subject without a path, this context. */
export function isAbout(
  { state, documents }: StoredAsk,
  path: string | undefined,
  { context, changes }: Documents,
): boolean {
  if (path !== undefined || state.path !== undefined) return state.path === path && documents().changes === changes;
  return context !== undefined && documents().context === context;
}

/** The earlier asks from which a new ask may take text, newest first. */
function earlierAsks(asks: AgentAsks, opening: Opening): EarlierAsk[] {
  const mayContinue = ({ state }: StoredAsk): boolean => state.ended?.status !== "answered" && !state.ended?.continued;
  const isInUse = (id: string): boolean => asks.held().find((ask) => ask.id === id)?.hasCall ?? asks.store.isOwned(id);
  return opening.history.earlier
    .slice(0, RECENT_ASKS)
    .flatMap(({ ask: given, promptSince, revised, resumed }): EarlierAsk[] => {
      const ask = typeof given === "string" ? read(asks, opening, given, mayContinue) : given;
      if (!ask || (typeof given === "string" && isInUse(given))) return [];
      // A result that the user may yet take back keeps its drafts.
      if (ask.state.ended?.progress?.stage === "sent") return [];
      // The question of a review that the user starts says nothing, so only its subject ties it to another ask.
      if (opening.startedByUser || isStartedByUser(ask.state.wentOn)) {
        const isRelated = mayContinue(ask) && isAbout(ask, opening.facts.path, opening.questionnaire);
        return isRelated ? [{ ask, promptSince, revised: true }] : [];
      }
      // An ask that is still open without its call gives way only to a new ask about the same thing.
      return [{ ask, promptSince, resumed, revised: revised && (ask.state.ended !== undefined || !ask.state.wentOn) }];
    });
}

/** Each ask is read only once, and only when the search gets to it. */
function sessionAsks(asks: AgentAsks, opening: Opening): SessionAsks & { readSoFar(): StoredAsk[] } {
  const ids = opening.history.earlier.flatMap(({ ask }) => (typeof ask === "string" ? ask : []));
  const known = new Map<string, StoredAsk | undefined>();
  return {
    // A history starts with the ask that the new one replaces, but a later round may have opened since that one.
    ids: ids.sort((a, b) => timeOf(b) - timeOf(a)),
    read(id) {
      const ask = known.has(id) ? known.get(id) : read(asks, opening, id, () => false);
      known.set(id, ask);
      return ask;
    },
    readSoFar: () => [...known.values()].flatMap((ask) => ask ?? []),
  };
}

/** Makes the new ask the one that is kept for its threads. A fork's parent session still needs its own. */
function takeOverThreads(asks: AgentAsks, { agent, threads = [] }: SavedState, earlier: StoredAsk[]): void {
  for (const { state } of earlier) {
    if (state.agent !== agent || !state.threads?.some((id) => threads.includes(id))) continue;
    // An answer that is still to be delivered has not joined its thread yet.
    if (state.ended?.progress?.stage === "sent") continue;
    const isHeldElsewhere = asks.store.isOwned(state.id) && !asks.held().some(({ id }) => id === state.id);
    if (!isHeldElsewhere) asks.find(state.id)?.passOnThreads(threads);
  }
}

function openNew(asks: AgentAsks, opening: Opening): AskLife {
  const { questionnaire, history, facts } = opening;
  const { questions, timeout: _, ...given } = questionnaire;
  const id = newAskId(facts.agent, facts.wait);
  const earlier = earlierAsks(asks, opening);
  const session = sessionAsks(asks, opening);
  const afterReply = earlier[0]?.ask.state.ended?.replied === true;
  const said = (lastRound?: string): string => history.agentMessage(afterReply, lastRound);
  const joined = joinReviews({ ...opening, id, documents: given, session, said, store: asks.store });
  const { carried, images, emptied } = carryOver(earlier, questionnaire, joined.followDrafts);
  const inStore = emptied.filter(({ state }) => history.earlier.some(({ ask }) => ask === state.id));
  const documents = { ...given, ...joined.documents, afterReply };
  const state: SavedState = {
    ...carried,
    ...facts,
    ...joined.state,
    ...(facts.wait && { round: undefined }),
    about: aboutOf(questionnaire),
    id,
    key: randomBytes(32).toString("base64"),
    askedAt: Date.now(),
    revisions: {},
    received: {},
    secrets: [],
  };
  const stored = { state, questions, documents: () => documents, images: () => images, texts: joined.texts };
  asks.store.claim(stored);
  // In this order, a crash in between leaves the text in two asks and never in none.
  const ask = asks.hold(stored, false, opening.checkDisk);
  history.record(ask.id, inStore.length < emptied.length);
  for (const old of inStore) asks.find(old.state.id)?.emptied(old.state);
  takeOverThreads(asks, state, session.readSoFar());
  return ask;
}

/**
 * Gives the ask for a call, which this process then holds. It has ended already if the call repeats one whose answer
 * the user has sent meanwhile. Throws if another process still waits for the same call.
 */
export function openAsk(asks: AgentAsks, opening: Opening): AskLife {
  const { interrupted, earlier, record } = opening.history;
  if (opening.startedByUser) return openNew(asks, opening);
  if (interrupted) return holdAgain(asks, opening, interrupted, true) ?? openNew(asks, opening);
  const [last] = earlier;
  const repeated = last?.revised && typeof last.ask === "string" && holdAgain(asks, opening, last.ask, false);
  if (!repeated) return openNew(asks, opening);
  record(repeated.id, false);
  return repeated;
}
