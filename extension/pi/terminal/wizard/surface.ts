import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../../shared/ask/ask.ts";
import { quietly } from "../../../core/quietly.ts";
import { blockedLabel } from "../../blocked.ts";
import { blockedOn } from "../../lines.ts";
import type { TerminalController } from "../controller.ts";
import { isPushedOut, watchForEditor } from "../input-area.ts";
import { createWizard } from "./wizard.ts";

type Exit = { error: unknown } | "reopen" | undefined;

/** Shows the wizard until `closed`. Returns early where Pi cannot show it, and rejects if it breaks. */
export async function askInWizard(
  ask: Ask,
  controller: TerminalController,
  ctx: ExtensionContext,
  typedAt: number,
  closed: AbortSignal,
): Promise<void> {
  const exit = await ctx.ui.custom<Exit>(
    (tui, theme, _keybindings, done) => {
      const wizard = createWizard(ask, controller, { ctx, tui, theme }, typedAt);
      const stopWatching = watchForEditor(ctx, tui, () => close("reopen"));
      // Pi mounts the wizard after this function returns, and until then it would look pushed out.
      let drawn = false;
      function close(reason?: Exit): void {
        stopWatching();
        wizard.dispose();
        quietly(() => ctx.ui.setWorkingVisible(true));
        if (reason || !drawn || !isPushedOut(ctx, tui, wizard)) done(reason);
      }
      // Nothing is working while the user thinks, and a short terminal needs the spinner's rows.
      ctx.ui.setWorkingVisible(false);
      closed.addEventListener("abort", () => close());

      // An exception in any of these would kill Pi.
      const { render, handleInput, handleMouse } = wizard;
      function guarded<T>(call: () => T): T | undefined {
        try {
          return call();
        } catch (error) {
          queueMicrotask(() => close({ error }));
          return undefined;
        }
      }
      wizard.render = (width) => {
        drawn = true;
        return guarded(() => render(width)) ?? [];
      };
      wizard.handleInput = (data) => guarded(() => handleInput(data));
      wizard.handleMouse = (event) => guarded(() => handleMouse(event));
      return wizard;
    },
    blockedOn(blockedLabel(ask)),
  );
  if (exit === "reopen") return askInWizard(ask, controller, ctx, 0, closed);
  if (exit) throw exit.error;
}
