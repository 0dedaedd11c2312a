import type { Theme } from "@mariozechner/pi-coding-agent";
import { visibleWidth } from "@mariozechner/pi-tui";
import type { Ask } from "../../../shared/ask.ts";
import type { Guard } from "../../../shared/steps/guard.ts";
import { current, onReview, restingField, type Steps } from "../../../shared/steps/state.ts";
import type { TextBox } from "../kit/text-box.ts";
import { clip, createTextLayout, linkLines, wrap } from "../kit/text-layout.ts";
import { headerLine, hintLine, stepsLine } from "./chrome.ts";
import { noticeLines } from "./notices.ts";
import { helpBody, promptBody, reviewBody } from "./other-views.ts";
import { type Body, questionBody } from "./question-view.ts";

export interface Scene {
  steps: Steps;
  help: boolean;
  /** The hint of the keys is held back for as long as they are. */
  guard: Guard["state"];
  box: TextBox | undefined;
  focused: boolean;
}

/** Lays the wizard out: fixed lines above and below a body that scrolls. */
export interface Screen {
  render(scene: Scene, width: number, rows: number): string[];
  scroll(scene: Scene, by: 1 | -1, unit: "line" | "page"): void;
  invalidate(): void;
}

/** Pi's footer and spacing, and at least a line of the conversation. */
const PI_ROWS = 5;
const ROOMY = 14;
/** From this height, a line goes to the list of steps. */
const TALL = 20;
const BOX_LABELS = { text: "Other", note: "Note", filter: "Filter" } as const;

function wizardHeight(rows: number): number {
  return Math.max(5, Math.min(rows - PI_ROWS, Math.max(18, Math.floor(rows * 0.72))));
}

/** Starts at the question, and moves down only as far as the highlighted row needs. */
function restingTop({ anchor, focus }: Body, height: number): number {
  return focus ? Math.max(anchor, Math.min(focus.end - height, focus.start)) : anchor;
}

export function createScreen(ask: Ask, firstStep: number, theme: Theme): Screen {
  const layout = createTextLayout(theme);
  let view = { width: 80, rows: 24, place: "", top: 0, height: 1, scrolled: false };

  function bodyOf({ steps, help }: Scene, width: number, height: number): Body {
    if (help) return helpBody(width, layout);
    if (steps.prompt) return promptBody(steps, width, layout);
    if (onReview(steps)) return reviewBody(steps, width, layout);
    const body = questionBody(steps, ask.questionnaire.context ?? "", width, height, layout);
    if (steps.step !== firstStep || !ask.afterReply || !ask.agentMessage) return body;
    const reply = [theme.fg("accent", "The agent replied:"), ...layout.markdown(ask.agentMessage, width), ""];
    // Straight above the question, and in view until a key moves on.
    const lines = body.lines.toSpliced(body.anchor, 0, ...reply);
    const focus = body.focus && { start: body.focus.start + reply.length, end: body.focus.end + reply.length };
    const untouched = steps.drafts === steps.earlier;
    return { lines, anchor: body.anchor, focus: untouched ? undefined : focus };
  }

  function linkOf(width: number): string[] {
    if (!ask.link) return [];
    const chord =
      width >= ask.link.url.length + 18 ? `  ${theme.fg("muted", "alt+o")} ${theme.fg("dim", "open page")}` : "";
    return linkLines(ask.link.url, width, theme).map((line) => line + chord);
  }

  function boxOf({ steps, box, focused, help }: Scene, width: number, room: number): string[] {
    if (!box || help) return [];
    const field = steps.prompt ? null : steps.field;
    const label = field && (field === restingField(steps) ? current(steps).question.placeholder : BOX_LABELS[field]);
    const caption = label && room > 1 ? [theme.fg("muted", label)] : [];
    return [...caption, ...box.render(width, room - caption.length, focused)];
  }

  /** The visible part of the body, with a scrollbar in the last column if there is more. */
  function windowOf(body: Body, scene: Scene, width: number, height: number): string[] {
    const { step, cursor, prompt, filter } = scene.steps;
    const place = JSON.stringify([step, cursor, prompt, filter, scene.help]);
    const scrolled = view.scrolled && view.place === place;
    const total = body.lines.length;
    const top = Math.max(0, Math.min(scrolled ? view.top : restingTop(body, height), total - height));
    view = { ...view, place, top, height, scrolled };
    if (total <= height) return body.lines;
    const thumb = Math.max(1, Math.floor((height * height) / total));
    const start = Math.round((top / (total - height)) * (height - thumb));
    return body.lines.slice(top, top + height).map((text, at) => {
      const line = clip(text, width);
      const bar = at >= start && at < start + thumb ? theme.fg("muted", "┃") : theme.fg("borderMuted", "│");
      return line + " ".repeat(Math.max(0, width - visibleWidth(line))) + bar;
    });
  }

  function render(scene: Scene, fullWidth: number, rows: number): string[] {
    if (fullWidth !== view.width) layout.forget();
    view = { ...view, width: fullWidth, rows };
    const { steps } = scene;
    // A column of margin, and one for the scrollbar.
    const width = Math.max(12, fullWidth - 2);
    const height = wizardHeight(rows);
    const roomy = height >= ROOMY;
    const gap = roomy ? [""] : [];

    const forward = ask.link?.forward ? wrap(theme.fg("dim", ask.link.forward), width) : [];
    const warning = noticeLines(steps, scene.guard === "waiting", width, Math.max(3, height - 13), theme);
    // In a short terminal, a warning borrows the lines of the link and the key hint.
    const cramped = !roomy && warning.length > 0;
    const header = headerLine(steps, ask.remaining(), width + 1, theme);
    const stepList = height >= TALL ? stepsLine(steps, width, theme) : [];
    const head = [header, ...(cramped ? [] : linkOf(width)), ...(roomy ? forward : []), ...stepList, ...gap];
    const rule = roomy ? [theme.fg("border", "─".repeat(fullWidth))] : [];
    const room = height - head.length - gap.length - warning.length - rule.length - (cramped ? 0 : 1);

    let body = bodyOf(scene, width, height);
    if (!roomy && forward.length > 0) {
      const focus = body.focus && { start: body.focus.start + forward.length, end: body.focus.end + forward.length };
      body = { lines: [...forward, ...body.lines], anchor: body.anchor + forward.length, focus };
    }
    const box = boxOf(scene, width, Math.max(1, Math.floor(room / 2), room - body.lines.length));
    const bodyHeight = Math.max(1, room - box.length);
    const scrolls = body.lines.length > bodyHeight;
    const keys = scene.help ? theme.fg("dim", "pgup/dn scroll  esc close") : hintLine(steps, scrolls, width, theme);
    const foot = [...gap, ...warning, ...(cramped ? [] : [scene.guard === "open" ? keys : ""])];
    const lines = [...head, ...windowOf(body, scene, width, bodyHeight), ...box, ...foot];
    return [...rule, ...lines.map((line) => clip(` ${line}`, fullWidth))];
  }

  return {
    render,
    scroll(scene, by, unit) {
      // Keys can come faster than frames, and this one scrolls from where the last one led.
      render(scene, view.width, view.rows);
      view = { ...view, top: view.top + by * (unit === "page" ? Math.max(1, view.height - 1) : 1), scrolled: true };
    },
    invalidate: layout.forget,
  };
}
