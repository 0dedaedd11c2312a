// The dialogs that take the place of Pi's stock ones in the TUI, where those fall short.
import { ExtensionSelectorComponent, type Theme } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import { blockedOnAsk } from "../../blocked.ts";
import { isTui } from "../../lines.ts";
import { type Dialog, showDialog } from "../input-area.ts";
import { keyLabel } from "../kit/bindings.ts";
import { readInput } from "../kit/keys.ts";
import { createPasteJoiner } from "../kit/paste-joiner.ts";
import { createSecretBox } from "../kit/secret-box.ts";
import { createTextBox } from "../kit/text-box.ts";
import { clip, wrap } from "../kit/text-layout.ts";
import type { Showing } from "../showing.ts";

/**
 * How a text dialog starts. A `secret` is masked, or the dialog says that it is not. Typing replaces text that is
 * `selected`.
 */
export interface Look {
  secret?: boolean;
  selected?: boolean;
}

/** Shows a dialog of our own until it gives its reply, or until `signal`. */
async function askInTui(
  { ask, ctx }: Showing,
  signal: AbortSignal,
  create: (tui: TUI, theme: Theme, done: (reply?: string) => void) => Dialog,
): Promise<string | undefined> {
  const answered = new AbortController();
  let reply: string | undefined;
  function done(given?: string): void {
    reply = given;
    answered.abort();
  }
  const options = { closed: AbortSignal.any([signal, answered.signal]), blocked: () => blockedOnAsk(ask) };
  await showDialog(ctx, options, (tui, theme) => create(tui, theme, done));
  return reply;
}

/** The part of `ProcessState` that is needed here. Importing that type would close a cycle of imports. */
type Shared = { extension?: unknown; ownDialogs?: Set<string> };

/** Has the relay pass over a dialog with this title, since the extension reports its own waits. Returns the title. */
export function markAsOwn(title: string): string {
  const state = (globalThis as Record<symbol, Shared | undefined>)[Symbol.for("pi-ask-web")];
  if (state?.extension) {
    state.ownDialogs ??= new Set();
    state.ownDialogs.add(title);
  }
  return title;
}

/** Pi's `select` always reports a blocked status. Without a call, its component is shown as our own dialog. */
export function select(
  showing: Showing,
  signal: AbortSignal,
  title: string,
  labels: string[],
): Promise<string | undefined> {
  const { ask, ctx } = showing;
  if (ask.hasCall || !isTui(ctx)) return ctx.ui.select(markAsOwn(title), labels, { signal });
  return askInTui(showing, signal, (_tui, _theme, done) => new ExtensionSelectorComponent(title, labels, done, done));
}

/** Pi's `input` has no prefill and drops line breaks, and its `editor` cannot be closed by code. */
export function writeInTui(
  showing: Showing,
  signal: AbortSignal,
  title: string,
  text: string,
  typed: (text: string) => void,
  { secret, selected = false }: Look,
): Promise<string | undefined> {
  return askInTui(showing, signal, (tui, theme, done) => {
    const box = secret ? createSecretBox(theme) : createTextBox(tui, theme);
    box.setText(text);
    box.selected = selected;
    const pastes = createPasteJoiner((data) => {
      const input = readInput(data);
      if (input.name === "enter") done(box.text());
      else if (input.name === "escape" || input.name === "interrupt") done();
      else {
        const before = box.text();
        box.edit(input, data);
        if (box.text() !== before) typed(box.text());
        tui.requestRender();
      }
    });
    return {
      focused: false,
      render(this: { focused: boolean }, width: number): string[] {
        const rule = theme.fg("border", "─".repeat(width));
        const inner = Math.max(12, width - 2);
        const hints = `${keyLabel("enter", true)} next  ${keyLabel("newline")} new line  ${keyLabel("escape", true)} back`;
        const lines = [
          ...wrap(theme.fg("accent", title), inner),
          ...box.render(inner, 10, this.focused),
          ...wrap(theme.fg("dim", hints), inner),
        ];
        return [rule, ...lines.map((line) => clip(` ${line}`, width)), rule];
      },
      handleInput: pastes.take,
      invalidate(): void {},
      dispose: pastes.dispose,
    };
  });
}
