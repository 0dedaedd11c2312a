import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../ask.ts";
import { blockedLabel } from "../herdr/blocked.ts";
import { blockedOn, quietly } from "../host.ts";
import { createWizard } from "./wizard.ts";

/** Shows the wizard until the ask ends. Returns early where Pi cannot show it, and rejects if it breaks. */
export async function askInWizard(ask: Ask, ctx: ExtensionContext): Promise<void> {
  const fault = await ctx.ui.custom<{ error: unknown } | undefined>(
    (tui, theme, _keybindings, done) => {
      const wizard = createWizard(ask, tui, theme);
      function close(result?: { error: unknown }): void {
        wizard.dispose();
        quietly(() => ctx.ui.setWorkingVisible(true));
        done(result);
      }
      // Nothing is working while the user thinks, and a short terminal needs the spinner's rows.
      ctx.ui.setWorkingVisible(false);
      ask.subscribe((event) => event.type === "ended" && close());

      // An exception in either of these would kill Pi.
      const { render, handleInput } = wizard;
      function guarded<T>(call: () => T): T | undefined {
        try {
          return call();
        } catch (error) {
          queueMicrotask(() => close({ error }));
          return undefined;
        }
      }
      wizard.render = (width) => guarded(() => render(width)) ?? [];
      wizard.handleInput = (data) => guarded(() => handleInput(data));
      return wizard;
    },
    blockedOn(blockedLabel(ask)),
  );
  if (fault) throw fault.error;
}
