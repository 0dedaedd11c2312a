// The lines around the wizard's body, and how much room they leave it.
import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../../shared/ask/ask.ts";
import type { Guard } from "../../../../shared/steps/guard.ts";
import type { Steps } from "../../../../shared/steps/state.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel } from "../kit/bindings.ts";
import { clip, linkLines, wrap } from "../kit/text-layout.ts";
import { widthOf } from "../kit/wrap.ts";
import { headerLine, placeAndClock, stepsLine } from "./chrome.ts";
import { noticeLines, wentOnLines } from "./notices.ts";

/**
 * How much room the body gets. With `crowded` it also gets the frame's blank lines, and with `reader` all that a short
 * terminal can spare.
 */
export type Fit = "roomy" | "crowded" | "reader";

export interface Frame {
  fit: Fit;
  /** The body's width, less a column of margin and one for the scrollbar. */
  width: number;
  /** The whole wizard's height. */
  height: number;
  /** The body's height, and the row that it starts at. */
  room: number;
  top: number;
  /** Lines that did not fit in the frame. They are shown at the start of the body. */
  spilled: string[];
  around(body: string[], keys: string): string[];
}

/** The rows that stay Pi's: its footer and spacing, and at least a line of the conversation. */
const PI_ROWS = 5;
const ROOMY = 14;
/** A terminal of at least this height gets a line that lists the steps. */
const TALL = 20;
/** In a shorter terminal, the reader's header is one line, and it takes the conversation's line too. */
const TALL_READER_ROWS = 32;

function linkOf({ link }: Ask, width: number, theme: Theme): string[] {
  if (!link) return [];
  const chord =
    width >= link.url.length + 18 ? `  ${theme.fg("muted", keyLabel("open"))} ${theme.fg("dim", "open page")}` : "";
  return linkLines(link.url, width, theme).map((line) => line + chord);
}

/** A rule of this width. If other agents wait and there is room, it says so, which takes no line from the question. */
function ruleOf({ link }: Ask, width: number, theme: Theme): string {
  const others = link?.othersWaiting() ?? 0;
  const notices = others > 0 ? [` ${count(others, "other agent")} waiting `, ` +${others} waiting `] : [];
  const notice = notices.find(({ length }) => length + 2 <= width);
  if (!notice) return theme.fg("border", "─".repeat(width));
  return (
    theme.fg("border", "─".repeat(width - notice.length - 1)) + theme.fg("warning", notice) + theme.fg("border", "─")
  );
}

/** The top rule with the header and the link in it. Nothing if they do not fit. */
function ruleWithHeader(ask: Ask, steps: Steps, width: number, theme: Theme): string | undefined {
  const start = `${theme.fg("border", "──")} ${placeAndClock(steps, ask.remaining(), theme)} `;
  const room = width - widthOf(start);
  const link = linkOf(ask, Math.max(1, room - 3), theme);
  if (link.length > 1 || room < 0) return undefined;
  const end = link[0] ? ` ${link[0]} ` : "";
  return start + ruleOf(ask, Math.max(0, room - widthOf(end)), theme) + end;
}

export function frameOf(
  ask: Ask,
  { steps, guard }: { steps: Steps; guard: Guard["state"] },
  { width: fullWidth, rows }: { width: number; rows: number },
  fit: Fit,
  theme: Theme,
): Frame {
  const width = Math.max(12, fullWidth - 2);
  const isShortReader = fit === "reader" && rows < TALL_READER_ROWS;
  const oneLine = isShortReader ? ruleWithHeader(ask, steps, fullWidth, theme) : undefined;
  const most = rows - PI_ROWS + Number(oneLine !== undefined);
  const height = Math.max(5, fit === "reader" ? most : Math.min(most, Math.max(19, Math.floor(rows * 0.72))));
  const roomy = height >= ROOMY;
  const gap = roomy && fit !== "crowded" && !isShortReader ? [""] : [];

  const forward = ask.link?.overSsh ? wrap(theme.fg("dim", ask.link.forward), width) : [];
  const warning = noticeLines(steps, guard === "waiting", width, Math.max(3, height - 14), theme);
  // In a short terminal, a warning borrows the lines of the link and the key hint.
  const cramped = !roomy && warning.length > 0;
  const wentOn = wentOnLines(ask, width, roomy && fit === "roomy" ? 2 : 1, theme);
  const head = oneLine
    ? wentOn
    : [
        headerLine(steps, ask.remaining(), width + 1, theme),
        ...wentOn,
        ...(cramped ? [] : linkOf(ask, width, theme)),
        ...(roomy ? forward : []),
        ...(height >= TALL && fit !== "reader" ? stepsLine(steps, width, theme) : []),
        ...gap,
      ];
  const rule = oneLine ? [clip(oneLine, fullWidth)] : roomy ? [ruleOf(ask, fullWidth, theme)] : [];
  const top = rule.length + head.length;
  return {
    fit,
    width,
    height,
    top,
    room: height - top - gap.length - warning.length - (cramped ? 0 : 1),
    spilled: roomy ? [] : forward,
    around(body, keys) {
      const foot = [...gap, ...warning, ...(cramped ? [] : [guard === "open" ? keys : ""])];
      return [...rule, ...[...head, ...body, ...foot].map((line) => clip(` ${line}`, fullWidth))];
    },
  };
}
