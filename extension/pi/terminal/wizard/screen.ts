import type { Ask } from "../../../../shared/ask/ask.ts";
import { titleOf } from "../../../../shared/ask/question.ts";
import { reviewsOf } from "../../../../shared/review/review.ts";
import type { Action } from "../../../../shared/steps/actions.ts";
import { isMasked } from "../../../../shared/steps/choosing.ts";
import type { Guard } from "../../../../shared/steps/guard.ts";
import { isTextSelected } from "../../../../shared/steps/replacing.ts";
import { screenAt } from "../../../../shared/steps/screens.ts";
import { current, listAt, onRecap, restingField, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { keyInProse, keyLabel, pairLabel } from "../kit/bindings.ts";
import type { TextBox } from "../kit/text-box.ts";
import { clip, PAN_COLUMNS, type TextLayout, wrap } from "../kit/text-layout.ts";
import { looseReplyLines } from "../reader/preface.ts";
import type { Reader } from "../reader/reader.ts";
import { completionHints, fitHints, hintsFor, withLeavingHints } from "./chrome.ts";
import { type Fit, type Frame, frameOf } from "./frame.ts";
import { helpBody } from "./key-list.ts";
import { promptBody, recapBody } from "./other-views.ts";
import { type Body, below, questionBody } from "./question-view.ts";
import { createScroller } from "./scroller.ts";
import type { UnsentView } from "./unsent-view.ts";

export interface Scene {
  steps: Steps;
  help: boolean;
  reader: Reader | undefined;
  /** Set while it is open. */
  unsent: UnsentView | undefined;
  /** While the guard holds keys back, the key hints are hidden too. */
  guard: Guard["state"];
  /** A send waits for git to confirm that the changes are still the same. */
  isChecking: boolean;
  box: TextBox | undefined;
  focused: boolean;
}

/** Lays the wizard out: fixed lines above and below a body that scrolls. */
export interface Screen {
  render(scene: Scene, width: number, rows: number): string[];
  scroll(scene: Scene, by: number, unit: "line" | "page"): void;
  /** Whether the last body was taller than its room. */
  scrolls(): boolean;
  /** What a click on this cell of the last frame does. */
  actionAt(x: number, y: number): Action | undefined;
  pan(by: 1 | -1): void;
  /** Whether there is more to read before the options, so that ↓ must read on and not choose. */
  hidesOptions(scene: Scene): boolean;
  invalidate(): void;
}

const NARROW_COLUMNS = 60;
/** A text box's caption and first line. */
const BOX_ROWS = 2;
const BOX_LABELS = { text: "Other", note: "Note", filter: "Filter" } as const;

/** The hints name the new-line key too, but a narrow terminal has no room for it there. */
function answerCaption(steps: Steps): string | undefined {
  if (isTextSelected(steps))
    return `Typing replaces this.${isMasked(steps) ? "" : ` ${keyInProse("right")} keeps it.`}`;
  const newLine = isMasked(steps) ? undefined : `${keyInProse("newline")} starts a new line.`;
  return (!current(steps).draft.text && current(steps).question.placeholder) || newLine;
}

export interface ScreenOptions {
  /** The step that the ask opened at, where the agent's reply belongs. */
  firstStep: number;
  /** The context, if it is short enough to stand above a question. */
  context: string;
  /** There is something that only the reader shows. */
  hasLong: boolean;
}

export function createScreen(ask: Ask, plain: TextLayout, { firstStep, context, hasLong }: ScreenOptions): Screen {
  const { theme } = plain;
  const scroller = createScroller(theme);
  let size = { width: 80, rows: 24 };
  /** How far drawings are moved sideways, and how far they can be. */
  let offset = 0;
  let widest = 0;
  let lastBody: Body | undefined;
  let bodyTop = 0;

  const layout: TextLayout = {
    ...plain,
    markdown(text, width, muted) {
      const lines = plain.markdown(text, width, muted, offset);
      widest = Math.max(widest, plain.maxOffset(text, width));
      return lines;
    },
  };

  /** The agent's answer to Reply instead, and its replies that no long document shows, on the screen that the ask opened at. */
  function replyOf({ steps, help, unsent }: Scene, width: number): string[] {
    const isFirst = !help && !unsent && !steps.prompt && screenAt(steps).first === screenAt(steps, firstStep).first;
    if (!isFirst) return [];
    const loose = hasLong ? [] : (ask.questionnaire.looseReplies ?? []);
    const replies = loose.flatMap((reply) => [...looseReplyLines(reply, width, layout), ""]);
    if (!ask.afterReply || !ask.agentMessage) return replies;
    return [theme.fg("accent", "The agent replied:"), ...layout.markdown(ask.agentMessage, width), "", ...replies];
  }

  function bodyOf({ steps, help, reader, unsent }: Scene, reply: string[], frame: Frame, room: number): Body {
    const { width, height } = frame;
    if (help) return helpBody(width, layout, reader?.isOpen === true, ask.link?.forward);
    if (unsent) return unsent.body(width, layout);
    if (steps.prompt) return promptBody(steps, width, layout);
    if (onRecap(steps)) return recapBody(steps, reviewsOf(ask.questionnaire), width, layout);
    const isFirst = screenAt(steps).first === screenAt(steps, firstStep).first;
    const reading = reader?.summary(isFirst, hasLong).flatMap((line) => wrap(line, width)) ?? [];
    const body = questionBody(
      steps,
      { context, isFirst: isFirst || screenAt(steps).first === 0, reading },
      { width, height, room: room - reply.length, canGrow: frame.fit === "roomy" },
      layout,
    );
    if (reply.length === 0) return body;
    const replied = below(reply, body);
    // Keep the agent's reply in view until the user presses a key, even if a restored choice is highlighted below it.
    const untouched = steps.drafts === steps.earlier && steps.cursor === (current(steps).draft.selected[0] ?? null);
    return untouched ? { ...replied, focus: undefined } : replied;
  }

  function boxOf({ steps, box, focused, help }: Scene, width: number, room: number): string[] {
    if (!box || help) return [];
    const field = steps.prompt ? null : steps.field;
    const label = field && (field === restingField(steps) ? answerCaption(steps) : BOX_LABELS[field]);
    const caption = label && room > 1 ? [theme.fg("muted", label)] : [];
    return [...caption, ...box.render(width, room - caption.length, focused)];
  }

  function frameFor({ steps: own, guard, unsent, isChecking }: Scene, fit: Fit): Frame {
    const steps = isChecking ? { ...own, hint: "Checking the repository…" } : own;
    return frameOf(ask, { steps: unsent ? { ...steps, unsent: {}, restored: "" } : steps, guard }, size, fit, theme);
  }

  function renderReader(scene: Scene, reader: Reader): string[] {
    const { width, room, around } = frameFor(scene, "reader");
    const question = scene.steps.questions[scene.steps.step];
    const title = clip(layout.title(excerpt(question ? titleOf(question) : "Send these answers?", 300)), width);
    const lines = reader.render(width, room - 1, scene.focused);
    const own = scene.box?.isCompleting() ? completionHints() : reader.hints();
    // In a comment, a search or a pick, Esc has a use of its own.
    const usesEscape = scene.box !== undefined || own.some(([key]) => key === keyLabel("escape"));
    const hints = ask.wentOn && !usesEscape ? withLeavingHints(own) : own;
    return around([title, ...lines], fitHints(hints, !scene.box, width, theme));
  }

  function layOut(scene: Scene, fit: Fit): { frame: Frame; pinned: string[]; body: Body } {
    const frame = frameFor(scene, fit);
    // A short reply stays above a list while that scrolls to its row. A longer one scrolls with the body.
    const reply = replyOf(scene, frame.width);
    const pinned = listAt(scene.steps) && reply.length <= frame.room / 2 ? reply : [];
    const room = frame.room - pinned.length - frame.spilled.length - (scene.box ? BOX_ROWS : 0);
    const body = bodyOf(scene, pinned === reply ? [] : reply, frame, room);
    if (body.crowded) return layOut(scene, "crowded");
    return { frame, pinned, body: below(frame.spilled, body) };
  }

  function render(scene: Scene, fullWidth: number, rows: number): string[] {
    if (fullWidth !== size.width) layout.forget();
    size = { width: fullWidth, rows };
    if (scene.reader?.isOpen && !scene.help && !scene.unsent) return renderReader(scene, scene.reader);
    const { steps } = scene;
    widest = 0;
    const { frame, pinned, body } = layOut(scene, "roomy");
    const { width, room } = frame;
    if (widest === 0) offset = 0;
    lastBody = body;
    bodyTop = frame.top + pinned.length;
    const box = boxOf(
      scene,
      width,
      Math.max(1, Math.floor((room - pinned.length) / 2), room - pinned.length - body.lines.length),
    );
    const completing = scene.box?.isCompleting() && completionHints();
    const bodyHeight = Math.max(1, room - pinned.length - box.length);
    const own = hintsFor(steps, body.lines.length > bodyHeight, widest > 0, hasLong);
    const folds = ask.wentOn !== undefined && !steps.prompt && !steps.filter;
    const hints = completing || scene.unsent?.hints() || (folds ? withLeavingHints(own) : own);
    // In a narrow window that cuts a drawing, the keys that move it matter more than the way to the other keys.
    const offersKeyList = !steps.prompt && !scene.unsent && !(widest > 0 && width < NARROW_COLUMNS);
    const keys = scene.help
      ? fitHints(
          [
            [pairLabel("pageUp", "pageDown"), "scroll"],
            [keyLabel("escape"), "close"],
          ],
          false,
          width,
          theme,
        )
      : fitHints(hints, offersKeyList, width, theme);
    const place = JSON.stringify([
      steps.step,
      steps.cursor,
      steps.prompt,
      steps.filter,
      scene.help,
      scene.unsent?.position(),
    ]);
    return frame.around([...pinned, ...scroller.render(body, place, width, bodyHeight), ...box], keys);
  }

  /** Keys can come faster than frames are drawn. Each key must act on the layout that the key before it led to. */
  const catchUp = (scene: Scene): unknown => render(scene, size.width, size.rows);

  return {
    render,
    scroll(scene, by, unit) {
      catchUp(scene);
      scroller.scroll(by, unit);
    },
    scrolls: () => scroller.shown.end - scroller.shown.top < scroller.shown.total,
    actionAt(x, y) {
      // The body's columns start after one column of margin.
      const line = scroller.lineAt(y - bodyTop) ?? -1;
      const column = Math.max(0, x - 1);
      return lastBody?.targets?.find(
        ({ start, end, columns: [from, to] = [0, size.width - 2] }) =>
          start <= line && line < end && from <= column && column < to,
      )?.action;
    },
    pan(by) {
      offset = Math.max(0, Math.min(offset + by * PAN_COLUMNS, widest));
    },
    hidesOptions(scene) {
      catchUp(scene);
      return !lastBody?.focus && (lastBody?.options ?? -1) >= scroller.shown.end && !scene.steps.field;
    },
    invalidate: layout.forget,
  };
}
