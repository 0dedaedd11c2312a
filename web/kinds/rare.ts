// The views that most asks never need. One chunk, so that one fetch makes them all work offline.
import "../styles/list.css";
import "../styles/rank.css";
import "../styles/secret.css";

export { List } from "./list.tsx";
export { rank } from "./rank.tsx";
export { secret } from "./secret.tsx";
