import { bodyOf, titleOf } from "../../../../shared/ask/question.ts";
import { choicesOf } from "../../../../shared/kinds/index.ts";
import { current, listAt, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel } from "../kit/bindings.ts";
import { type TextLayout, wrap } from "../kit/text-layout.ts";
import { VIEWS } from "./kinds/index.ts";
import { type Detail, type Drawn, type Hint, under } from "./kinds/view.ts";
import { drawList } from "./list.ts";

/** The part of the wizard that scrolls. Positions are line numbers. */
export interface Body extends Drawn {
  /** Where the question's first line is, to keep it in view. */
  title?: number;
  /** Where the options start. */
  options?: number;
  /** The body was not drawn, because it fits only if the frame gives up its blank lines. */
  crowded?: boolean;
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

/** Puts further lines above a body, and moves its positions down to match. */
export function below(lines: readonly string[], body: Body): Body {
  const down = (line: number | undefined): number | undefined => (line === undefined ? line : line + lines.length);
  return { ...body, ...under(lines, body), title: down(body.title), options: down(body.options) };
}

interface Space {
  width: number;
  /** The height of the whole wizard. */
  height: number;
  /** The lines that the first screen has for the body. */
  room: number;
  /** The frame has blank lines to give up first. */
  canGrow: boolean;
}

/** Descriptions are shortened before a context is cut to fewer lines than this. */
const MIN_CONTEXT = 4;

/** A context's first lines, and the key that leads to the rest. */
function cutContext(lines: readonly string[], room: number, [key, does]: Hint, { theme }: TextLayout): string[] {
  if (lines.length <= Math.max(1, room)) return [...lines];
  const shown = lines.slice(0, Math.max(0, room - 1));
  const rest = count(lines.length - shown.length, shown.length > 0 ? "more line" : "line");
  return [
    ...shown,
    `${theme.fg("warning", `… ${rest} of context`)}  ${theme.fg("muted", key)} ${theme.fg("dim", does)}`,
  ];
}

/**
 * The question and every option's label come first. To make room for them, blank lines go, then the contexts and the
 * descriptions shrink. After the first question, the ask's `context` is folded to one line, as on the page.
 * `reading` says what there is to read elsewhere.
 */
export function questionBody(
  steps: Steps,
  { context, isFirst, reading }: { context: string; isFirst: boolean; reading: string[] },
  { width, height, room, canGrow }: Space,
  layout: TextLayout,
): Body {
  const { question, draft } = current(steps);
  const prose = (text = "", muted = true): readonly string[] =>
    text.trim() ? layout.markdown(text, width, muted) : [];
  const toReader: Hint = [keyLabel("read"), "read"];
  const shared = isFirst ? prose(context) : cutContext(prose(context), 1, toReader, layout);
  if (listAt(steps)) {
    const list = below(reading, drawList(steps, width, layout));
    const spare = room - list.lines.length;
    const above =
      shared.length < spare ? [...shared, ""] : cutContext(shared, Math.max(MIN_CONTEXT, spare), toReader, layout);
    return below(shared.length > 0 ? above : [], list);
  }
  const title = wrap(layout.title(titleOf(question)), width);
  const body = prose(bodyOf(question), false);
  const own = prose(question.context);
  const added = extras(steps, width, layout);
  const draw = (of: Steps, detail: Detail): Drawn => VIEWS[question.type].draw(of, width, height, layout, detail);
  const fixed = title.length + body.length + reading.length + added.length;

  /** Measured with no option highlighted, so that nothing above the options moves with the cursor. */
  function spareWith(detail: Detail): number {
    const key = `\0options ${JSON.stringify([steps.step, detail, height, steps.field, steps.filter])}`;
    return room - fixed - layout.remember(key, draft, () => draw({ ...steps, cursor: null }, detail).lines).length;
  }

  function assemble(above: readonly string[], head: readonly string[], detail: Detail, after: readonly string[]): Body {
    const { lines, focus, targets } = draw(steps, detail);
    const answer = { lines: [...lines, ...added, ...after], focus, targets, options: lines.length > 0 ? 0 : undefined };
    return below(above, { ...below(head, answer), title: 0 });
  }

  const spaced = (lines: readonly string[]): string[] => (lines.length > 0 ? [...lines, ""] : []);
  const above = spaced(shared);
  const blocks = [title, body, own].flatMap(spaced);
  const spareInFull = spareWith("full");
  if (above.length + blocks.length - title.length - body.length <= spareInFull)
    return assemble(above, [...blocks, ...reading], "full", []);
  if (canGrow) return { lines: [], crowded: true };

  // Nothing is cut for a context that the user has already seen.
  const sharedLines = isFirst ? shared.length : 0;
  const fitsInFull = spareInFull >= Math.min(MIN_CONTEXT, sharedLines + own.length);
  const least = Math.min(1, sharedLines) + Math.min(1, own.length);
  const detail = fitsInFull ? "full" : spareWith("brief") >= least ? "brief" : "cut";
  // The highlighted option's description needs a line too.
  const described = !fitsInFull && question.options.some(({ description }) => description);
  const spare = fitsInFull ? spareInFull : spareWith(detail) - Number(described);
  // The reader cannot show a question's own context, so the part that was cut goes under the options.
  const ownRoom = choicesOf(question).length > 0 ? spare - Math.min(1, sharedLines) : own.length;
  const before = cutContext(own, ownRoom, [keyLabel("pageDown"), "under the options"], layout);
  const after = own.length > before.length ? own.slice(before.length - 1) : [];
  const start = isFirst || spare > before.length ? cutContext(shared, spare - before.length, toReader, layout) : [];
  return assemble(start, [...title, ...body, ...before, ...reading], detail, after);
}
