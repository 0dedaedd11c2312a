import type { Steps } from "../../../../shared/steps/state.ts";
import type { TextLayout } from "../../kit/text-layout.ts";

/** Lines, with the highlighted row and the end of what else should be in view with it. */
export interface Drawn {
  lines: string[];
  focus?: { start: number; end: number };
}

export type Hint = readonly [keys: string, does: string];

/** How a kind of question looks in the wizard. */
export interface View {
  /** What stands between the question and its text box. `height` is the whole wizard's. */
  draw(steps: Steps, width: number, height: number, layout: TextLayout): Drawn;
  /** Its own keys while no text box is open, most useful first. */
  hints(steps: Steps): Hint[];
}
