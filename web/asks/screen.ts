// Which ask a tab shows. Keys go to whatever is on screen, so nothing takes the screen from under the user's typing.
import { type Signal, signal } from "@preact/signals";
import { isIdle, isTerminalOnly } from "../../shared/ask/wait.ts";
import { sessionOf } from "../../shared/protocol/session.ts";
import type { Ending } from "./endings.ts";
import type { PageAsk } from "./page-ask.ts";

/** What the screen chooses among. */
export interface Choices {
  /** Every open ask, oldest first. */
  asks(): PageAsk[];
  /** Those that a running agent holds. */
  waiting(): PageAsk[];
  isRunning(agent: string): boolean;
  /** How the ask that was last on screen ended. */
  ending(): Ending | undefined;
  /** The user reads an earlier ask, which no open ask may push aside. */
  isCovered(): boolean;
}

export interface Screen {
  readonly shown: Signal<PageAsk | undefined>;
  /** When the user last typed anything but the keys that answered, by `performance.now()`. 0 is never. */
  typedAt: number;
  /** The user chose the ask on screen, so their next keys are meant for it. */
  readonly chosen: boolean;
  choose(ask: PageAsk): void;
  /** Takes the ask off the screen, which the user wants for something else. It returns at the next `fill`. */
  setAside(): void;
  /** Runs `leave` now or, while the user types, as soon as they pause or choose another ask. */
  whenQuiet(leave: () => void): void;
  /** Runs `act` now, unless the user is typing. */
  unlessTyping(act: () => void): void;
  /** The ask on screen has opened again, so it need not leave. */
  stay(): void;
  /**
   * Empties the screen. `isReplaced`: a new ask of the same agent has taken over the drafts, and will take this place.
   * Returns that ask if it has arrived already.
   */
  clear(isReplaced: boolean): PageAsk | undefined;
  /** Shows an ask if the screen is free: `preferred`, or else the oldest on which a call waits. */
  fill(preferred?: PageAsk): void;
}

/** The pause after which the user counts as no longer typing. */
const QUIET_MS = 2000;
/** The same before another agent's ask, if the user may not know that theirs has ended and only stops to think. */
const THINKING_MS = 10_000;
/** How long the screen waits for the ask that replaces one. It never comes if it has ended while the tab was offline. */
const REPLACING_MS = 5000;

/** An idle agent and a prompt that only the terminal can answer are listed, and leave the screen to questions. */
export const takesScreen = ({ snapshot }: PageAsk): boolean => !isIdle(snapshot) && !isTerminalOnly(snapshot);

export function createScreen({ asks, waiting, isRunning, ending, isCovered }: Choices): Screen {
  const shown = signal<PageAsk | undefined>(undefined);
  let chosen: PageAsk | undefined;
  let aside: PageAsk | undefined;
  let leaving: (() => void) | undefined;
  /** The agent whose next ask takes the screen, and the asks that were there before that one. */
  let replacing: { agent: string; known: PageAsk[]; until: number } | undefined;
  let knownAtEnding: PageAsk[] | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const untilQuiet = (ms: number): number => (screen.typedAt > 0 ? screen.typedAt + ms - performance.now() : 0);

  function findSuccessor(): PageAsk | undefined {
    return waiting().find((ask) => ask.agent === replacing?.agent && !replacing.known.includes(ask));
  }

  /** The oldest ask on which a call waits, or else the oldest without one. */
  function nextQuestion(): PageAsk | undefined {
    const questions = waiting().filter(takesScreen);
    return questions.find((ask) => !ask.wentOn.value) ?? questions[0];
  }

  /** After the user has written to an agent in their own words, its next message is the answer that they wait for. */
  function findResponse(): PageAsk | undefined {
    const last = ending();
    if (!last?.byYou || !(last.replied || (isIdle(last) && last.status === "answered"))) return undefined;
    return waiting().find((ask) => isIdle(ask.snapshot) && sessionOf(ask.agent) === sessionOf(last.agent));
  }

  /** The next round of an approval that was not sent. No process may hold it, as with Claude Code's late answers. */
  function findReturned(): PageAsk | undefined {
    const last = ending();
    if (!last?.held) return undefined;
    return asks().findLast((ask) => ask.wentOn.value?.returned && sessionOf(ask.agent) === sessionOf(last.agent));
  }

  /** Such a message came by itself, so a question may take its place until the user starts to answer it. */
  function givesWay(ask: PageAsk): boolean {
    if (takesScreen(ask) || ask === chosen) return false;
    const isUntouched = ask.copy() === "" && untilQuiet(QUIET_MS) <= 0;
    return isUntouched && nextQuestion() !== undefined;
  }

  function leaveNow(): void {
    const leave = leaving;
    leaving = undefined;
    leave?.();
  }

  /** How much longer the empty screen stays empty, although `next` could take it. */
  function delayBefore(next: PageAsk | undefined, isSuccessor: boolean): number {
    if (replacing && !isSuccessor && isRunning(replacing.agent) && replacing.until > performance.now())
      return replacing.until - performance.now();
    const last = ending();
    // The same agent's next ask appears at once, and its guard holds back the rest of the sentence.
    if (!next || !last || next.agent === last.agent) return 0;
    return untilQuiet(last.by === undefined ? THINKING_MS : QUIET_MS);
  }

  function fill(preferred?: PageAsk): void {
    clearTimeout(timer);
    if (leaving && untilQuiet(QUIET_MS) > 0) {
      timer = setTimeout(fill, untilQuiet(QUIET_MS));
      return;
    }
    leaveNow();
    if (isCovered() || (shown.value && !givesWay(shown.value))) return;
    const returning = asks().find((ask) => ask === aside);
    aside = undefined;
    if (returning) {
      screen.choose(returning);
      return;
    }
    const successor = findSuccessor();
    const next = successor ?? preferred ?? findReturned() ?? nextQuestion() ?? findResponse();
    const delay = delayBefore(next, successor !== undefined);
    if (delay > 0) timer = setTimeout(fill, delay);
    else {
      replacing = undefined;
      shown.value = next;
    }
  }

  const screen: Screen = {
    shown,
    typedAt: 0,
    get chosen(): boolean {
      return chosen === shown.value;
    },
    choose(ask) {
      leaveNow();
      replacing = undefined;
      aside = undefined;
      chosen = ask;
      shown.value = ask;
    },
    setAside() {
      leaveNow();
      aside = shown.value ?? aside;
      shown.value = undefined;
    },
    whenQuiet(leave) {
      knownAtEnding ??= asks();
      leaving = leave;
      if (untilQuiet(QUIET_MS) <= 0) leaveNow();
    },
    unlessTyping(act) {
      if (untilQuiet(QUIET_MS) <= 0) act();
    },
    stay() {
      leaving = undefined;
      knownAtEnding = undefined;
    },
    clear(isReplaced) {
      const agent = shown.value?.agent;
      const known = knownAtEnding ?? asks();
      replacing = isReplaced && agent ? { agent, known, until: performance.now() + REPLACING_MS } : undefined;
      screen.stay();
      chosen = undefined;
      shown.value = undefined;
      return findSuccessor();
    },
    fill,
  };
  return screen;
}
