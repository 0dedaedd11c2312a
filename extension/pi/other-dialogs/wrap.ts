// Lets the tab answer other extensions' dialogs, if the setting `permissions` is "answer". Pi has no way to do that, so
// this replaces three functions of `ctx.ui`. Each opens Pi's own dialog first, and then races it with the page.
import { type ExtensionContext, type ExtensionUIDialogOptions, getAgentDir } from "@mariozechner/pi-coding-agent";
import { loadSettings } from "../../core/settings.ts";
import type { DialogValue, OtherDialog } from "./dialog.ts";
import { listInTab } from "./list.ts";

export interface Wrapping {
  /** Whether a dialog that went through the wrappers is open. It is in the tab already. */
  isAsking(): boolean;
  /** Puts Pi's functions back. The old Pi would keep ours after a reload. */
  remove(): void;
}

/** `isOwn` says whether a dialog with this title is one of ours. Undefined if the settings do not allow this. */
export async function wrapDialogs(
  ctx: ExtensionContext,
  isOwn: (title: string) => boolean,
): Promise<Wrapping | undefined> {
  const { settings } = await loadSettings(getAgentDir());
  if (settings.permissions !== "answer" || !settings.page) return undefined;
  const { ui } = ctx;
  const { select, confirm, input } = ui;
  let open = 0;

  async function race<Value extends DialogValue>(
    dialog: Omit<OtherDialog, "closed">,
    given: ExtensionUIDialogOptions | undefined,
    showInTerminal: (options: ExtensionUIDialogOptions | undefined) => Promise<Value>,
  ): Promise<Value> {
    if (isOwn(dialog.title)) return showInTerminal(given);
    const pageWon = new AbortController();
    const signal = given?.signal ? AbortSignal.any([given.signal, pageWon.signal]) : pageWon.signal;
    open++;
    try {
      const closed = showInTerminal({ ...given, signal });
      const onPage = listInTab({ ...dialog, closed }, ctx).catch(() => undefined);
      const first = await Promise.race([closed.then(() => undefined), onPage]);
      if (!first) return await closed;
      pageWon.abort();
      // `valueFor` gives each kind of dialog a value of its own type.
      return first.value as Value;
    } finally {
      open--;
    }
  }

  ui.select = (title, options, given) =>
    race({ kind: "select", title, options }, given, (own) => select.call(ui, title, options, own));
  ui.confirm = (title, message, given) =>
    race({ kind: "confirm", title, message }, given, (own) => confirm.call(ui, title, message, own));
  ui.input = (title, placeholder, given) =>
    race({ kind: "input", title, placeholder }, given, (own) => input.call(ui, title, placeholder, own));

  return { isAsking: () => open > 0, remove: () => void Object.assign(ui, { select, confirm, input }) };
}
