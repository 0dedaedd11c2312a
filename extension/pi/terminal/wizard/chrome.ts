// The wizard's first and last lines: where the user is, and which keys work there.

import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@mariozechner/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@mariozechner/pi-tui";
import { titleOf } from "../../../../shared/ask/question.ts";
import { plainTitle } from "../../../../shared/markdown/title.ts";
import { isMasked } from "../../../../shared/steps/choosing.ts";
import { isOnRow } from "../../../../shared/steps/list.ts";
import { isDelegable, sendsNext } from "../../../../shared/steps/moving.ts";
import { progressOf, stopsOf } from "../../../../shared/steps/progress.ts";
import { sendLabel } from "../../../../shared/steps/recap.ts";
import { canUndo } from "../../../../shared/steps/replacing.ts";
import { isSearching } from "../../../../shared/steps/search.ts";
import { current, listAt, onRecap, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { formatCountdown } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import { clip } from "../kit/text-layout.ts";
import { VIEWS } from "./kinds/index.ts";
import type { Hint } from "./kinds/view.ts";
import { listHints } from "./list.ts";

const URGENT_MS = 30_000;

function whereOf(steps: Steps): string {
  const { place, total } = progressOf(steps);
  return onRecap(steps) ? "Review" : `Question ${place}/${total}`;
}

/** The header without its bar. */
export function placeAndClock(steps: Steps, remaining: number | null, theme: Theme): string {
  const where = theme.fg("accent", theme.bold(whereOf(steps)));
  if (remaining === null) return where;
  return `${where} ${theme.fg(remaining <= URGENT_MS ? "warning" : "muted", `${formatCountdown(remaining)} left`)}`;
}

export function headerLine(steps: Steps, remaining: number | null, width: number, theme: Theme): string {
  const { place, total } = progressOf(steps);
  const where = whereOf(steps);
  const clock = remaining === null ? "" : ` ${formatCountdown(remaining)}${width >= 40 ? " left" : ""}`;
  const room = Math.max(0, width - where.length - clock.length - 2);
  const barWidth = Math.min(width < 60 ? 6 : 16, room);
  const done = Math.ceil((barWidth * Math.min(place, total)) / total);
  const bar = theme.fg("accent", "━".repeat(done)) + theme.fg("borderMuted", "─".repeat(barWidth - done));
  const header = onRecap(steps) ? "" : (current(steps).question.header ?? "");
  const title = header && room - barWidth >= 6 ? truncateToWidth(` ${header}`, room - barWidth, "…") : "";
  const fill = " ".repeat(Math.max(0, room - barWidth - visibleWidth(title)));
  const urgent = remaining !== null && remaining <= URGENT_MS;
  return `${theme.fg("accent", theme.bold(where))} ${bar}${theme.fg("muted", title)}${fill}${theme.fg(urgent ? "warning" : "muted", clock)}`;
}

const MARKS = { open: "○", answered: "✓", skipped: "–", delegated: "–" } as const;
/** How far the steps' names are cut, in turn, to fit on one line. */
const NAME_WIDTHS = [24, 18, 14, 10];

/** The steps on one line, or nothing if they do not fit. */
export function stepsLine(steps: Steps, width: number, theme: Theme): string[] {
  const recap = {
    first: steps.questions.length,
    last: steps.questions.length,
    name: "Review",
    state: "open",
  } as const;
  const stops = [...stopsOf(steps, plainTitle), ...(steps.hasRecap ? [recap] : [])];
  if (stops.length < 3 || stops.length * 5 > width) return [];
  for (const max of NAME_WIDTHS) {
    const items = stops.map(({ first, last, name, state }) => {
      const short = stripVTControlCharacters(truncateToWidth(excerpt(name, 40), max, "…"));
      if (first <= steps.step && steps.step <= last) return theme.fg("accent", `● ${short}`);
      return `${theme.fg(state === "answered" ? "success" : "dim", MARKS[state])} ${theme.fg("muted", short)}`;
    });
    const line = items.join("  ");
    if (visibleWidth(line) <= width) return [line];
  }
  return [];
}

/** The key hints for the current screen, with the most useful first. */
export function hintsFor(steps: Steps, scrolls: boolean, pans: boolean, reads: boolean): (Hint | false)[] {
  const scroll = scrolls && ([pairLabel("pageUp", "pageDown"), "scroll"] as const);
  const back: Hint = [keyLabel("escape"), "back"];
  const fold: Hint = [keyLabel("fold"), "fold"];
  const boxKeys: Hint[] = [
    [keyLabel("newline"), "new line"],
    [keyLabel("external"), "editor"],
  ];
  if (steps.prompt?.type === "cancel")
    return [
      [keyLabel("enter"), steps.prompt.confirmed ? "cancel" : "go back"],
      [pairLabel("up", "down"), "choose"],
      back,
    ];
  if (steps.prompt) return [[keyLabel("enter", true), "send"], back, ...boxKeys];
  if (onRecap(steps)) {
    const enter: Hint = [keyLabel("enter"), steps.cursor === null ? "send" : "change"];
    return [
      enter,
      [`number ${pairLabel("up", "down")}`, "pick one to change"],
      scroll,
      back,
      fold,
      [keyLabel("reply"), "reply instead"],
    ];
  }
  const writing = steps.field === "text" || steps.field === "note";
  const own = listAt(steps) ? listHints : VIEWS[current(steps).question.type].hints;
  const [choose = false, ...more] = writing && !isMasked(steps) ? boxKeys : own(steps);
  const onward = isOnRow(steps) ? "done" : sendsNext(steps) ? sendLabel(steps, "send") : "next";
  return [
    [keyLabel("enter", steps.field !== null), isSearching(steps) ? "choose the match" : onward],
    pans && [pairLabel("shiftLeft", "shiftRight"), "sideways"],
    choose,
    canUndo(steps) && [keyLabel("undo"), "undo"],
    scroll,
    ...more,
    reads && [keyLabel("read"), "read"],
    fold,
    back,
    steps.field !== "note" && !isMasked(steps) && (writing || !listAt(steps)) && [keyLabel("note"), "note"],
    [keyLabel("skip"), "skip"],
    isDelegable(steps) && [keyLabel("delegate"), "you decide"],
    steps.hasRecap && [keyLabel("recap"), "review"],
    [keyLabel("reply"), "reply"],
  ];
}

/** Where no call waits, Esc folds the ask and Ctrl+C dismisses it. Both come early, to fit a narrow terminal. */
export function withLeavingHints(hints: (Hint | false)[]): (Hint | false)[] {
  const replaced = [keyLabel("escape"), keyLabel("fold")];
  const [first = false, ...rest] = hints.filter((hint) => hint && !replaced.includes(hint[0]));
  return [first, [keyLabel("escape"), "fold"], [keyLabel("interrupt"), "dismiss"], ...rest];
}

export function completionHints(): Hint[] {
  return [
    [keyLabel("tab"), "complete"],
    [pairLabel("up", "down"), "choose"],
    [keyLabel("escape"), "close"],
  ];
}

/** The one line that stands for the folded wizard. The title is shortened so that the key to unfold always shows. */
export function foldedLine(steps: Steps, remaining: number | null, width: number, theme: Theme): string {
  const key = keyLabel("fold");
  const clock = remaining === null ? "" : `${formatCountdown(remaining)}  `;
  const title = onRecap(steps) ? "Send these answers?" : excerpt(plainTitle(titleOf(current(steps).question)), 200);
  const shown = clip(title, Math.max(1, width - `? ${clock}${key} unfold`.length - 4));
  const back = `${theme.fg("muted", clock + key)} ${theme.fg("dim", "unfold")}`;
  return clip(` ${theme.fg("accent", theme.bold("?"))} ${theme.bold(shown)}  ${back}`, width);
}

const SHORTEST_HINT = 12;

/** Puts as many hints on one line as fit. If some do not, it adds the key that lists them all. */
export function fitHints(hints: (Hint | false)[], hasMore: boolean, width: number, theme: Theme): string {
  const all = hints.filter((hint) => hint !== false);
  const more: Hint[] = hasMore ? [[keyLabel("help"), "keys"]] : [];
  const widthOf = (some: Hint[]): number => visibleWidth(some.map((hint) => hint.join(" ")).join("  "));
  let shown = all;
  for (let keep = all.length - 1; keep > 0 && widthOf(shown) > width; keep--) shown = [...all.slice(0, keep), ...more];
  // The first hint can name a long answer, which gives way to the key that lists the other keys.
  const [first] = shown;
  const excess = widthOf(shown) - width;
  if (first && excess > 0) {
    const room = Math.max(SHORTEST_HINT, visibleWidth(first[1]) - excess);
    shown = shown.with(0, [first[0], stripVTControlCharacters(clip(first[1], room))]);
  }
  return shown.map(([keys, does]) => `${theme.fg("muted", keys)} ${theme.fg("dim", does)}`).join("  ");
}
