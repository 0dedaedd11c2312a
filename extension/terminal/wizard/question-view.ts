import { bodyOf, titleOf } from "../../../shared/question.ts";
import { listAt } from "../../../shared/steps/screens.ts";
import { current, type Steps } from "../../../shared/steps/state.ts";
import { count, excerpt } from "../../../shared/text.ts";
import { type TextLayout, wrap } from "../kit/text-layout.ts";
import { VIEWS } from "./kinds/index.ts";
import type { Drawn } from "./kinds/view.ts";
import { drawList } from "./list.ts";

/** The part of the wizard that scrolls. Positions are line numbers. */
export interface Body extends Drawn {
  /** Where to start when it does not all fit. */
  anchor: number;
}

/** What the draft holds besides its choice and the box being typed in. */
function extras(steps: Steps, width: number, layout: TextLayout): string[] {
  const { draft } = current(steps);
  const items = [
    steps.field !== "note" && draft.note && `Note: ${excerpt(draft.note, 200)}`,
    draft.images.length > 0 && `${count(draft.images.length, "image")} attached`,
    draft.state === "skipped" && "Skipped",
    draft.state === "delegated" && "You decide",
  ];
  return items.flatMap((item) => (item ? wrap(layout.theme.fg("muted", item), width) : []));
}

/** `height` is the whole wizard's: a short one gets no blank lines. */
export function questionBody(steps: Steps, context: string, width: number, height: number, layout: TextLayout): Body {
  const { question } = current(steps);
  const gap = height >= 14 ? [""] : [];
  const block = (text: string | undefined, muted: boolean): readonly string[] =>
    text?.trim() ? [...layout.markdown(text, width, muted), ...gap] : [];
  const above = block(context, true);
  if (listAt(steps)) {
    const { lines, focus } = drawList(steps, width, layout);
    const moved = { start: focus.start + above.length, end: focus.end + above.length };
    return { lines: [...above, ...lines], anchor: above.length, focus: moved };
  }
  const head = [
    ...above,
    ...wrap(layout.title(titleOf(question)), width),
    ...gap,
    ...block(bodyOf(question), false),
    ...block(question.context, true),
  ];
  const list = VIEWS[question.type].draw(steps, width, height, layout);
  const focus = list.focus && { start: list.focus.start + head.length, end: list.focus.end + head.length };
  return { lines: [...head, ...list.lines, ...extras(steps, width, layout)], anchor: above.length, focus };
}
