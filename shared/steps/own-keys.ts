// Lists, rankings and long lists have keys of their own. The page fetches them with their views.
import { inList } from "./list.ts";
import { inRanking } from "./ranking.ts";
import type { OwnKeys } from "./reduce.ts";
import { inSearch } from "./search.ts";

export const ownKeys: OwnKeys = (steps, action) =>
  inList(steps, action) ?? inRanking(steps, action) ?? inSearch(steps, action);
