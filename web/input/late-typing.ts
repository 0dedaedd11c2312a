// Keeps what the user types while no box is there to take it: during a send, and on the screen that says how an ask
// ended. The text goes to that ask's Unsent.
import { effect, untracked } from "@preact/signals";
import { hasSecret } from "../../shared/ask/edits.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import type { Tab } from "../asks/tab.ts";
import { isInList } from "./focus.ts";
import { isText } from "./keyboard.ts";

const AFTER_ENTER = "Typed after Enter had sent your answer. Shift+Enter starts a new line";
const AFTER_ENDING = "Typed after these questions had ended";
/** After this long without a key, further typing is a new entry. */
const QUIET_MS = 10_000;

interface Typed {
  agent: string;
  ask: string;
  author: string;
  reason: string;
  text: string;
  /** How many times it has been saved. */
  edits: number;
  at: number;
}

/** The ask that Enter in a text box has just sent. A user who meant that key as a line break types on. */
let sentByEnter: string | undefined;

export function noteSentByEnter(ask: string): void {
  sentByEnter = ask;
}

/** The ask that gets the keys. If it asked for a secret, the keys could be that secret, and nothing gets them. */
function targetIn({ shown, ending, opened }: Tab): Pick<Typed, "agent" | "ask"> | undefined {
  if (opened.peek() || isInList()) return undefined;
  const sending = shown.peek();
  if (sending) {
    const { id, questions } = sending.snapshot;
    return sending.locked && !hasSecret(questions) ? { agent: sending.agent, ask: id } : undefined;
  }
  const ended = ending.peek();
  return ended?.hadSecret === false ? { agent: ended.agent, ask: ended.id } : undefined;
}

export function keepLateTyping(tab: Tab): void {
  let typed: Typed | undefined;

  function save(): void {
    const text = typed?.text.trim();
    if (!typed || (!text && typed.edits === 0)) return;
    const { agent, ask, author, reason } = typed;
    const change = { field: "unsent", of: `u${author}`, value: text ? { reason, text } : null } as const;
    tab.endings.edit(agent, ask, { change, revision: `${author}/${++typed.edits}`, seen: "" });
  }

  function take(event: Event, change: (text: string) => string): void {
    const target = targetIn(tab);
    if (!target) return;
    if (typed?.ask !== target.ask || performance.now() - typed.at > QUIET_MS) {
      const reason = sentByEnter === target.ask ? AFTER_ENTER : AFTER_ENDING;
      sentByEnter = undefined;
      typed = { ...target, author: randomId(), reason, text: "", edits: 0, at: 0 };
    }
    const text = change(typed.text);
    // Space and Enter keep their usual jobs until there is text for them to continue.
    if (!text.trim() && !typed.text) return;
    event.preventDefault();
    typed = { ...typed, text, at: performance.now() };
    // Save only once the ask has left the screen. An edit made while the send is on its way would arrive before the
    // send.
    if (!tab.shown.peek()) save();
  }

  function finishEntry(): void {
    if (tab.shown.peek()) save();
    typed = undefined;
  }

  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") finishEntry();
      else if (event.key === "Backspace") take(event, (text) => [...text].slice(0, -1).join(""));
      else if (event.key === "Enter") take(event, (text) => `${text}\n`);
      else if (isText(event)) take(event, (text) => text + event.key);
    },
    true,
  );
  addEventListener("paste", (event) => take(event, (text) => text + event.clipboardData?.getData("text/plain")), true);
  addEventListener("pointerdown", finishEntry);
  effect(() => {
    // The send has arrived, or was refused.
    if (!tab.shown.value?.locked) untracked(save);
  });
}
