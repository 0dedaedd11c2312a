// What an ask leaves behind when it ends. The result for the model is made from this.

import type { Draft } from "../kinds/draft.ts";
import type { ReportedComment } from "../review/reported.ts";

export type Status = "answered" | "cancelled" | "timed_out" | "aborted" | "unavailable";

export interface Image {
  mimeType: string;
  /** Base64. */
  data: string;
}

/** One answer, comment or reply, for the user to read afterwards. */
export interface Given {
  title: string;
  text: string;
}

/** How an ask, or a call that waited on it, ended. */
export interface Outcome {
  status: Status;
  /** The id of the ask. Absent if the call ended before there was one. */
  ask?: string;
  /** The sent answers; after a timeout, the completed ones; otherwise the drafts as they stood. */
  drafts: Draft[];
  /** The sent images, in the order of their questions. */
  images?: Image[];
  /** By question, the file that its secret was written to. */
  files?: (string | undefined)[];
  /** What the user replied instead. */
  message?: string;
  /** The question and the option that the user was on when they replied. */
  at?: { step: number; row?: number };
  comments?: ReportedComment[];
  /** The agent has no `replies` argument, so the result must not point to it. */
  noReplies?: true;
  /** The changes that the user has reviewed, such as `12 files, uncommitted changes on a1b2c3d`. */
  reviewed?: string;
  /** The ask has a file or changes, so a comment on the context must say so. */
  hasFile?: boolean;
  /** The file or the changes differ on disk, and the answer goes without the user having seen that. */
  fileChanged?: true;
  /** It was aborted at the send, to show the file's new text in a new ask. The model never gets this outcome. */
  superseded?: true;
  /** It was aborted because the agent's process is exiting. The same ask returns if the session is resumed. */
  interrupted?: true;
  /** The user answered this in the host's own dialog. None of the drafts was sent. */
  inHost?: Given[];
  /** After a timeout, how long it was. */
  timeout?: number;
}
