// Where the user is among the questions, on every surface.
import { askedSteps, positionOf } from "../ask/asked.ts";
import type { Span } from "../ask/lists.ts";
import { titleOf } from "../ask/question.ts";
import type { Draft } from "../kinds/draft.ts";
import { shorten } from "../text/text.ts";
import { screensOf, stepsOf } from "./screens.ts";
import { current, onRecap, type Steps } from "./state.ts";

/** A screen, in a list of the steps. */
export interface Stop extends Span {
  /** `3`, or for a list `3–14`. */
  number: string;
  name: string;
  state: Draft["state"];
}

export function progressOf(steps: Steps): { place: number; total: number } {
  const place = positionOf(steps, steps.step);
  return { place, total: Math.max(askedSteps(steps).length, onRecap(steps) ? 0 : place) };
}

/** What the user must know about the question on screen before answering it, if anything. */
export function questionNotice(steps: Steps): string {
  if (onRecap(steps)) return "";
  // An answer from elsewhere does not take the question off the screen, because the user may be typing in it.
  if (!askedSteps(steps).includes(steps.step)) return "An earlier answer changed, so this one will not be sent.";
  const earlier = steps.earlierAnswers[steps.step];
  return earlier && current(steps).draft.state === "open" ? `Earlier: ${earlier}` : "";
}

/** Removes the markdown from a question's first line. */
type Plain = (title: string) => string;

/**
 * Names a screen by the header that all its questions share. Without one, a question gives its first line and a list
 * its labels.
 */
export function screenName(steps: Steps, screen: Span, plain: Plain): string {
  const { question } = current(steps, screen.first);
  const shared = stepsOf(screen).every((step) => steps.questions[step]?.header === question.header);
  if (shared && question.header) return question.header;
  return screen.last > screen.first
    ? question.options
        .map(({ label }) => label)
        .join(" / ")
        .replaceAll("`", "")
    : plain(titleOf(question));
}

export function stopsOf(steps: Steps, plain: Plain): Stop[] {
  let place = 0;
  return screensOf(steps).map((screen) => {
    const states = stepsOf(screen).map((step) => current(steps, step).draft.state);
    const number = states.length > 1 ? `${place + 1}–${place + states.length}` : `${place + 1}`;
    place += states.length;
    const state = (["open", "answered", "delegated"] as const).find((known) => states.includes(known)) ?? "skipped";
    return { ...screen, number, name: shorten(screenName(steps, screen, plain), 24), state };
  });
}
