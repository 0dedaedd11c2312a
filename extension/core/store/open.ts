// Opens an ask in the store: the same ask again after a crash, or a new one that takes over from earlier ones.
import { randomBytes } from "node:crypto";
import { basename } from "node:path";
import { newAskId, type SavedState, type StoredAsk } from "../../../server/store/format.ts";
import { choiceOf } from "../../../shared/ask/draft.ts";
import { correction, withUpdate } from "../../../shared/ask/merge.ts";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { Host } from "../host.ts";
import type { AgentStore } from "./agent-store.ts";
import { carryOver, type EarlierAsk, SECRET_GIVEN } from "./carry-over.ts";
import { withoutApproval } from "./place.ts";
import { findRounds } from "./rounds.ts";

export interface Opened {
  ask: StoredAsk;
  /** The earlier asks that it took something from. */
  emptied: StoredAsk[];
  resumed: boolean;
}

export interface Opening extends Pick<SavedState, "info" | "listed" | "review" | "path"> {
  questionnaire: Questionnaire;
  host: Host;
  /** The id of this call's ask about the file's earlier text, if the file has just changed. */
  replaces?: string;
  /** Reports a stored ask that cannot be read. */
  unreadable(error: unknown): void;
}

/** How many of a session's asks a new one looks through. */
const RECENT_ASKS = 10;
/** And how many for the last round of its file. */
const ROUND_ASKS = 100;

function aboutOf({ file, fileText, context }: Questionnaire): string | undefined {
  const heading = /^\s*#{1,6} +(.+)/.exec(fileText ?? context ?? "")?.[1];
  return heading ? plainTitle(excerpt(heading, 100)) : file && basename(file);
}

/** The same ask, with its large parts read now. */
function loaded(ask: StoredAsk): StoredAsk {
  const [documents, images] = [ask.documents(), ask.images()];
  return { ...ask, documents: () => documents, images: () => images };
}

function isSameAsk({ state, questions, documents }: StoredAsk, { questionnaire, host }: Opening): boolean {
  const { context, fileText } = documents();
  const sameText = context === questionnaire.context && fileText === questionnaire.fileText;
  const sameQuestions = JSON.stringify(questions) === JSON.stringify(questionnaire.questions);
  return state.agent === host.session.id && !state.ended?.continued && sameText && sameQuestions;
}

/** Everything stays, with its revisions, except an approval and the note that a secret was typed. */
function reopened({ questions, state: before }: StoredAsk): SavedState {
  let state: SavedState = { ...before, ended: undefined, secrets: [], earlierAnswers: { ...before.earlierAnswers } };
  for (const step of before.secrets) state.earlierAnswers[step] = SECRET_GIVEN;
  questions.forEach((question, of) => {
    const { draft, earlier } = withoutApproval(question, state.drafts[of] ?? BLANK);
    if (!earlier) return;
    state.earlierAnswers[of] = earlier;
    state = withUpdate(state, correction({ field: "choice", of, value: choiceOf(draft) }));
  });
  return state;
}

/** An earlier ask whose documents cannot be read costs the marks of the round, and not the ask. */
function roundsAmong(
  reviews: StoredAsk[],
  { questionnaire, path, unreadable }: Opening,
): ReturnType<typeof findRounds> {
  try {
    return findRounds(reviews, questionnaire, path);
  } catch (error) {
    unreadable(error);
    return { rounds: [], viewed: {} };
  }
}

/** Claims and writes the ask. Throws if another process still waits for it. */
export function openStored(store: AgentStore, opening: Opening): Opened {
  const { questionnaire, host, unreadable, replaces, ...facts } = opening;
  const { questions, context, file, fileText } = questionnaire;
  const known = host.history(questionnaire);
  // A host need not have recorded the replaced ask, and would take it for an interrupted one.
  const others = known.earlier.filter(({ ask }) => ask !== replaces);
  const replaced = replaces && { ask: replaces, promptSince: false, revised: true };
  const history = replaced ? { ...known, interrupted: undefined, earlier: [replaced, ...others] } : known;

  function read(id: string, whole: (ask: StoredAsk) => boolean = () => true): StoredAsk | undefined {
    try {
      const ask = store.read(id);
      return ask && whole(ask) ? loaded(ask) : ask;
    } catch (error) {
      unreadable(error);
      return undefined;
    }
  }

  const own = history.interrupted && read(history.interrupted);
  if (own && own.state.agent === host.session.id) {
    const rival = store.claim(own);
    if (rival)
      throw new Error(`Another ${host.name} (process ${rival}) still waits for the answer, so this one does not ask.`);
    // Read again, since the server may have merged a tab's edits just before the claim.
    const latest = read(own.state.id);
    if (latest && isSameAsk(latest, opening)) {
      const ask = { ...latest, state: { ...reopened(latest), ...facts } };
      store.write(ask);
      return { ask, emptied: [], resumed: true };
    }
    store.release(own.state.id);
  }

  const mayContinue = ({ state }: StoredAsk): boolean => state.ended?.status !== "answered" && !state.ended?.continued;
  const earlier = history.earlier.slice(0, RECENT_ASKS).flatMap(({ ask: given, ...when }): EarlierAsk[] => {
    const ask = typeof given === "string" ? read(given, mayContinue) : given;
    return ask && (typeof given !== "string" || !store.isOwned(given)) ? [{ ask, ...when }] : [];
  });
  const { carried, images, emptied } = carryOver(earlier, questionnaire);
  const reviews = history.earlier
    .slice(0, file ? ROUND_ASKS : context ? RECENT_ASKS : 0)
    .flatMap(({ ask }) => (typeof ask === "string" && read(ask, () => false)) || []);
  const { rounds, viewed } = roundsAmong(reviews, opening);
  const afterReply = earlier[0]?.ask.state.ended?.replied === true;
  const documents = { context, file, fileText, rounds, afterReply, agentMessage: history.agentMessage(afterReply) };
  const state: SavedState = {
    ...carried,
    viewed,
    ...facts,
    about: aboutOf(questionnaire),
    id: newAskId(host.session.id),
    agent: host.session.id,
    sessionFile: host.session.file,
    key: randomBytes(32).toString("base64"),
    askedAt: Date.now(),
    revisions: {},
    received: {},
    secrets: [],
  };
  const ask = { state, questions, documents: () => documents, images: () => images };
  store.claim(ask);
  // In this order, a crash in between leaves the text in two asks and never in none.
  store.write(ask);
  const stored = emptied.filter((old) => history.earlier.some((entry) => entry.ask === old.state.id));
  history.record(state.id, stored.length < emptied.length);
  for (const old of stored) store.write(old);
  return { ask, emptied: stored, resumed: false };
}
