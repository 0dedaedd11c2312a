import type { Ask } from "../../../../shared/ask/ask.ts";
import { quietly } from "../../../core/quietly.ts";
import { blockedOnAsk } from "../../blocked.ts";
import { focusedIn, showDialog } from "../input-area.ts";
import type { Showing } from "../showing.ts";
import { createWizard, type Wizard } from "./wizard.ts";

/** An ask keeps its wizard while it is folded, and with it the user's place in a document and in a text box. */
const wizards = new WeakMap<Ask, Wizard>();

/** Shows the wizard until the showing closes. Returns early where Pi cannot show it, and rejects if it breaks. */
export async function askInWizard(showing: Showing): Promise<void> {
  const { ask, controller, ctx, closed } = showing;

  // Nothing is working while a call waits for the user, and a short terminal needs the spinner's rows.
  const showSpinner = (isVisible: boolean): void => quietly(() => ctx.ui.setWorkingVisible(isVisible));
  let redraw = (): void => {};
  const clock = setInterval(() => ask.remaining() !== null && redraw(), 1000);
  const unsubscribe = ask.subscribe(({ type }) => {
    if (type === "call") showSpinner(!ask.hasCall);
    redraw();
  });
  showSpinner(!ask.hasCall);

  const options = { closed, blocked: () => blockedOnAsk(ask), returned: () => wizards.get(ask)?.ignoreTyping(0) };
  try {
    await showDialog(ctx, options, (tui, theme) => {
      const wizard = wizards.get(ask) ?? createWizard(ask, controller, { ctx, tui, theme });
      wizards.set(ask, wizard);
      redraw = () => tui.requestRender();
      wizard.show({ ...showing, passOn: (data) => focusedIn(tui)?.handleInput?.(data) });
      showing.isAway = () => wizard.isInEditor || !wizard.focused;
      return wizard;
    });
  } finally {
    clearInterval(clock);
    unsubscribe();
    showSpinner(true);
  }
}
