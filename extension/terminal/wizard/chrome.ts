// The wizard's first and last lines: where the user is, and which keys work there.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@mariozechner/pi-tui";
import { sendsNext } from "../../../shared/steps/moving.ts";
import { current, onReview, type Steps } from "../../../shared/steps/state.ts";
import { formatCountdown } from "../../../shared/text.ts";

export function headerLine(steps: Steps, remaining: number | null, width: number, theme: Theme): string {
  const total = steps.questions.length;
  const where = onReview(steps) ? "Review" : `Question ${steps.step + 1}/${total}`;
  const clock = remaining === null ? "" : ` ${formatCountdown(remaining)}${width >= 40 ? " left" : ""}`;
  const room = Math.max(0, width - where.length - clock.length - 2);
  const barWidth = Math.min(width < 60 ? 6 : 16, room);
  const done = Math.ceil((barWidth * Math.min(steps.step + 1, total)) / total);
  const bar = theme.fg("accent", "━".repeat(done)) + theme.fg("borderMuted", "─".repeat(barWidth - done));
  const header = onReview(steps) ? "" : (current(steps).question.header ?? "");
  const title = header && room - barWidth >= 6 ? truncateToWidth(` ${header}`, room - barWidth, "…") : "";
  const fill = " ".repeat(Math.max(0, room - barWidth - visibleWidth(title)));
  const urgent = remaining !== null && remaining <= 30_000;
  return `${theme.fg("accent", theme.bold(where))} ${bar}${theme.fg("muted", title)}${fill}${theme.fg(urgent ? "warning" : "muted", clock)}`;
}

type Hint = readonly [keys: string, does: string];

/** Most useful first. */
function hintsFor(steps: Steps, scrolls: boolean): (Hint | false)[] {
  const { question } = current(steps);
  const scroll = scrolls && (["pgup/dn", "scroll"] as const);
  if (steps.prompt === "cancel") {
    return [
      ["enter", "cancel"],
      ["esc", "go back"],
    ];
  }
  if (steps.prompt === "reply") {
    return [
      ["enter", "send"],
      ["esc", "back"],
      ["ctrl+j", "new line"],
    ];
  }
  const back: Hint = ["esc", "back"];
  const reply: Hint = ["alt+r", "reply instead"];
  if (onReview(steps)) {
    return [["enter", steps.cursor === null ? "send" : "change"], ["1-9 ↑↓", "change"], scroll, back, reply];
  }
  const choose: Hint = question.type === "multiselect" ? ["1-9 space", "toggle"] : ["↑↓", "choose"];
  const writing = steps.field === "text" || steps.field === "note";
  return [
    ["enter", sendsNext(steps) ? "send" : "next"],
    writing ? ["ctrl+j", "new line"] : choose,
    scroll,
    back,
    steps.field !== "note" && ["alt+c", "note"],
    ["alt+s", "skip"],
    question.type !== "confirm" && ["alt+a", "you decide"],
    ["alt+r", "reply"],
  ];
}

/** One line: as many hints as fit, and the way to the full list if some do not. */
export function hintLine(steps: Steps, scrolls: boolean, width: number, theme: Theme): string {
  const all = hintsFor(steps, scrolls).filter((hint) => hint !== false);
  const more: Hint[] = steps.prompt ? [] : [["alt+h", "keys"]];
  const widthOf = (hints: Hint[]): number => hints.map((hint) => hint.join(" ")).join("  ").length;
  let shown = all;
  for (let keep = all.length - 1; keep > 0 && widthOf(shown) > width; keep--) shown = [...all.slice(0, keep), ...more];
  return shown.map(([keys, does]) => `${theme.fg("muted", keys)} ${theme.fg("dim", does)}`).join("  ");
}
