import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Component, Focusable, TUI } from "@mariozechner/pi-tui";
import { type Ask, TERMINAL } from "../../../shared/ask.ts";
import { documentsOf } from "../../../shared/documents.ts";
import { fieldText, isMasked } from "../../../shared/steps/choosing.ts";
import { createGuard, releaseHeld } from "../../../shared/steps/guard.ts";
import type { TerminalController } from "../controller.ts";
import { createEnterFilter, guardedKey, type Input, readInput } from "../kit/keys.ts";
import { createSecretBox } from "../kit/secret-box.ts";
import { createTextBox, type TextBox } from "../kit/text-box.ts";
import { createTextLayout } from "../kit/text-layout.ts";
import { createReader } from "../reader/reader.ts";
import { actionOf } from "./actions.ts";
import { createScreen, fitsAboveQuestion, type Scene } from "./screen.ts";

export interface Wizard extends Component, Focusable {
  handleInput(data: string): void;
  dispose(): void;
  /** In the current Pi's fullscreen mode, PgUp and PgDn would otherwise scroll the transcript. */
  capturesViewportInput: true;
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
  const layout = createTextLayout(theme);
  const documents = documentsOf(ask.questionnaire);
  const inline = documents.find((document) => fitsAboveQuestion(document, tui.terminal, layout));
  const reader = documents.length > 0 ? createReader(documents, controller, tui, layout) : undefined;
  const hasLong = documents.some((document) => document !== inline);
  if (reader) reader.isOpen = hasLong && !ask.afterReply && !ask.state.restored;
  const screen = createScreen(ask, layout, { firstStep: controller.steps.step, context: inline?.text ?? "", hasLong });
  const guard = createGuard(typedAt, (held) => {
    if (held) controller.dispatch(releaseHeld(controller.steps, held));
    redraw();
  });
  const tell = (hint: string): void => controller.dispatch({ type: "tell", hint });
  const enter = createEnterFilter(() => {
    if (!reading()?.handle({ name: "enter" }, "\r")) controller.dispatch({ type: "next" });
    redraw();
  });
  const clock = ask.remaining() === null ? undefined : setInterval(redraw, 1000);
  let editing: { name: string; box: TextBox } | undefined;
  let help = false;

  const unsubscribe = ask.subscribe(redraw);
  controller.onChange(redraw);

  const reading = (): typeof reader => (reader?.isOpen && !help ? reader : undefined);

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
    return { steps: controller.steps, help, reader, guard: guard.state, box: activeBox(), focused: wizard.focused };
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
    const { link } = ask;
    if (!link) tell("There is no page.");
    void link?.open().then((opened) => opened || tell(`No browser here. Use the link. Over SSH: ${link.forward}`));
  }

  function act(input: Input, data: string): void {
    const { name } = input;
    const asksForKeys =
      name === "help" ||
      (name === "char" && input.text === "?" && !activeBox() && !controller.steps.run && !controller.steps.stray);
    if (name !== "enter" && reading()?.handle(input, data)) return;
    if (name === "lineUp" || name === "lineDown") screen.scroll(scene(), name === "lineUp" ? -1 : 1, "line");
    else if (name === "pageUp" || name === "pageDown") screen.scroll(scene(), name === "pageUp" ? -1 : 1, "page");
    else if (help && (name === "up" || name === "down")) screen.scroll(scene(), name === "up" ? -1 : 1, "line");
    else if (help || asksForKeys) help = !help;
    else if (name === "enter") enter.press(data);
    else if (name === "open") openPage();
    else if (name === "read" && reader && !controller.steps.prompt) reader.isOpen = true;
    else if (name === "shiftLeft" || name === "shiftRight") screen.pan(name === "shiftLeft" ? -1 : 1);
    else if (name === "down" && screen.hidesOptions(scene())) screen.scroll(scene(), 1, "line");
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
