import type { ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import type { Component, Focusable, TUI } from "@mariozechner/pi-tui";
import type { AskLife } from "../../../../server/store/life.ts";
import { TERMINAL } from "../../../../shared/ask/ask.ts";
import { isLong, reviewsOf } from "../../../../shared/review/review.ts";
import { isMasked } from "../../../../shared/steps/choosing.ts";
import { createGuard, type Guard, releaseHeld } from "../../../../shared/steps/guard.ts";
import type { TerminalController } from "../controller.ts";
import { fileCompletion } from "../file-completion.ts";
import { createEnterFilter, guardedKey, type Input, readInput } from "../kit/keys.ts";
import { createPasteJoiner } from "../kit/paste-joiner.ts";
import type { Writing } from "../kit/text-box.ts";
import { createTextLayout } from "../kit/text-layout.ts";
import { createReader } from "../reader/reader.ts";
import type { Showing } from "../showing.ts";
import type { InViewport } from "../viewport.ts";
import { actionOf } from "./actions.ts";
import { foldedLine } from "./chrome.ts";
import { createMouse } from "./mouse.ts";
import { editOutside, openBoxForEditor, openOrCopy } from "./outside.ts";
import { createScreen, type Scene } from "./screen.ts";
import { createUnsentView } from "./unsent-view.ts";
import { createWriting } from "./writing.ts";

export interface WizardShowing extends Pick<Showing, "typedAt" | "closed" | "fold" | "touch"> {
  /** Gives a key to whatever has taken the wizard's place. */
  passOn(data: string): void;
}

export interface Wizard extends Component, Focusable, InViewport {
  readonly isInEditor: boolean;
  /** The wizard comes on screen, for the first time or after a fold. */
  show(showing: WizardShowing): void;
  /** Ignores the rest of what the user is typing at something else. `typedAt` is as in `Showing`. */
  ignoreTyping(typedAt: number | undefined): void;
  handleInput(data: string): void;
  /** The wizard leaves the screen. It can be shown again. */
  dispose(): void;
}

/** While a menu of file names is open, these are its keys. */
const MENU_KEYS = ["up", "down", "tab", "escape", "newline", "pageUp", "pageDown"];

export function createWizard(
  ask: AskLife,
  controller: TerminalController,
  { ctx, tui, theme }: { ctx: ExtensionContext; tui: TUI; theme: Theme },
): Wizard {
  const redraw = (): void => tui.requestRender();
  const layout = createTextLayout(theme);
  const files = fileCompletion(ctx);
  const stepsWriting = createWriting(controller, tui, theme, files);
  const reviews = reviewsOf(ask.questionnaire);
  const inline = reviews.find((review) => !isLong(review));
  const reader = reviews.length > 0 ? createReader(ask, controller, tui, layout, files) : undefined;
  const hasLong = reviews.some((review) => review !== inline);
  // After a send that was held back, a second Enter must land in the new text, and not on the answer.
  const held = reviews.some(({ round }) => round?.held);
  if (reader) reader.isOpen = held || (hasLong && !ask.afterReply && !ask.state.restored);
  const screen = createScreen(ask, layout, {
    firstStep: controller.steps.step,
    context: inline?.version.text ?? "",
    hasLong,
  });
  const unsent = createUnsentView(controller);
  const tell = (hint: string): void => controller.dispatch({ type: "tell", hint });
  const enter = createEnterFilter((data) => {
    if (unsent.isOpen) enterUnsent();
    else if (writing()?.box.isCompleting()) type({ name: "other" }, data);
    else if (!reading()?.handle({ name: "enter" }, data)) controller.dispatch({ type: "next" });
    redraw();
  });
  let showing: WizardShowing | undefined;
  let guard = guardFrom(undefined);
  let isInEditor = false;
  let help = false;
  let folded = false;

  controller.onChange(redraw);

  const reading = (): typeof reader => (reader?.isOpen && !help && !unsent.isOpen ? reader : undefined);
  const writing = (): Writing | undefined =>
    help || unsent.isOpen ? undefined : reader?.isOpen ? reader.writing() : stepsWriting();
  const scrolls = (): boolean => !folded && (reading() !== undefined || screen.scrolls());

  function guardFrom(typedAt: number | undefined): Guard {
    const made = createGuard(typedAt ?? 0, (held) => {
      if (held) controller.dispatch(releaseHeld(held, true));
      redraw();
    });
    if (typedAt === undefined) made.open();
    return made;
  }

  function touch(): void {
    showing?.touch();
    ask.touch(controller.steps.step);
  }

  function scene(): Scene {
    return {
      steps: controller.steps,
      help,
      reader,
      unsent: unsent.isOpen ? unsent : undefined,
      guard: guard.state,
      isChecking: controller.sending !== undefined,
      box: writing()?.box,
      focused: wizard.focused,
    };
  }

  function type(input: Input, data: string): void {
    const open = writing();
    if (!open) return;
    const before = open.box.text();
    const { selected } = open.box;
    open.box.edit(input, data);
    if (open.box.text() !== before || (selected && "text" in input)) open.save(open.box.text());
    else if (selected && !open.box.selected) controller.dispatch({ type: "deselect" });
  }

  function enterUnsent(): void {
    const { drafts } = controller.steps;
    unsent.handle({ name: "enter" });
    // An answer must not change unseen, behind the document.
    if (reader && controller.steps.drafts !== drafts) reader.isOpen = false;
  }

  function toggleFold(): void {
    folded = !folded;
    // Where the terminal does the scrolling, only a full redraw brings the conversation back down.
    if (folded) tui.requestRender(true);
  }

  function openEditor(): void {
    controller.dispatch({ type: "endRun" });
    if (!reading() && !writing()) openBoxForEditor(controller);
    if (!reading() && isMasked(controller.steps)) tell("A secret is never written to a file for the editor.");
    else {
      isInEditor = true;
      void editOutside(ask, controller, ctx, tui, writing).then(() => {
        isInEditor = false;
      });
    }
  }

  /** Whether the reader took the key. Without a call, the Esc that would leave the reader folds the ask. */
  function read(input: Input, data: string): boolean {
    const open = reading();
    if (!open?.handle(input, data)) return false;
    if (input.name === "escape" && ask.wentOn && !open.isOpen) {
      open.isOpen = true;
      showing?.fold();
    }
    return true;
  }

  function act(input: Input, data: string): void {
    const { name } = input;
    const { steps } = controller;
    const asksForKeys =
      name === "help" ||
      (name === "char" && input.text === "?" && !writing() && (reading() || !(steps.run || steps.stray)));
    if (unsent.isOpen && !["enter", "pageUp", "pageDown", "lineUp", "lineDown"].includes(name)) unsent.handle(input);
    else if (name === "unsent" && !help && !controller.steps.prompt && !reading()?.writing()) unsent.open();
    else if (name === "external" && !help) openEditor();
    else if (MENU_KEYS.includes(name) && writing()?.box.isCompleting()) type({ name: "other" }, data);
    else if (name !== "enter" && read(input, data)) return;
    else if (name === "lineUp" || name === "lineDown") screen.scroll(scene(), name === "lineUp" ? -1 : 1, "line");
    else if (name === "pageUp" || name === "pageDown") screen.scroll(scene(), name === "pageUp" ? -1 : 1, "page");
    else if (help && (name === "up" || name === "down")) screen.scroll(scene(), name === "up" ? -1 : 1, "line");
    else if (help || asksForKeys) help = !help;
    else if (name === "enter") enter.press(data);
    else if (name === "escape" && ask.wentOn && !steps.prompt && !steps.filter) showing?.fold();
    else if (name === "open") void openOrCopy(ask).then((hint) => hint && tell(hint));
    else if (name === "read" && reader && !controller.steps.prompt) reader.isOpen = true;
    else if (name === "shiftLeft" || name === "shiftRight") screen.pan(name === "shiftLeft" ? -1 : 1);
    else if (name === "down" && screen.hidesOptions(scene())) screen.scroll(scene(), 1, "line");
    else {
      const action = actionOf(input, controller.steps);
      if (action) controller.dispatch(action);
      else type(input, data);
      if (action?.type === "key" && action.text === "@") writing()?.box.suggest();
    }
  }

  function wheel(lines: number): boolean {
    if (!scrolls()) return false;
    const open = reading();
    if (open) open.scroll(lines);
    else screen.scroll(scene(), lines, "line");
    touch();
    return true;
  }

  function click(x: number, y: number): boolean {
    if (ask.signal.aborted) return false;
    const action = folded || reading() ? undefined : screen.actionAt(x, y);
    guard.open();
    enter.dispose();
    touch();
    if (folded) toggleFold();
    else if (action) controller.dispatch(action);
    else return false;
    return true;
  }

  const pastes = createPasteJoiner((data) => {
    const input = readInput(data, guard.state !== "open" || controller.steps.stray || writing() !== undefined);
    if (input.name !== "enter" && input.name !== "interrupt") enter.release();
    // Esc and Enter can take effect only as the next key arrives, and may have closed the wizard.
    if (showing?.closed.aborted) return showing.passOn(data);
    if (input.name === "interrupt" && ask.wentOn) ask.dismiss(TERMINAL);
    else if (input.name === "interrupt") ask.end({ type: "cancel" }, TERMINAL);
    if (ask.signal.aborted || !guard.admit(guardedKey(input))) return;
    if (input.name === "fold" && ask.wentOn && !folded) showing?.fold();
    else if (input.name === "fold") toggleFold();
    else if (!folded) act(input, data);
    touch();
    redraw();
  });

  const wizard: Wizard = {
    focused: false,
    get isInEditor(): boolean {
      return isInEditor;
    },
    show(given) {
      showing = given;
      folded = false;
      wizard.ignoreTyping(given.typedAt);
      // The theme may have changed while it was folded.
      wizard.invalidate();
    },
    ignoreTyping(typedAt) {
      guard.open();
      guard = guardFrom(typedAt);
    },
    get capturesViewportInput(): boolean {
      return scrolls() || (!folded && writing()?.box.isCompleting() === true);
    },
    handleMouse: createMouse({ wheel, click }),
    handleInput: pastes.take,
    render(width) {
      guard.drawn();
      if (folded) return [foldedLine(controller.steps, ask.remaining(), width, theme)];
      return screen.render(scene(), width, tui.terminal.rows);
    },
    invalidate() {
      screen.invalidate();
      reader?.invalidate();
    },
    dispose() {
      guard.open();
      enter.dispose();
      pastes.dispose();
    },
  };
  return wizard;
}
