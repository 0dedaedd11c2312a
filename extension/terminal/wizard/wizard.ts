import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Component, Focusable, TUI } from "@mariozechner/pi-tui";
import { type Ask, TERMINAL } from "../../../shared/ask.ts";
import { fieldText, isMasked } from "../../../shared/steps/choosing.ts";
import { createGuard, releaseHeld } from "../../../shared/steps/guard.ts";
import { shownOffers } from "../../../shared/steps/offers.ts";
import type { Action } from "../../../shared/steps/reduce.ts";
import { listAt } from "../../../shared/steps/screens.ts";
import { onReview, type Steps } from "../../../shared/steps/state.ts";
import type { TerminalController } from "../controller.ts";
import { createEnterFilter, guardedKey, type Input, readInput } from "../kit/keys.ts";
import { createSecretBox } from "../kit/secret-box.ts";
import { createTextBox, type TextBox } from "../kit/text-box.ts";
import { createScreen, type Scene } from "./screen.ts";

export interface Wizard extends Component, Focusable {
  handleInput(data: string): void;
  dispose(): void;
  /** In the current Pi's fullscreen mode, PgUp and PgDn would otherwise scroll the transcript. */
  capturesViewportInput: true;
}

/** What a key does to the steps, unless it belongs to the text box. */
function actionOf(input: Input, steps: Steps): Action | undefined {
  if (input.name === "escape") return { type: "escape" };
  if (steps.prompt?.type === "reply") return undefined;
  const typing = steps.field !== null && !steps.prompt;
  if (steps.prompt && input.name !== "up" && input.name !== "down") return undefined;
  const offer = shownOffers(steps).at(-1);
  const at = Date.now();
  switch (input.name) {
    case "tab":
    case "backTab":
      return { type: "turn", by: input.name === "tab" ? 1 : -1 };
    case "left":
    case "right":
      return typing ? undefined : { type: listAt(steps) ? "across" : "turn", by: input.name === "right" ? 1 : -1 };
    case "shiftUp":
    case "shiftDown":
      return typing ? undefined : { type: "shift", by: input.name === "shiftDown" ? 1 : -1 };
    case "fill":
      return { type: "fill", with: "same" };
    case "up":
    case "down":
      return typing && steps.field !== "filter" ? undefined : { type: "move", by: input.name === "down" ? 1 : -1 };
    case "char":
    case "paste":
      return typing ? undefined : { type: input.name === "char" ? "key" : "paste", text: input.text, at };
    case "backspace":
      return typing ? undefined : { type: "backspace", at };
    case "useOffer":
      return offer && { type: "useOffer", offer };
    case "startOver":
      return { type: "startOver" };
    case "note":
      return { type: "focus", field: "note" };
    case "delegate":
      return { type: onReview(steps) ? "acceptRecommended" : "delegate" };
    case "skip":
    case "review":
    case "reply":
      return { type: input.name };
    default:
      return undefined;
  }
}

/** `typedAt` is when the user last typed, at something else. */
export function createWizard(
  ask: Ask,
  controller: TerminalController,
  tui: TUI,
  theme: Theme,
  typedAt: number,
): Wizard {
  const redraw = (): void => tui.requestRender();
  const screen = createScreen(ask, controller.steps.step, theme);
  const guard = createGuard(typedAt, (held) => {
    if (held) controller.dispatch(releaseHeld(controller.steps, held));
    redraw();
  });
  const tell = (hint: string): void => controller.dispatch({ type: "tell", hint });
  const enter = createEnterFilter(() => controller.dispatch({ type: "next" }));
  const clock = ask.remaining() === null ? undefined : setInterval(redraw, 1000);
  let editing: { name: string; box: TextBox } | undefined;
  let help = false;

  const unsubscribe = ask.subscribe(redraw);
  controller.onChange(redraw);

  /** A fresh box for each field, so that Undo cannot bring in another one's text. */
  function activeBox(): TextBox | undefined {
    const { steps } = controller;
    const field = steps.prompt ? undefined : steps.field;
    if (!field && steps.prompt?.type !== "reply") return undefined;
    const name = `${steps.step} ${field}`;
    if (editing?.name !== name)
      editing = { name, box: isMasked(steps) ? createSecretBox(theme) : createTextBox(tui, theme) };
    editing.box.setText(field ? fieldText(steps, field) : steps.reply);
    return editing.box;
  }

  function scene(): Scene {
    return { steps: controller.steps, help, guard: guard.state, box: activeBox(), focused: wizard.focused };
  }

  function type(input: Input, data: string): void {
    const box = activeBox();
    if (!box) return;
    const before = box.text();
    box.edit(input, data);
    const [text, { prompt, field }] = [box.text(), controller.steps];
    if (text !== before)
      controller.dispatch(
        field && !prompt ? { type: "edit", field, text, at: Date.now() } : { type: "editReply", text },
      );
  }

  function openPage(): void {
    if (!ask.link) tell("There is no page.");
    void ask.link?.open().then((opened) => opened || tell("No browser here. Use the link."));
  }

  function act(input: Input, data: string): void {
    const { name } = input;
    const asksForKeys =
      name === "help" ||
      (name === "char" && input.text === "?" && !activeBox() && !controller.steps.run && !controller.steps.stray);
    if (name === "lineUp" || name === "lineDown") screen.scroll(scene(), name === "lineUp" ? -1 : 1, "line");
    else if (name === "pageUp" || name === "pageDown") screen.scroll(scene(), name === "pageUp" ? -1 : 1, "page");
    else if (help && (name === "up" || name === "down")) screen.scroll(scene(), name === "up" ? -1 : 1, "line");
    else if (help || asksForKeys) help = !help;
    else if (name === "enter") enter.press(data);
    else if (name === "open") openPage();
    else {
      const action = actionOf(input, controller.steps);
      if (action) controller.dispatch(action);
      else type(input, data);
    }
  }

  const wizard: Wizard = {
    focused: false,
    capturesViewportInput: true,
    handleInput(data) {
      const input = readInput(data);
      if (input.name === "interrupt") ask.end({ type: "cancel" }, TERMINAL);
      if (ask.signal.aborted || !guard.admit(guardedKey(input))) return;
      if (input.name !== "enter") enter.release();
      act(input, data);
      ask.touch(controller.steps.step);
      redraw();
    },
    render(width) {
      guard.drawn();
      return screen.render(scene(), width, tui.terminal.rows);
    },
    invalidate: screen.invalidate,
    dispose() {
      clearInterval(clock);
      guard.open();
      enter.dispose();
      unsubscribe();
    },
  };
  return wizard;
}
