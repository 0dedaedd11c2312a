// The messages that a page receives. `page-messages.ts` has the messages that a page sends.

import type { Author } from "../ask/ask.ts";
import type { Update } from "../ask/edits.ts";
import type { Status } from "../ask/ending.ts";
import type { Refusal } from "../ask/outcome.ts";
import type { LateRoute, Progress, Unsent, Wait, WentOn } from "../ask/schema.ts";
import type { AskState } from "../ask/state.ts";
import type { LoadedText } from "../review/repository/repository.ts";
import type { Documents } from "../review/review.ts";

/** What the page shows of an agent, so that the user can tell agents apart. */
export interface AgentInfo {
  /** The coding agent's name, such as Pi. */
  host: string;
  project: string;
  branch: string;
  /** What it works on: the name of its session, or else the last prompt, or else the end of the session's id. */
  session: string;
  /** Its answer to Reply instead is shown only if it asks again. */
  hidesProse?: true;
  /** While it runs, the user can start a review of its changes. */
  canReview?: true;
  /** Set if it runs in a Herdr pane, which can then be brought to the front. */
  pane?: { workspace: string; tab: string };
}

export interface AskSnapshot extends AskState, Documents {
  id: string;
  /** The first question, plain and short. */
  title: string;
  agentMessage: string;
  afterReply: boolean;
  /** Why no image can be attached, if none can. */
  noImages?: string;
  /** Milliseconds, not times of day, since two machines' clocks differ. */
  remaining: number | null;
  age: number;
  /** Absent for a question. */
  wait?: Wait;
  lateRoute?: LateRoute;
  wentOn?: WentOn;
  /** Encrypts this ask's edits in the browser's outbox. */
  key: string;
}

export interface EndedAsk {
  id: string;
  title: string;
  /** The heading or the name of the document that it showed. */
  about?: string;
  /** Absent for a question. */
  wait?: Wait;
  info: AgentInfo;
  status: Status;
  by?: Author;
  /** Its file changed on disk, so nothing was sent, and a new ask follows. */
  held?: true;
  /** A later ask has taken over its drafts. */
  continued?: true;
  progress?: Progress;
  /** It ended after the agent had gone on without it. */
  isLate: boolean;
  /** It is a review that the agent did not ask for. */
  startedByUser?: true;
  /** It is the last round of threads that are not resolved, so they would be deleted with it. */
  hasOpenThreads?: true;
  /** It asked for a secret, so stray typing must not be kept. */
  hadSecret: boolean;
  /** False for a wait in which the user wrote nothing. Its ending is shown only if the wait was on screen. */
  isStored: boolean;
  /** This replaces a page's ending, since the host had already taken an answer from its own dialog. */
  tooLate?: boolean;
  /** When it was asked and when it ended, by the agent's clock. */
  askedAt: number;
  at: number;
  /** Which round of its review it was, from 1. Absent if it had no document. */
  round?: number;
  /** What the model got, in a few words. Empty if it got nothing from the user. */
  verdict: string;
  /** What the model got: the answers, the comments, or the message of Reply instead. */
  got: { title: string; text: string }[];
  replied: boolean;
  /** The drafts that wait for the model to ask again, as plain text. */
  drafts: string;
  unsent: Record<string, Unsent>;
  key: string;
}

/** What an agent says to a page. The server says the same from the store, for an agent that is not connected. */
export type AgentMessage =
  /** On joining and at each change. `open` has the ids of its open asks. `dialog` is the title of another extension's. */
  | { type: "agent"; info: AgentInfo; open: string[]; dialog?: string }
  /** Why the agent cannot save its asks, or nothing once it can again. */
  | { type: "saving"; problem?: string }
  /** The model's answer to Reply instead, if it then did not ask again. */
  | { type: "prose"; ask: string; text: string }
  | { type: "ask"; ask: AskSnapshot }
  /** An open ask from the store. No process holds it or, with `suspended`, the one that does is not responding. */
  | { type: "stored"; info: AgentInfo; ask: AskSnapshot; suspended?: true }
  | { type: "ended"; ended: EndedAsk }
  | { type: "cleared"; ask: string }
  /** The reply to `read`. The snapshot's comments are those that were sent. */
  | { type: "read"; snapshot: AskSnapshot; ended: EndedAsk }
  /** The reply to `read` or `dismiss`, if the ask is in neither the store nor its agent's memory. */
  | { type: "missing"; ask: string }
  /** The reply to a page's `review`: the ask that shows the changes, or why there is none. */
  | { type: "review"; request: string; ask?: string; error?: string }
  | AskMessage;

export type AskMessage = { ask: string } & (
  | { type: "updates"; updates: Update[] }
  | { type: "saved"; revisions: string[] }
  | { type: "attached"; id: string }
  | { type: "ticket"; request: string; ticket: string }
  | { type: "call"; remaining: number | null; wentOn?: WentOn }
  | { type: "texts"; request: string; texts: LoadedText[] }
  | { type: "picture"; source: string; url?: string; error?: string }
  /** With a ticket, it is the ending that used it that was refused. */
  | ({ type: "refused"; ticket?: string } & Refusal)
);

/** What the server itself says to a page. `own` is the agent of its link, and `agents` are those that are running. */
export type ServerNews =
  | { type: "welcome"; build: string; own: string; all: boolean; agents: string[] }
  | { type: "gone"; agent: string }
  /** Follows the asks that a page's `earlier` has found. `before` is where to go on, unless the store has no more. */
  | { type: "earlier"; request: string; before?: string };

/** What a page hears. */
export type ServerMessage = (AgentMessage & { agent: string }) | ServerNews;
