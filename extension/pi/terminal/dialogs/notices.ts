import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type Ask, TERMINAL } from "../../../../shared/ask/ask.ts";
import { formatCountdown } from "../../../../shared/text/text.ts";
import { isTui } from "../../lines.ts";
import { watchForEditor } from "../input-area.ts";
import { clip, linkLines, wrap } from "../kit/text-layout.ts";
import { waitingNotice } from "../wizard/notices.ts";
import type { DialogGuard } from "./guard.ts";

const WIDGET = "pi-ask-web";

/** A dialog's title cannot change and reaches Herdr, so the link and the countdown go above it. */
function showWidget(
  ask: Ask,
  ctx: ExtensionContext,
  guard: DialogGuard,
  reopen: () => void,
  closed: AbortSignal,
): void {
  let redraw = (): void => {};
  const clock = ask.remaining() === null ? undefined : setInterval(() => redraw(), 1000);
  ask.subscribe(() => redraw());
  closed.addEventListener("abort", () => {
    clearInterval(clock);
    ctx.ui.setWidget(WIDGET, undefined);
  });
  ctx.ui.setWidget(WIDGET, (tui, theme) => {
    redraw = () => tui.requestRender();
    guard.attach(tui);
    return {
      render(width: number): string[] {
        const [{ link }, remaining, inner] = [ask, ask.remaining(), Math.max(12, width - 2)];
        guard.drawn();
        // Stock dialogs have no key to ask for it with.
        const notes = [link && `Over SSH: ${link.forward}`, remaining !== null && `${formatCountdown(remaining)} left`];
        const lines = [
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
export function showNotices(
  ask: Ask,
  ctx: ExtensionContext,
  guard: DialogGuard,
  reopen: () => void,
  closed: AbortSignal,
): void {
  const tui = isTui(ctx);
  function notifyLink(): void {
    if (!ask.link || tui) return;
    const { url, forward } = ask.link;
    ctx.ui.notify(`Answer here or on the page:\n${url}\nOver SSH, first run: ${forward}`, "info");
  }
  if (tui) showWidget(ask, ctx, guard, reopen, closed);
  notifyLink();
  ask.subscribe((event) => {
    if (event.type === "link") notifyLink();
    if (event.type !== "ended" || event.author === TERMINAL) return;
    const { status, message } = event.outcome;
    const done = status === "answered" ? "Answered" : message ? "Replied" : "Cancelled";
    if (event.author) ctx.ui.notify(`${done} on the page.`, "info");
    else if (status === "timed_out") ctx.ui.notify("The question timed out.", "warning");
  });
}
