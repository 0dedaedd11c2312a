import type { Action } from "./actions.ts";

/** If the user typed this shortly before an ask appeared, we assume that they are still typing something else. */
const RECENT_MS = 1500;
const SETTLE_MS = 400;
const QUIET_MS = 2000;
/** A timer that fires this late was delayed by a busy thread. Keys pressed during the delay are still in the queue. */
const LATE_MS = 50;

/** A `typedAt` for a user who was cut off in the middle of something. No pause ends the wait, however long it is. */
export const CUT_OFF = Number.POSITIVE_INFINITY;

/** `wake` is ↑, ↓ or Tab. `escape` wakes only an ask that no pause would wake. */
export type GuardedKey = { text: string } | "backspace" | "wake" | "escape" | "other";

export interface Guard {
  /** `waiting` is the state to tell the user about: it lasts until they wake the ask or fall quiet. */
  readonly state: "settling" | "waiting" | "open";
  /** Call this once the ask is on screen. Until then, and for a moment afterwards, the guard holds back every key. */
  drawn(): void;
  /** Whether this key is meant for the ask. */
  admit(key: GuardedKey): boolean;
  /**
   * Stops holding keys back. Call this at a click, which shows that the user has seen the ask, and when the ask ends.
   */
  open(): void;
}

/** `typedAt` is when the user last typed, by `performance.now()`, or 0. `onChange` gets the held text when the guard opens. */
export function createGuard(typedAt: number, onChange: (held: string) => void): Guard {
  let state: Guard["state"] = typedAt > 0 && performance.now() - typedAt < RECENT_MS ? "waiting" : "settling";
  let stage: "undrawn" | "fresh" | "seen" = "undrawn";
  let lastKeyAt = typedAt;
  let held = "";
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** Runs `then` only once the input that was queued by that time has been read. */
  function after(ms: number, then: () => void): void {
    const due = performance.now() + ms;
    clearTimeout(timer);
    timer = setTimeout(() => (performance.now() - due > LATE_MS && ms > LATE_MS ? after(LATE_MS, then) : then()), ms);
  }

  function open(): void {
    if (state === "open") return;
    clearTimeout(timer);
    state = "open";
    onChange(held);
  }

  function awaitQuiet(): void {
    stage = "seen";
    if (typedAt === CUT_OFF) return;
    const left = state === "waiting" ? lastKeyAt + QUIET_MS - performance.now() : 0;
    if (left > 0) after(left, awaitQuiet);
    else open();
  }

  return {
    get state(): Guard["state"] {
      return state;
    },
    drawn() {
      if (stage !== "undrawn" || state === "open") return;
      stage = "fresh";
      // Start counting only after the task that draws the ask has finished, however long it takes.
      timer = setTimeout(() => after(SETTLE_MS, awaitQuiet));
    },
    admit(key) {
      if (state === "open") return true;
      lastKeyAt = performance.now();
      if (key === "backspace") held = [...held].slice(0, -1).join("");
      else if (typeof key === "object") held += key.text;
      const wakes = key === "wake" || (key === "escape" && typedAt === CUT_OFF);
      if (wakes && stage === "seen") open();
      else if (state === "settling") {
        state = "waiting";
        onChange("");
      }
      return false;
    },
    open,
  };
}

/** Keeps the text that a guard held back. `forPrompt`: it was typed in the terminal, and meant for the agent's prompt. */
export function releaseHeld(held: string, forPrompt: boolean): Action {
  const unsent = { reason: "Typed as these questions appeared", text: held.trimEnd() };
  return { type: "stray", unsent: forPrompt ? { ...unsent, forPrompt } : unsent };
}
