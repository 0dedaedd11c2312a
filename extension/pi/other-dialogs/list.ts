// Passes another extension's dialog to the tab. The rest of our code loads only once there may be someone to tell.
import { setTimeout as delay } from "node:timers/promises";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import { hasServer } from "../../../server/quick-look.ts";
import { loadSettings } from "../../core/settings.ts";
import type { ProcessState } from "../process-state.ts";
import type { DialogValue, OtherDialog } from "./dialog.ts";

/** The first look waits too, so that a dialog which closes at once never shows. */
const LOOK_MS = 500;

/** Gives a value only if the user answered on the page first. Rejects if the dialog closes before it is listed. */
export async function listInTab(
  dialog: OtherDialog,
  ctx: ExtensionContext,
): Promise<{ value: DialogValue } | undefined> {
  const closed = new AbortController();
  Promise.allSettled([dialog.closed]).then(() => closed.abort());
  const pause = (): Promise<void> => delay(LOOK_MS, undefined, { signal: closed.signal, ref: false });
  await pause();
  const { settings } = await loadSettings(getAgentDir());
  while (!settings.notify && !hasServer(getAgentDir())) await pause();
  const state = (globalThis as Record<symbol, ProcessState | undefined>)[Symbol.for("pi-ask-web")];
  return (await state?.extension?.())?.showDialog(dialog, ctx);
}
