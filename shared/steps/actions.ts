import type { Unsent } from "../ask/schema.ts";
import type { Attachment } from "../kinds/draft.ts";
import type { Comment } from "../review/schema.ts";
import type { Field } from "./state.ts";

/** What the remaining rows of a list get: an option, the answer last given, what is recommended for each, or a skip. */
export type Filling = number | "same" | "recommended" | "skipped";

/** What a user can do, on any surface. `at` is when, in milliseconds on any one clock. */
export type Action =
  /** `inDocument`: the user is reading, so the text must not reach the answer. */
  | { type: "key" | "paste"; text: string; at: number; inDocument?: boolean }
  | { type: "backspace"; at: number; inDocument?: boolean }
  /** `deselect` keeps text that typing would have replaced. `undo` brings back text that it did replace. */
  | { type: "deselect" | "undo" }
  | { type: "edit"; field: Field; text: string; at: number }
  /** A letter is about to act as a document's command. If more text follows at once, it was the start of a word. */
  | { type: "command"; text: string; at: number }
  | { type: "move"; by: 1 | -1 }
  /** `across` moves along a list's row, and `shift` moves an option in a ranking. */
  | { type: "across" | "shift"; by: 1 | -1 }
  | { type: "place"; row: number; to: number }
  | { type: "fill"; with: Filling }
  /** Shows the rows of every list as separate questions, for a surface that cannot draw a list. */
  | { type: "separateLists" }
  | { type: "pick" | "highlight"; row: number }
  | { type: "focus"; field: Field | null }
  | { type: "images"; step: number; images: Attachment[] }
  | { type: "go" | "change"; step: number }
  | { type: "turn"; by: 1 | -1 }
  | { type: "editReply"; text: string }
  | { type: "comment"; id: string; comment: Comment | null; isSentAgain?: true }
  /** `id` comes from `viewedId`. */
  | { type: "viewed"; id: string; viewed: boolean }
  /** `id` is the thread's. */
  | { type: "resolve"; id: string; resolved: boolean }
  /** `comment` is how it read before the user emptied or removed it. */
  | { type: "removeComment"; id: string; comment: Comment }
  | { type: "next" | "escape" | "recap" | "skip" | "delegate" | "acceptRecommended" | "startOver" }
  | { type: "reply" | "cancel" | "confirmCancel" }
  /** Ends the run of keys. A click or a Tab sends this even if it does nothing else. */
  | { type: "endRun" }
  | { type: "tell"; hint: string }
  /** `stray` is text that was typed where nothing takes it. `keep` is any other text that has lost its place. */
  | { type: "stray" | "keep"; unsent: Unsent }
  | { type: "useUnsent" | "discardUnsent"; id: string };

/** `run` is all the keys of a run so far. `text` is a paste, or a run that chooses nothing. */
export type OwnAction = Action | { type: "run"; keys: string } | { type: "text"; text: string };
