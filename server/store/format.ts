// What the store keeps of an ask. Every later release must read every version, and `version-1.ts` reads the first.
import { createHash, randomBytes } from "node:crypto";
import { type Static, Type } from "typebox";
import type { Image, Outcome } from "../../shared/ask/ending.ts";
import type { Question, Questionnaire } from "../../shared/ask/question.ts";
import { Index, LateRoute, Progress, Revisions, Unsent, Wait, WentOn } from "../../shared/ask/schema.ts";
import { Draft } from "../../shared/kinds/draft.ts";
import type { AgentInfo } from "../../shared/protocol/messages.ts";
import type { Repository } from "../../shared/review/repository/repository.ts";
import { Comment, Comments, Reply, Resolved, SavedRound, Viewed } from "../../shared/review/schema.ts";
import type { Texts } from "./texts.ts";

export const VERSION = 2;

/** How long an ended ask is kept. */
export const RETENTION_MS = 7 * 24 * 3600 * 1000;

/** How long a session is taken to last if its host names no file that would show that it still exists. */
export const UNNAMED_SESSION_MS = 13 * RETENTION_MS;

/** An id is also a folder's name, so nothing else may pass for one. A review's id has the same form. */
export const ASK_ID = /^[\da-z]{9}-[\da-f]{8}-[\da-f]{12}(?:-p)?$/;

export const StoredQuestion = Type.Unsafe<Question>(
  Type.Object({
    question: Type.String(),
    type: Type.Enum(["text", "confirm", "select", "multiselect", "rank", "secret"]),
    options: Type.Array(Type.Object({ label: Type.String() })),
  }),
);

/** An entry of Unsent in full, so that a later ask with a place for it can fill it in. */
const Displaced = Type.Union([
  Type.Object({ question: StoredQuestion, draft: Draft }),
  Type.Object({ comment: Comment, file: Type.Optional(Type.String()) }),
]);
export type Displaced = Static<typeof Displaced>;

/** An outcome without the bytes of its images, which have files of their own. */
const StoredOutcome = Type.Unsafe<Omit<Outcome, "images">>(
  Type.Object({ status: Type.Enum(["answered", "cancelled"]), drafts: Type.Array(Draft) }),
);

/** The part that changes, and is written again at every edit. */
export const SavedState = Type.Object({
  id: Type.String(),
  /** The id of the agent's session. */
  agent: Type.String(),
  info: Type.Unsafe<AgentInfo>(
    Type.Object({ host: Type.String(), project: Type.String(), branch: Type.String(), session: Type.String() }),
  ),
  /** An interrupted ask is kept for as long as this file exists. With `true`, for as long as an ended ask. */
  sessionFile: Type.Optional(Type.Union([Type.String(), Type.Literal(true)])),
  /** The absolute path of its `file`, or of the worktree of its `changes`, by which the next round finds it. */
  path: Type.Optional(Type.String()),
  /** The heading or the name of the document that it shows. */
  about: Type.Optional(Type.String()),
  /** Whether a link to all agents may see it. */
  listed: Type.Boolean(),
  key: Type.String(),
  askedAt: Type.Number(),
  hasRecap: Type.Boolean(),
  drafts: Type.Array(Draft),
  reply: Type.String(),
  comments: Comments,
  viewed: Viewed,
  resolved: Resolved,
  /** By the source of each of its documents, the id of the review in which it is a round. Absent if 0.3 stored it. */
  reviews: Type.Optional(Type.Record(Type.String(), Type.String({ pattern: ASK_ID.source }))),
  /** Which round of its review it is, from 1. Only a round that the user has answered moves the count on. */
  round: Type.Optional(Type.Integer()),
  /** The id of the ask that was the user's last round of that review. */
  lastRound: Type.Optional(Type.String()),
  /** By source, the earlier asks that could still be sent when it opened. Their comments join a later round. */
  unsettled: Type.Optional(Type.Record(Type.String(), Type.Array(Type.String()))),
  /** The ids of the threads that it shows or has started, less those that a later round has taken over. */
  threads: Type.Optional(Type.Array(Type.String())),
  /** The thread's number of each comment that it has sent, by the comment's id. A number outlasts Take back. */
  numbers: Type.Optional(Type.Record(Type.String(), Type.Integer())),
  /** The highest number of a thread that it knows of. */
  lastNumber: Type.Optional(Type.Integer()),
  /** The numbers of the threads outside its own reviews to which its call replied. */
  repliedTo: Type.Optional(Type.Array(Type.Integer())),
  /** Its result goes to an agent that has no `replies` argument. */
  noReplies: Type.Optional(Type.Literal(true)),
  unsent: Type.Record(Type.String(), Unsent),
  /** By the id of its entry in `unsent`. */
  displaced: Type.Record(Type.String(), Displaced),
  revisions: Revisions,
  received: Type.Record(Type.String(), Type.Number()),
  earlierAnswers: Type.Record(Type.String(), Type.String()),
  /** The questions for which a secret was typed. The secret itself is never stored. */
  secrets: Type.Array(Index),
  step: Type.Optional(Index),
  /** Absent for a question. */
  wait: Type.Optional(Wait),
  /** The user has been sent its one notification. */
  notified: Type.Optional(Type.Literal(true)),
  lateRoute: Type.Optional(LateRoute),
  wentOn: Type.Optional(WentOn),
  /** Absent while the ask is open, also after its agent was killed. */
  ended: Type.Optional(
    Type.Object({
      status: Type.Enum(["answered", "cancelled", "timed_out", "aborted", "unavailable"]),
      at: Type.Number(),
      by: Type.Optional(Type.String()),
      replied: Type.Boolean(),
      got: Type.Array(Type.Object({ title: Type.String(), text: Type.String() })),
      /** The comments that the model got, under the ids that they had as drafts. */
      comments: Type.Optional(Comments),
      /** The file changed on disk, so the send was held and a new ask shows the new text. */
      held: Type.Optional(Type.Literal(true)),
      /** A page had ended it, but the host had already taken an answer from its own dialog. */
      tooLate: Type.Optional(Type.Literal(true)),
      /** A later ask has taken over the drafts. */
      continued: Type.Optional(Type.Literal(true)),
      /** Absent if the ending has nothing to tell the model. */
      progress: Type.Optional(Progress),
      /** What the model is to get. It is kept only until it has arrived, and never for an ask with a secret. */
      outcome: Type.Optional(StoredOutcome),
    }),
  ),
});
export type SavedState = Static<typeof SavedState>;

export type Ended = NonNullable<SavedState["ended"]>;

/** Whether the ask has a result that may still fail to reach the model. */
export function isUnderWay({ ended }: SavedState): boolean {
  return ended?.progress?.stage === "sent" || ended?.progress?.stage === "confirming";
}

/** Whether deleting the ask would delete a thread that the user has not resolved. */
export function keepsOpenThreads({ threads = [], resolved }: SavedState): boolean {
  return threads.some((id) => !resolved[id]);
}

/** Drops the full copy of each entry that has left Unsent. */
export function withoutDiscarded(state: SavedState): SavedState {
  return {
    ...state,
    displaced: Object.fromEntries(Object.entries(state.displaced).filter(([id]) => state.unsent[id])),
  };
}

/** A list that is taken as it was written. Even a check that accepts any item would visit each of thousands. */
export const UncheckedList = Type.Unsafe<unknown[]>({ type: "array" });

export const StoredRepository = Type.Unsafe<Repository>(
  Type.Object({
    base: Type.String(),
    summary: Type.String(),
    notes: Type.Array(Type.String()),
    message: Type.String(),
    files: UncheckedList,
  }),
);

/** The part that may be large, and is written once. On the disk, a review holds the versions and rounds among it. */
export const StoredDocuments = Type.Object({
  context: Type.Optional(Type.String()),
  file: Type.Optional(Type.String()),
  fileText: Type.Optional(Type.String()),
  changes: Type.Optional(Type.String()),
  repository: Type.Optional(StoredRepository),
  rounds: Type.Optional(Type.Array(SavedRound)),
  /** All of the call's replies, and those of them that belong to none of the ask's threads. */
  replies: Type.Optional(Type.Array(Reply)),
  looseReplies: Type.Optional(Type.Array(Reply)),
  agentMessage: Type.String(),
  afterReply: Type.Boolean(),
});
export type StoredDocuments = Static<typeof StoredDocuments>;

export interface StoredAsk {
  state: SavedState;
  questions: Questionnaire["questions"];
  /** These two read their files, and so can throw. */
  documents(): StoredDocuments;
  images(): Map<string, Image>;
  /** Set if it shows a repository's changes: the texts of their files, and those that the last round had instead. */
  texts?: Texts;
}

/** The same ask, whose large parts are read at most once. Its images are one map, to which a new image can be added. */
export function loaded(ask: StoredAsk): StoredAsk {
  let documents: StoredDocuments | undefined;
  let images: Map<string, Image> | undefined;
  return {
    ...ask,
    documents() {
      documents ??= ask.documents();
      return documents;
    },
    images() {
      images ??= ask.images();
      return images;
    },
  };
}

export interface Store {
  /** Undefined if there is no such ask. Throws if its files are damaged, or from a later version. */
  read(id: string): StoredAsk | undefined;
  write(ask: StoredAsk): void;
  remove(id: string): void;
  /** Reserves this many numbers for new threads in the ask's session, and returns the last of them. */
  takeNumbers(state: SavedState, count: number): number;
  /** Whether a running process holds the ask. */
  isOwned(id: string): boolean;
}

export const isPermissionId = (id: string): boolean => id.endsWith("-p");

/** The middle part of the id of each of this agent's asks. */
export function agentTag(agent: string): string {
  return createHash("sha256").update(agent).digest("hex").slice(0, 8);
}

/** When an id was made, by `Date.now()`. */
export const timeOf = (id: string): number => Number.parseInt(id, 36);

/** Ids sort by time, show their agent and mark a permission prompt, so a listing opens only the files that it needs. */
export function newAskId(agent: string, wait?: Wait): string {
  const id = [Date.now().toString(36).padStart(9, "0"), agentTag(agent), randomBytes(6).toString("hex")].join("-");
  return wait?.kind === "permission" ? `${id}-p` : id;
}
