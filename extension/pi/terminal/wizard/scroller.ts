import type { Theme } from "@mariozechner/pi-coding-agent";
import { visibleWidth } from "@mariozechner/pi-tui";
import { clip } from "../kit/text-layout.ts";
import type { Body } from "./question-view.ts";

/** The window on a body that is taller than its room. */
export interface Scroller {
  /** The lines that the last frame showed, from `top` up to `end`, out of `total`. */
  readonly shown: { top: number; end: number; total: number };
  /**
   * Returns the visible lines, with a scrollbar in the last column if there are more. A new `place` resets the user's
   * scrolling.
   */
  render(body: Body, place: string, width: number, height: number): string[];
  scroll(by: number, unit: "line" | "page"): void;
  /** The body's line in this row of the last frame. */
  lineAt(row: number): number | undefined;
}

export function createScroller(theme: Theme): Scroller {
  let shown = { top: 0, end: 0, total: 0 };
  let lastPlace = "";
  let wanted: number | undefined;
  let pinned: number | undefined;

  return {
    get shown(): Scroller["shown"] {
      return shown;
    },
    render({ lines, focus, title }, place, width, height) {
      if (place !== lastPlace) wanted = undefined;
      lastPlace = place;
      const total = lines.length;
      const pins = title !== undefined && height > 3;
      // Start at the top, and scroll down only as far as is needed to show the highlighted row.
      const resting = focus ? Math.min(focus.end - height, focus.start - Number(pins)) : 0;
      const top = Math.max(0, Math.min(wanted ?? resting, total - height));
      shown = { top, end: Math.min(total, top + height), total };
      pinned = pins && top > title ? title : undefined;
      if (total <= height) return lines;
      const thumb = Math.max(1, Math.floor((height * height) / total));
      const start = Math.round((top / (total - height)) * (height - thumb));
      return lines.slice(top, top + height).map((text, at) => {
        const line = clip((at === 0 && pinned !== undefined && lines[pinned]) || text, width);
        const bar = at >= start && at < start + thumb ? theme.fg("muted", "┃") : theme.fg("borderMuted", "│");
        return line + " ".repeat(Math.max(0, width - visibleWidth(line))) + bar;
      });
    },
    lineAt(row) {
      if (row < 0 || shown.top + row >= shown.end) return undefined;
      return row === 0 ? (pinned ?? shown.top) : shown.top + row;
    },
    scroll(by, unit) {
      wanted = shown.top + by * (unit === "page" ? Math.max(1, shown.end - shown.top - 2) : 1);
    },
  };
}
