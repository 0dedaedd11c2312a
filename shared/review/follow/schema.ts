// What a thread remembers of its passage. It is stored with the thread, and only the follower reads it.
import { type Static, Type } from "typebox";

export const Passage = Type.Object({
  /** The passage's words at the comment. For a whole file, what told its change apart from any other. */
  words: Type.String(),
});
export type Passage = Static<typeof Passage>;
