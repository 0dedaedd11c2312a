// Which earlier asks a search finds. The server applies this to the store, and a tab to the endings that it has.
import type { EndedAsk } from "./messages.ts";
import type { Search } from "./page-messages.ts";
import { sessionOf } from "./session.ts";

/** How many earlier asks a tab gets when it opens, and each time that it asks for more. */
export const EARLIER_BATCH = 20;

/** Case, accents and the width of a character make no difference. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

export const wordsOf = (text: string): string[] => fold(text).split(/\s+/).filter(Boolean);

/** What the user wrote or picked in an ask, sent or not. */
export function usersTexts({ got = [], unsent = {}, drafts = "" }: Partial<EndedAsk>): string[] {
  return [...got.map(({ text }) => text), ...Object.values(unsent).map(({ text }) => text), drafts];
}

export function isFound({ text, session }: Search, ended: Partial<EndedAsk>, agent: string): boolean {
  if (session !== undefined && sessionOf(agent) !== session) return false;
  const words = wordsOf(text);
  if (words.length === 0) return true;
  const { info, about, title, got = [] } = ended;
  const names = [info?.host, info?.project, info?.branch, info?.session, about, title];
  const all = fold([...names, ...got.map((given) => given.title), ...usersTexts(ended)].join("\n"));
  return words.every((word) => all.includes(word));
}
