import type { Action } from "../../../../../shared/steps/actions.ts";
import type { Steps } from "../../../../../shared/steps/state.ts";
import type { TextLayout } from "../../kit/text-layout.ts";

/** What a click does on the lines from `start` up to `end`: in `columns`, or anywhere on them. */
export interface Target {
  start: number;
  end: number;
  columns?: [from: number, to: number];
  action: Action;
}

/** Drawn lines. `focus` is the range to keep in view, which starts at the highlighted row. */
export interface Drawn {
  lines: string[];
  focus?: { start: number; end: number };
  targets?: Target[];
}

/** Puts further lines above drawn lines, and moves the focus and the click targets down to match. */
export function under(above: readonly string[], { lines, focus, targets }: Drawn): Drawn {
  const down = <T extends { start: number; end: number }>(span: T): T => ({
    ...span,
    start: span.start + above.length,
    end: span.end + above.length,
  });
  return { lines: [...above, ...lines], focus: focus && down(focus), targets: targets?.map(down) };
}

/** The first column of a list. Until a row is highlighted, a bar like a text box's shows that the keys act on the list. */
export function restingMark({ cursor, field }: Steps, { theme }: TextLayout): string {
  return cursor === null && !field ? theme.fg("accent", "│") : " ";
}

export type Hint = readonly [keys: string, does: string];

/** How the options that are not highlighted are drawn: whole, with a description on the label's line, or cut to one line. */
export type Detail = "full" | "brief" | "cut";

/** How a kind of question looks in the wizard. */
export interface View {
  /** What stands between the question and its text box. `height` is the whole wizard's. */
  draw(steps: Steps, width: number, height: number, layout: TextLayout, detail: Detail): Drawn;
  /** The hints for this kind's own keys while no text box is open, with the most useful first. */
  hints(steps: Steps): Hint[];
}
