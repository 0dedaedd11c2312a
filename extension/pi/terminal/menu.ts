// What Alt+R offers at Pi's prompt.
import { copyToClipboard, type ExtensionContext, getSelectListTheme } from "@mariozechner/pi-coding-agent";
import { SelectList } from "@mariozechner/pi-tui";
import type { AskLife } from "../../../server/store/life.ts";
import type { ReviewSubject } from "../../../shared/ask/started.ts";
import { textToCopy } from "../../../shared/result/answer.ts";
import { cleanText, shorten } from "../../../shared/text/text.ts";
import { showDialog } from "./input-area.ts";
import { keyLabel, pairLabel } from "./kit/bindings.ts";
import { clip, wrap } from "./kit/wrap.ts";
import { canTakeBack, isOnItsWay, isOpen, progressOf, subjectOf } from "./open-asks.ts";

const VISIBLE_ROWS = 8;

interface Entry {
  label: string;
  run(): void | Promise<void>;
}

export interface Menu {
  ctx: ExtensionContext;
  /** Closes the menu, because a call needs the terminal. */
  closed: AbortSignal;
  held(): AskLife[];
  /**
   * Shows an open ask once the menu has closed. It ignores keys for a moment, so that a second Enter in the menu sends
   * nothing.
   */
  open(id: string): void;
  /** Empty if the agent has said nothing yet. */
  lastMessage: string;
  /** Starts a review, and shows it once it is ready. */
  review(subject: ReviewSubject): void;
}

/** Runs the entry that the user picks, if they pick one. */
async function choose({ ctx, closed }: Menu, title: string, entries: Entry[]): Promise<void> {
  const done = new AbortController();
  let picked: Entry | undefined;
  await showDialog(ctx, { closed: AbortSignal.any([closed, done.signal]) }, (tui, theme) => {
    const items = entries.map(({ label }, index) => ({ label, value: String(index) }));
    const layout = {
      truncatePrimary: ({ text, maxWidth }: { text: string; maxWidth: number }) => clip(text, maxWidth),
    };
    const list = new SelectList(items, VISIBLE_ROWS, getSelectListTheme(), layout);
    list.onCancel = () => done.abort();
    list.onSelect = ({ value }) => {
      picked = entries[Number(value)];
      done.abort();
    };
    const hints = `${pairLabel("up", "down")} choose  ${keyLabel("enter")} select  ${keyLabel("escape")} close`;
    return {
      render(width) {
        const inner = Math.max(12, width - 1);
        const heading = wrap(theme.bold(title), inner);
        const lines = [...heading, ...list.render(inner), theme.fg("dim", hints)];
        return [theme.fg("border", "─".repeat(width)), ...lines.map((line) => clip(` ${line}`, width))];
      },
      handleInput(data) {
        list.handleInput(data);
        tui.requestRender();
      },
      invalidate: () => list.invalidate(),
    };
  });
  await picked?.run();
}

async function copy({ ctx }: Menu, { stored }: AskLife): Promise<void> {
  const text = cleanText(textToCopy(stored.state.ended?.got ?? []));
  // Without a clipboard, the user can still select the text in the notice.
  const notice = await copyToClipboard(text).then(
    () => "Copied.",
    () => text,
  );
  ctx.ui.notify(notice, "info");
}

function takeBack(menu: Menu, ask: AskLife): void {
  if (!menu.held().includes(ask) || !canTakeBack(ask)) {
    menu.ctx.ui.notify("Too late to take it back: Pi has your answer.", "warning");
    return;
  }
  ask.takeBack();
  menu.open(ask.id);
}

function offerSent(menu: Menu, ask: AskLife): Promise<void> {
  const copying = { label: "Copy", run: () => copy(menu, ask) };
  const takingBack = { label: "Take back", run: () => takeBack(menu, ask) };
  const entries = canTakeBack(ask) ? [takingBack, copying] : [copying];
  return choose(menu, `${progressOf(ask)}\n${shorten(subjectOf(ask), 100)}`, entries);
}

/** Newest first, as the line above the prompt names the newest. */
function askEntries(menu: Menu): Entry[] {
  const asks = menu.held().reverse();
  const open = asks.filter(isOpen);
  const sent = asks.filter(isOnItsWay);
  return [
    ...open.map((ask) => ({ label: subjectOf(ask), run: () => menu.open(ask.id) })),
    ...sent.map((ask) => ({ label: `Sent: ${subjectOf(ask)}`, run: () => offerSent(menu, ask) })),
  ];
}

function reviewEntries({ lastMessage, review }: Menu): Entry[] {
  const changes = [
    { label: "Review the uncommitted changes", run: () => review({ changes: "uncommitted" }) },
    { label: "Review the changes on this branch", run: () => review({ changes: "branch" }) },
  ];
  const message = { label: "Review Pi's last message", run: () => review({ message: lastMessage }) };
  return lastMessage ? [...changes, message] : changes;
}

export function runMenu(menu: Menu): Promise<void> {
  const asks = askEntries(menu);
  const title = asks.length > 0 ? "Open an ask, or start a review" : "Start a review";
  return choose(menu, title, [...asks, ...reviewEntries(menu)]);
}
