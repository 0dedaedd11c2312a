// Enter in the last text box sends. A user who meant it as a line break types on, into a box that is gone.
import { hasSecret } from "../../shared/kinds/index.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { tab } from "../frame/this-tab.ts";
import { isText } from "./keyboard.ts";

const REASON = "Typed after Enter had sent your answer. Shift+Enter starts a new line";
/** After this long without a key, the user has seen that the answer was sent. */
const QUIET_MS = 10_000;

/** Keeps what is typed next in the ask's Unsent, until a click, a long pause or another ask. */
export function keepLateTyping(ask: PageAsk): void {
  // The text could be the secret.
  if (hasSecret(ask.steps.questions)) return;
  const listening = new AbortController();
  const stop = (): void => listening.abort();
  const author = randomId();
  let text = "";
  let edits = 0;
  let quiet = setTimeout(stop, QUIET_MS);

  function save(): void {
    const value = text.trim() ? { reason: REASON, text: text.trim() } : null;
    const change = { field: "unsent", of: `u${author}`, value } as const;
    const edit = { change, revision: `${author}/${++edits}`, seen: "" };
    if (value || edits > 1) tab.connection.send(ask.agent, { type: "edit", ask: ask.snapshot.id, edits: [edit] });
  }

  function take(event: KeyboardEvent): void {
    const shown = tab.shown.peek();
    const typed = event.key === "Enter" ? "\n" : isText(event) ? event.key : "";
    // Another ask has a guard of its own, and after a refused send the box takes the keys again.
    if ((shown && (shown !== ask || !ask.locked)) || event.key === "Tab") stop();
    else if (typed || event.key === "Backspace") {
      event.preventDefault();
      text = typed ? text + typed : [...text].slice(0, -1).join("");
      clearTimeout(quiet);
      quiet = setTimeout(stop, QUIET_MS);
      if (!shown) save();
    }
  }

  // Save only once the ask has left the screen. An edit made while the send is on its way would arrive before the send.
  const unsubscribe = tab.shown.subscribe((shown) => shown !== ask && text.trim() && save());
  const { signal } = listening;
  addEventListener("keydown", take, { signal, capture: true });
  addEventListener("pointerdown", stop, { signal });
  signal.addEventListener("abort", () => {
    unsubscribe();
    if (tab.shown.peek() === ask && text.trim()) save();
  });
}
