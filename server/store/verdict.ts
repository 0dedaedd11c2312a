import { excerpt } from "../../shared/text/excerpt.ts";
import { count } from "../../shared/text/text.ts";
import type { Ended } from "./format.ts";

const MAX_CHARS = 120;

/** What the model got, for one line of a list: "Revise · 3 comments", or "Postgres · Auth, Search". */
export function verdictOf({ got, comments = {} }: Ended): string {
  const commented = Object.keys(comments).length;
  // The comments come last in `got`.
  const answers = got
    .slice(0, Math.max(0, got.length - commented))
    .map(({ text }) => excerpt(text.replace("\nNote: ", " – "), MAX_CHARS));
  const parts = [excerpt(answers.join(" · "), MAX_CHARS), commented > 0 && count(commented, "comment")];
  return parts.filter(Boolean).join(" · ");
}
