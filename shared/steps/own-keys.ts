import type { OwnAction } from "./actions.ts";
import { inList } from "./list.ts";
import { inRanking } from "./ranking.ts";
import { inSearch } from "./search.ts";
import type { Steps } from "./state.ts";

/** What an action does in a list, a ranking or a search. Undefined where it does the same as on any other screen. */
export function ownKeys(steps: Steps, action: OwnAction): Steps | undefined {
  return inList(steps, action) ?? inRanking(steps, action) ?? inSearch(steps, action);
}
