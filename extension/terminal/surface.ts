import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { describeError } from "../../shared/text.ts";
import type { Ask } from "../ask.ts";
import { isTui, warn } from "../pi/differences.ts";
import type { Settings } from "../settings.ts";
import { askInDialogs } from "./dialogs/surface.ts";
import { askInWizard } from "./wizard/surface.ts";

/** The terminal surface: the wizard where it can run, else stock dialogs. Rejects if those fail too. */
export async function askInTerminal(ask: Ask, ctx: ExtensionContext, settings: Settings): Promise<void> {
  if (settings.terminal === "wizard" && isTui(ctx)) {
    try {
      await askInWizard(ask, ctx);
    } catch (error) {
      warn(ctx, `The wizard failed, so plain dialogs take over: ${describeError(error)}`);
    }
  }
  if (!ask.signal.aborted) await askInDialogs(ask, ctx);
}
