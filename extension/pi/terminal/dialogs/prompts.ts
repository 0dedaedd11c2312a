import { copyToClipboard } from "@mariozechner/pi-coding-agent";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { cleanText, formatCountdown } from "../../../../shared/text/text.ts";
import { isOldPi, isTui } from "../../lines.ts";
import type { Showing } from "../showing.ts";

import type { DialogGuard } from "./guard.ts";
import type { Row } from "./kinds/view.ts";
import { type Look, markAsOwn, select, writeInTui } from "./own-dialogs.ts";

/** The two dialogs that the questions need. Both give `undefined` when dismissed, or when the ask ends or folds. */
export interface Prompts {
  /** Gives `idle` for the row that the cursor starts on, and for a reply that names no row. */
  choose<T>(title: string, rows: Row<T>[]): Promise<T | "idle" | undefined>;
  /** In the TUI, `typed` is called at every change, so that Esc loses no text. */
  write(title: string, text: string, typed: (text: string) => void, look?: Look): Promise<string | undefined>;
  /** Whether `write` can hide a secret. */
  readonly masks: boolean;
  /** Gives the text to the user, on the clipboard or else in a notice. */
  copy(text: string): Promise<void>;
  /** How many options fit in one dialog. */
  pageSize(): number;
  /** Shows the open dialog again, after Pi has dropped it. */
  reopen(): void;
}

/** Pi's cursor starts on the first row, and a stray Enter picks it. */
const IDLE_ROW = "(choose below)";
/** An RPC client that only ever picks the first row would otherwise be asked for ever. */
const MAX_IDLE_REPLIES = 20;
const UNMASKED = "This dialog cannot hide what you type, and the app that shows it may keep it.";

export function createPrompts(showing: Showing, guard: DialogGuard): Prompts {
  const { ask, ctx, closed } = showing;
  const tui = isTui(ctx);
  let dialog = new AbortController();
  let idleReplies = 0;
  let sendAgain = (): void => {};
  let hadCall = ask.hasCall;
  // An RPC client may have closed its dialog when the last call ended, or may still show it. A reply to either counts.
  const unsubscribe = ask.subscribe(() => {
    if (!tui && ask.hasCall && !hadCall) sendAgain();
    hadCall = ask.hasCall;
  });
  closed.addEventListener("abort", () => {
    unsubscribe();
    dialog.abort();
  });

  /** Opens a dialog, and opens it again each time that `reopen` closes it. */
  async function show<T>(kind: "rows" | "text", open: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    while (!closed.aborted) {
      dialog = new AbortController();
      const { signal } = dialog;
      const opened = new Promise<T>((resolve, reject) => {
        sendAgain = () => void open(signal).then(resolve, reject);
        sendAgain();
      });
      guard.opened(kind);
      const reply = await opened;
      if (!dialog.signal.aborted) return reply;
    }
    return undefined;
  }

  /** Adds the remaining time to a title, except in the TUI, whose widget has a live countdown. */
  function timed(title: string): string {
    const remaining = ask.remaining();
    return tui || remaining === null ? title : `${title}\n(${formatCountdown(remaining)} left)`;
  }

  function heard(real: boolean): void {
    if (real) ask.touch();
    idleReplies = real || tui ? 0 : idleReplies + 1;
    if (idleReplies > MAX_IDLE_REPLIES) throw new Error("the client's replies name no option");
  }

  const write: Prompts["write"] = async (title, text, typed, look = {}) => {
    const { secret } = look;
    if (tui) {
      let latest = text;
      const keep = (changed: string): void => {
        latest = changed;
        typed(changed);
      };
      return show("text", (signal) =>
        writeInTui(showing, signal, title, latest, keep, latest === text ? look : { secret }),
      );
    }
    const kept = text
      ? `\nNow: ${secret ? "what you typed before" : excerpt(text, 500)}\n(an empty reply keeps it)`
      : "";
    const whole = title + (secret ? `\n\n${UNMASKED}` : "") + kept;
    const reply: unknown = await show("text", (signal) => ctx.ui.input(markAsOwn(timed(whole)), undefined, { signal }));
    if (reply === undefined) return undefined;
    heard(typeof reply === "string" && (reply !== "" || text !== ""));
    return typeof reply === "string" ? cleanText(reply) || text : write(title, text, typed, look);
  };

  return {
    async choose(title, rows) {
      // A reply names its row by its text, so the texts must differ. The action rows at the end keep their texts
      // unchanged.
      const labels = [IDLE_ROW, ...rows.map(([label]) => label)];
      const taken = new Set([IDLE_ROW]);
      for (let at = rows.length; at > 0; at--) {
        while (taken.has(labels[at] ?? "")) labels[at] += ` (option ${at})`;
        taken.add(labels[at] ?? "");
      }
      const reply = await show("rows", (signal) => select(showing, signal, timed(title), labels));
      if (reply === undefined) return undefined;
      const row = rows[labels.indexOf(reply) - 1];
      heard(row !== undefined);
      return row ? row[1] : "idle";
    },
    write,
    masks: tui,
    async copy(text) {
      // Over RPC the clipboard would be the wrong machine's, and its escape sequence would corrupt the stream.
      const copied =
        tui &&
        (await copyToClipboard(text).then(
          () => true,
          () => false,
        ));
      ctx.ui.notify(copied ? "Copied." : text, "info");
    },
    reopen: () => dialog.abort(),
    // The old Pi draws every row, and pushes the question off the screen.
    pageSize: () => (tui && isOldPi(ctx) ? Math.max(5, process.stdout.rows - 22) : Number.POSITIVE_INFINITY),
  };
}
