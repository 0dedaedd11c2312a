// Takes the rest of the user's sentence when an ask ends under their fingers. It is a widget that reads keys, and not a
// dialog, so it cannot collide with a dialog that opens next.
import { randomUUID } from "node:crypto";
import { isKeyRelease, parseKey } from "@mariozechner/pi-tui";
import type { AskLife } from "../../../server/store/life.ts";
import { keyOf } from "../../../shared/ask/edits.ts";
import { textOf, withText } from "../../../shared/steps/written.ts";
import { quietly } from "../../core/quietly.ts";
import type { Typing } from "./controller.ts";
import { keyLabel } from "./kit/bindings.ts";
import { readInput } from "./kit/keys.ts";
import { createSecretBox } from "./kit/secret-box.ts";
import { createTextBox, type TextBox } from "./kit/text-box.ts";
import { clip, wrap } from "./kit/wrap.ts";
import { subjectOf } from "./open-asks.ts";
import { type Showing, TYPING_PAUSE_MS } from "./showing.ts";

const WIDGET = "pi-ask-web-ended";
const BOX_ROWS = 5;
/** After such a pause further keys go to the prompt, where they join the box's text. A secret gets a longer pause. */
const PAUSE_MS = 2000;

export interface EndedBox {
  readonly closed: Promise<void>;
  isOpen(): boolean;
  text(): string;
  /** Closes the box, and keeps what the user has added. */
  close(): void;
  /** Closes the box, whose text has found a place in another ask. */
  handOver(): void;
}

function headingOf({ stored }: AskLife): string {
  const { status, replied, continued, held } = stored.state.ended ?? {};
  if (continued) return "Pi changed its questions";
  if (held) return "The document changed";
  if (status === "timed_out") return "Timed out";
  if (status === "answered") return "Answered on the page";
  if (replied) return "Replied on the page";
  return status === "cancelled" ? "Cancelled on the page" : "The questions ended";
}

/** Undefined if the user has already stopped typing. */
export function openEndedBox({ ask, ctx }: Showing, { at, written }: Typing): EndedBox | undefined {
  const pause = written ? PAUSE_MS : TYPING_PAUSE_MS;
  const left = at + pause - performance.now();
  if (left <= 0) return undefined;
  const before = written ? textOf(written) : "";
  let box: TextBox | undefined;
  let redraw = (): void => {};
  let resolveClosed = (): void => {};
  const closed = new Promise<void>((resolve) => {
    resolveClosed = resolve;
  });
  let isOpen = true;
  const text = (): string => box?.text() ?? before;

  ctx.ui.setWidget(WIDGET, (tui, theme) => {
    const own = written ? createTextBox(tui, theme) : createSecretBox(theme);
    own.setText(before);
    box = own;
    redraw = () => tui.requestRender();
    const fate = written ? "What you type is not sent, and joins your prompt." : "What you type now is discarded.";
    return {
      render(width) {
        const inner = Math.max(12, width - 2);
        const lines = [
          `${theme.fg("warning", `${headingOf(ask)}:`)} ${subjectOf(ask)}`,
          ...own.render(inner, BOX_ROWS, false),
          ...wrap(`${theme.fg("muted", `${fate}  ${keyLabel("escape", true)}`)} ${theme.fg("dim", "close")}`, inner),
        ];
        return lines.map((line) => clip(` ${line}`, width));
      },
      invalidate() {},
    };
  });

  let timer = setTimeout(close, left);
  const stopReading = ctx.ui.onTerminalInput((data) => {
    const input = readInput(data);
    // The terminal's replies to Pi's own queries must get through.
    if (isKeyRelease(data) || (input.name === "other" && !parseKey(data))) return undefined;
    if (input.name === "escape" || input.name === "interrupt") close();
    else {
      // Enter does not close the box, since a second Enter would then send the text to the model as a prompt.
      box?.edit(input.name === "enter" ? { name: "newline" } : input, data);
      clearTimeout(timer);
      timer = setTimeout(close, pause);
      redraw();
    }
    return { consume: true };
  });

  function remove(): void {
    isOpen = false;
    clearTimeout(timer);
    quietly(stopReading);
    quietly(() => ctx.ui.setWidget(WIDGET, undefined));
    resolveClosed();
  }

  function close(): void {
    if (!isOpen) return;
    remove();
    const typed = text().replace(/\n+$/, "");
    if (!written || typed === before) return;
    // An ended ask keeps the text of an edit in Unsent.
    const seen = ask.state.revisions[keyOf(written)] ?? "";
    quietly(() => ask.edit([{ change: withText(written, typed), revision: `${randomUUID()}/1`, seen }]));
    quietly(() => ctx.ui.pasteToEditor(typed));
  }

  return { closed, isOpen: () => isOpen, text, close, handOver: remove };
}
