// One stretch of time for which an ask has the terminal. An ask that folds and opens again has several showings.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { AskLife } from "../../../server/store/life.ts";
import type { TerminalController } from "./controller.ts";

export interface Showing {
  readonly ask: AskLife;
  readonly controller: TerminalController;
  readonly ctx: ExtensionContext;
  /**
   * When the user last typed at something else, by `performance.now()`, 0 for never, or `CUT_OFF`. The ask ignores the
   * rest of that typing. Undefined if the user expects the ask, so that it takes their very next key.
   */
  readonly typedAt: number | undefined;
  /** Fires when the ask ends or folds. */
  readonly closed: AbortSignal;
  /** Closes the showing, and leaves the ask open. */
  fold(): void;
  /** Records a key or a click. */
  touch(): void;
  /** Set by the surface. True while the user is in their editor or in another extension's dialog, and will come back. */
  isAway(): boolean;
}

/** A pause of this length means that the user has stopped typing, and is not only looking for a word. */
export const TYPING_PAUSE_MS = 5000;
const CHECK_MS = 200;

export interface Folding extends Showing {
  /** It was `foldWhenQuiet` that closed the showing, so the user may not have noticed. */
  hasFoldedItself: boolean;
  /** Folds once the user has stopped typing, provided that `isDue` still holds by then. */
  foldWhenQuiet(isDue: () => boolean): void;
}

export function createShowing(given: Pick<Showing, "ask" | "controller" | "ctx" | "typedAt">): Folding {
  const closed = new AbortController();
  // The key that opened the ask counts as typing in it.
  let touchedAt = given.typedAt === undefined ? performance.now() : Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;

  function close(): void {
    clearTimeout(timer);
    given.ask.signal.removeEventListener("abort", close);
    closed.abort();
  }
  given.ask.signal.addEventListener("abort", close);

  const showing: Folding = {
    ...given,
    closed: closed.signal,
    fold: close,
    hasFoldedItself: false,
    touch() {
      touchedAt = performance.now();
    },
    isAway: () => false,
    foldWhenQuiet(isDue) {
      clearTimeout(timer);
      if (closed.signal.aborted || !isDue()) return;
      if (showing.isAway()) showing.touch();
      showing.hasFoldedItself = performance.now() - touchedAt >= TYPING_PAUSE_MS;
      if (showing.hasFoldedItself) close();
      else timer = setTimeout(() => showing.foldWhenQuiet(isDue), CHECK_MS);
    },
  };
  return showing;
}
