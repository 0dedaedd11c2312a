import { bodyOf, titleOf } from "../../../../shared/ask/question.ts";
import { current, listAt, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { type TextLayout, wrap } from "../kit/text-layout.ts";
import { VIEWS } from "./kinds/index.ts";
import { type Drawn, under } from "./kinds/view.ts";
import { drawList } from "./list.ts";

/** The part of the wizard that scrolls. Positions are line numbers. */
export interface Body extends Drawn {
  /** Where the question's first line is, to keep it in view. */
  title?: number;
  /** Where the options start. */
  options?: number;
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

/** The same body, under further lines. */
export function below(lines: readonly string[], body: Body): Body {
  const down = (line: number | undefined): number | undefined => (line === undefined ? line : line + lines.length);
  return { ...under(lines, body), title: down(body.title), options: down(body.options) };
}

/** `reading` says what there is to read elsewhere. `height` is the whole wizard's: a short one gets no blank lines. */
export function questionBody(
  steps: Steps,
  context: string,
  reading: string[],
  width: number,
  height: number,
  layout: TextLayout,
): Body {
  const { question } = current(steps);
  const gap = height >= 14 ? [""] : [];
  const block = (text: string | undefined, muted: boolean): readonly string[] =>
    text?.trim() ? [...layout.markdown(text, width, muted), ...gap] : [];
  const above = block(context, true);
  if (listAt(steps)) return below([...above, ...reading], drawList(steps, width, layout));
  const head = [
    ...wrap(layout.title(titleOf(question)), width),
    ...gap,
    ...block(bodyOf(question), false),
    ...block(question.context, true),
    ...reading,
  ];
  const { lines, focus, targets } = VIEWS[question.type].draw(steps, width, height, layout);
  const answer = {
    lines: [...lines, ...extras(steps, width, layout)],
    focus,
    targets,
    options: lines.length > 0 ? 0 : undefined,
  };
  return below(above, { ...below(head, answer), title: 0 });
}
