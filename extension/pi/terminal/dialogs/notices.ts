import { TERMINAL } from "../../../../shared/ask/ask.ts";
import { formatCountdown } from "../../../../shared/text/text.ts";
import { quietly } from "../../../core/quietly.ts";
import { isTui } from "../../lines.ts";
import { watchForEditor } from "../input-area.ts";
import { keyInProse } from "../kit/bindings.ts";
import { clip, linkLines, wrap } from "../kit/text-layout.ts";
import type { Showing } from "../showing.ts";
import { waitingNotice, wentOnLines } from "../wizard/notices.ts";
import type { DialogGuard } from "./guard.ts";

const WIDGET = "pi-ask-web";

/** A dialog's title cannot change and reaches Herdr, so the link and the countdown go above it. */
function showWidget({ ask, ctx, closed }: Showing, guard: DialogGuard, reopen: () => void): void {
  let redraw = (): void => {};
  const clock = setInterval(() => ask.remaining() !== null && redraw(), 1000);
  const unsubscribe = ask.subscribe(() => redraw());
  closed.addEventListener("abort", () => {
    clearInterval(clock);
    unsubscribe();
    quietly(() => ctx.ui.setWidget(WIDGET, undefined));
  });
  ctx.ui.setWidget(WIDGET, (tui, theme) => {
    redraw = () => tui.requestRender();
    guard.attach(tui);
    return {
      render(width: number): string[] {
        const { link } = ask;
        const remaining = ask.remaining();
        const inner = Math.max(12, width - 2);
        guard.drawn();
        const notes = [
          // Stock dialogs have no key to ask for it with.
          link && `Over SSH: ${link.forward}`,
          remaining !== null && `${formatCountdown(remaining)} left`,
          ask.wentOn && `${keyInProse("escape")} folds this ask, and ${keyInProse("interrupt")} dismisses it.`,
        ];
        const lines = [
          ...wentOnLines(ask, inner, 3, theme),
          ...(link ? linkLines(link.url, inner, theme) : []),
          ...notes.flatMap((note) => (note ? wrap(theme.fg("muted", note), inner) : [])),
          ...(guard.isWaiting ? wrap(theme.fg("warning", waitingNotice()), inner) : []),
        ];
        return lines.map((line) => clip(` ${line}`, width));
      },
      invalidate(): void {},
      // Only a widget is handed the screen for as long as stock dialogs come and go.
      dispose: watchForEditor(ctx, tui, reopen),
    };
  });
}

/** What stock dialogs cannot show: the link, the countdown, and why a dialog closed by itself. */
export function showNotices(showing: Showing, guard: DialogGuard, reopen: () => void): void {
  const { ask, ctx, closed } = showing;
  const tui = isTui(ctx);
  let hadCall = ask.hasCall;
  function notifyLink(): void {
    if (!ask.link || tui) return;
    const { url, forward } = ask.link;
    ctx.ui.notify(`Answer here or on the page:\n${url}\nOver SSH, first run: ${forward}`, "info");
  }
  if (tui) showWidget(showing, guard, reopen);
  notifyLink();
  const unsubscribe = ask.subscribe((event) => {
    if (event.type === "link") notifyLink();
    if (event.type === "call") {
      const hasTimedOut = hadCall && ask.wentOn?.why === "timed_out";
      if (hasTimedOut && !tui) ctx.ui.notify("The question timed out. You can still answer it.", "warning");
      hadCall = ask.hasCall;
    }
    if (event.type !== "ended" || event.author === TERMINAL) return;
    const { status, message } = event.outcome;
    const done = status === "answered" ? "Answered" : message ? "Replied" : "Cancelled";
    if (event.author) ctx.ui.notify(`${done} on the page.`, "info");
    else if (status === "timed_out") ctx.ui.notify("The question timed out.", "warning");
  });
  // An ending closes the showing just before it is announced.
  closed.addEventListener("abort", () => queueMicrotask(unsubscribe));
}
