// The views and keys that most asks never need. One chunk, so that one fetch makes them all work offline.
import "../styles/filter.css";
import "../styles/list.css";
import "../styles/rank.css";
import "../styles/secret.css";

export { isOnRow } from "../../shared/steps/list.ts";
export { ownKeys } from "../../shared/steps/own-keys.ts";
export { isSearching } from "../../shared/steps/search.ts";
export { Filter } from "./filter.tsx";
export { List } from "./list.tsx";
export { rank } from "./rank.tsx";
export { secret } from "./secret.tsx";
