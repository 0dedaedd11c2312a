// The wizard's first and last lines: where the user is, and which keys work there.
import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@mariozechner/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@mariozechner/pi-tui";
import { isMasked } from "../../../shared/steps/choosing.ts";
import { isOnRow } from "../../../shared/steps/list.ts";
import { isDelegable, isSearching, sendsNext } from "../../../shared/steps/moving.ts";
import { progressOf, stopsOf } from "../../../shared/steps/progress.ts";
import { listAt } from "../../../shared/steps/screens.ts";
import { current, onReview, type Steps } from "../../../shared/steps/state.ts";
import { excerpt, formatCountdown } from "../../../shared/text.ts";
import { VIEWS } from "./kinds/index.ts";
import type { Hint } from "./kinds/view.ts";
import { listHints } from "./list.ts";

export function headerLine(steps: Steps, remaining: number | null, width: number, theme: Theme): string {
  const { place, total } = progressOf(steps);
  const where = onReview(steps) ? "Review" : `Question ${place}/${total}`;
  const clock = remaining === null ? "" : ` ${formatCountdown(remaining)}${width >= 40 ? " left" : ""}`;
  const room = Math.max(0, width - where.length - clock.length - 2);
  const barWidth = Math.min(width < 60 ? 6 : 16, room);
  const done = Math.ceil((barWidth * Math.min(place, total)) / total);
  const bar = theme.fg("accent", "━".repeat(done)) + theme.fg("borderMuted", "─".repeat(barWidth - done));
  const header = onReview(steps) ? "" : (current(steps).question.header ?? "");
  const title = header && room - barWidth >= 6 ? truncateToWidth(` ${header}`, room - barWidth, "…") : "";
  const fill = " ".repeat(Math.max(0, room - barWidth - visibleWidth(title)));
  const urgent = remaining !== null && remaining <= 30_000;
  return `${theme.fg("accent", theme.bold(where))} ${bar}${theme.fg("muted", title)}${fill}${theme.fg(urgent ? "warning" : "muted", clock)}`;
}

const MARKS = { open: "○", answered: "✓", skipped: "–", delegated: "–" } as const;
/** How far the steps' names are cut, in turn, to fit on one line. */
const NAME_WIDTHS = [24, 18, 14, 10];

/** The steps on one line, or nothing if they do not fit. */
export function stepsLine(steps: Steps, width: number, theme: Theme): string[] {
  const review = {
    first: steps.questions.length,
    last: steps.questions.length,
    name: "Review",
    state: "open",
  } as const;
  const stops = [...stopsOf(steps), ...(steps.review ? [review] : [])];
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

/** Most useful first. */
export function hintsFor(steps: Steps, scrolls: boolean, pans: boolean): (Hint | false)[] {
  const scroll = scrolls && (["pgup/dn", "scroll"] as const);
  const [back, newLine] = [
    ["esc", "back"],
    ["ctrl+j", "new line"],
  ] as const;
  if (steps.prompt?.type === "cancel")
    return [["enter", steps.prompt.confirmed ? "cancel" : "go back"], ["↑↓", "choose"], back];
  if (steps.prompt) return [["enter", "send"], back, newLine];
  if (onReview(steps)) {
    const enter: Hint = ["enter", steps.cursor === null ? "send" : "change"];
    return [enter, ["number ↑↓", "pick one to change"], scroll, back, ["alt+r", "reply instead"]];
  }
  const writing = steps.field === "text" || steps.field === "note";
  const own = listAt(steps) ? listHints : VIEWS[current(steps).question.type].hints;
  const [choose = false, ...more] = writing && !isMasked(steps) ? [newLine] : own(steps);
  const onward = isOnRow(steps) ? "done" : sendsNext(steps) ? "send" : "next";
  return [
    ["enter", isSearching(steps) ? "choose the match" : onward],
    pans && ["shift+←→", "sideways"],
    choose,
    scroll,
    ...more,
    back,
    steps.field !== "note" && ["alt+c", "note"],
    ["alt+s", "skip"],
    isDelegable(steps) && ["alt+a", "you decide"],
    steps.review && ["alt+g", "review"],
    ["alt+r", "reply"],
  ];
}

/** One line: as many hints as fit, and the way to the full list if some do not. */
export function fitHints(hints: (Hint | false)[], hasMore: boolean, width: number, theme: Theme): string {
  const all = hints.filter((hint) => hint !== false);
  const more: Hint[] = hasMore ? [["alt+h", "keys"]] : [];
  const widthOf = (some: Hint[]): number => some.map((hint) => hint.join(" ")).join("  ").length;
  let shown = all;
  for (let keep = all.length - 1; keep > 0 && widthOf(shown) > width; keep--) shown = [...all.slice(0, keep), ...more];
  return shown.map(([keys, does]) => `${theme.fg("muted", keys)} ${theme.fg("dim", does)}`).join("  ");
}
