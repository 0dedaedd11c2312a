import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Component, Focusable, TUI } from "@mariozechner/pi-tui";
import { createKeyGate } from "../../../shared/key-gate.ts";
import { fieldText } from "../../../shared/steps/choosing.ts";
import { createController } from "../../../shared/steps/controller.ts";
import type { Action } from "../../../shared/steps/reduce.ts";
import { onReview, replyOf, type Steps, startSteps } from "../../../shared/steps/state.ts";
import { type Ask, TERMINAL, terminalPorts } from "../../ask.ts";
import { createEnterFilter, type Input, readInput } from "../kit/keys.ts";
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
  if (steps.prompt) return undefined;
  const typing = steps.field !== null;
  const step = (by: number): Action => ({ type: "go", step: steps.step + by });
  switch (input.name) {
    case "tab":
    case "backTab":
      return step(input.name === "tab" ? 1 : -1);
    case "left":
    case "right":
      return typing ? undefined : step(input.name === "right" ? 1 : -1);
    case "up":
    case "down":
      return typing && steps.field !== "filter" ? undefined : { type: "move", by: input.name === "down" ? 1 : -1 };
    case "char":
      return typing ? undefined : { type: "key", key: input.text };
    case "paste":
      return typing ? undefined : { type: "paste", text: input.text };
    case "backspace":
      return !typing && steps.filter ? { type: "focus", field: "filter" } : undefined;
    case "note":
      return { type: "focus", field: "note" };
    case "delegate":
      return { type: onReview(steps) ? "acceptRecommended" : "delegate" };
    case "skip":
    case "reply":
      return { type: input.name };
    default:
      return undefined;
  }
}

export function createWizard(ask: Ask, tui: TUI, theme: Theme): Wizard {
  const redraw = (): void => tui.requestRender();
  const controller = createController(
    startSteps(ask.questions, [...ask.drafts], ask.review),
    terminalPorts(ask, redraw),
  );
  const screen = createScreen(ask, theme);
  const gate = createKeyGate(redraw);
  const enter = createEnterFilter(() => controller.dispatch({ type: "next" }));
  const clock = ask.remaining() === null ? undefined : setInterval(redraw, 1000);
  let editing: { slot: string; box: TextBox } | undefined;
  let help = false;

  ask.subscribe((event) => {
    if (event.type === "draft" && event.source !== TERMINAL) controller.receive(event.index, event.draft);
    else redraw();
  });

  /** A fresh box for each field, so that Undo cannot bring in another one's text. */
  function activeBox(): TextBox | undefined {
    const { steps } = controller;
    const field = steps.prompt ? undefined : steps.field;
    if (!field && steps.prompt !== "reply") return undefined;
    const slot = `${steps.step} ${field}`;
    if (editing?.slot !== slot) editing = { slot, box: createTextBox(tui, theme) };
    editing.box.setText(field ? fieldText(steps, field) : replyOf(steps).text);
    return editing.box;
  }

  function scene(): Scene {
    return { steps: controller.steps, help, listening: gate.isOpen, box: activeBox(), focused: wizard.focused };
  }

  function type(input: Input, data: string): void {
    const box = activeBox();
    if (!box) return;
    const before = box.text();
    box.edit(input, data);
    const [text, { prompt, field }] = [box.text(), controller.steps];
    if (text !== before)
      controller.dispatch(field && !prompt ? { type: "edit", field, text } : { type: "editReply", text });
  }

  function openPage(): void {
    if (!ask.link) controller.tell("There is no page.");
    void ask.link?.open().then((opened) => opened || controller.tell("No browser here. Use the link."));
  }

  function act(input: Input, data: string): void {
    const { name } = input;
    const asksForKeys = name === "help" || (name === "char" && input.text === "?" && !activeBox());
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
      if (input.name === "interrupt") ask.cancel(TERMINAL);
      if (ask.signal.aborted || !gate.admit()) return;
      ask.touch();
      if (input.name !== "enter") enter.release();
      act(input, data);
      redraw();
    },
    render: (width) => screen.render(scene(), width, tui.terminal.rows),
    invalidate: screen.invalidate,
    dispose() {
      clearInterval(clock);
      gate.open();
      enter.dispose();
      controller.dispose();
    },
  };
  return wizard;
}
