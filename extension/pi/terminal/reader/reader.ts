// The wizard's screen for a context, a file or a repository's changes, where passages take comments.
import type { AutocompleteProvider, TUI } from "@mariozechner/pi-tui";
import type { Ask } from "../../../../shared/ask/ask.ts";
import { MOVE_KEYS, moveFor } from "../../../../shared/review/moves.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { isInRun } from "../../../../shared/steps/run.ts";
import { keyInProse } from "../kit/bindings.ts";
import type { Input } from "../kit/keys.ts";
import { createTextBox, type Writing } from "../kit/text-box.ts";
import { PAN_COLUMNS, type TextLayout } from "../kit/text-layout.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import { pickPassage } from "./commenting.ts";
import { createContents } from "./contents.ts";
import { listFiles } from "./file-list.ts";
import type { Item } from "./item.ts";
import {
  changeMark,
  hasOpenThread,
  isCommented,
  listPlace,
  positionLabel,
  readingHints,
  ruled,
  summaryOf,
} from "./labels.ts";
import type { Mode } from "./mode.ts";
import { createMoves, foldAtHand, toSection } from "./moves.ts";
import { createProgress } from "./progress.ts";
import { createSearch, typeSearch } from "./search.ts";
import { threadCommands } from "./thread-keys.ts";
import { createViewport } from "./viewport.ts";

export interface Reader {
  isOpen: boolean;
  /** Takes every key, so that none reaches the answer. It returns false only for the keys that open the help or the page. */
  handle(input: Input, data: string): boolean;
  render(width: number, height: number, focused: boolean): string[];
  hints(): Hint[];
  /** The comment, search or filter that is being typed. */
  writing(): Writing | undefined;
  scroll(lines: number): void;
  /**
   * The lines above a question's options, which say what has changed and what there is to read. `hasLong` is true if
   * some document is too long to be shown anywhere but in the reader.
   */
  summary(isFirst: boolean, hasLong: boolean): string[];
  invalidate(): void;
}

/** The wizard handles these keys itself, also while the reader is open. */
const WIZARD_KEYS = ["help", "open"];
const TO_QUESTION = ["enter", "escape", "tab", "read"];

export function createReader(
  ask: Ask,
  controller: Controller,
  tui: TUI,
  layout: TextLayout,
  files: AutocompleteProvider,
): Reader {
  const { theme } = layout;
  const contents = createContents(ask, controller, layout);
  const reviews = contents.reviews();
  const hasRound = reviews.some(({ round }) => round?.earlier);
  const isDiff = reviews.some(({ version }) => version.parts);
  const progress = createProgress(contents);
  const view = createViewport(contents, progress, hasRound ? 4 : 2);
  const search = createSearch(contents, view, () => tui.requestRender());
  const moves = createMoves(contents, view, controller);
  let mode: Mode | undefined;
  let page = 10;

  for (const { repository } of contents.documents) repository?.subscribe(() => tui.requestRender());

  const enter = (next: Mode | undefined): void => {
    mode = next;
  };

  const keys: Partial<Record<Input["name"], () => void>> = {
    up: () => view.scroll(-1),
    down: () => view.scroll(1),
    lineUp: () => view.scroll(-1),
    lineDown: () => view.scroll(1),
    pageUp: () => view.scroll(-page),
    pageDown: () => view.scroll(page),
    left: () => view.pan(-PAN_COLUMNS),
    right: () => view.pan(PAN_COLUMNS),
    shiftUp: () => toSection(view, -1),
    shiftDown: () => toSection(view, 1),
    home: () => view.toEdge("home"),
    end: () => view.toEdge("end"),
    note: () => enter(pickPassage({ contents, view, controller, createBox: () => createTextBox(tui, theme, files) })),
    other() {},
  };

  /** What a letter does, if it is a command here. The letters are those of a pager, and of the page. */
  function letterCommand(letter: string): (() => void) | undefined {
    if (letter.length !== 1) return undefined;
    const commands: Record<string, (() => void) | undefined> = {
      " ": keys.pageDown,
      j: keys.down,
      k: keys.up,
      "/": () => enter(typeSearch(search, createTextBox(tui, theme))),
      ...(isDiff && { f: () => enter(listFiles(contents, view, controller, createTextBox(tui, theme), theme)) }),
      ...(foldAtHand(contents, view) && { [MOVE_KEYS.fold]: moves.fold }),
      ...(search.status() && { n: () => search.step(1), N: () => search.step(-1) }),
    };
    const move = moveFor(letter, reviews);
    return commands[letter] ?? (move && moves[move]);
  }

  function whileScrolling(input: Input): boolean {
    const { name } = input;
    const typed = { at: performance.now(), inDocument: true };
    // In the middle of other typing, a letter is text and never a command.
    const { run } = controller.steps;
    const isAlone = name === "char" && !isInRun(run, typed.at, true);
    const letter = isAlone ? input.text : "";
    if (WIZARD_KEYS.includes(name) || letter === "?") return false;
    search.stopWaiting();
    const command = letterCommand(letter) ?? keys[name] ?? threadCommands(view, controller)[name];
    if (command) {
      controller.dispatch(letter.trim() ? { type: "command", text: letter, at: typed.at } : { type: "endRun" });
      command();
      if (mode) controller.dispatch({ type: "endRun" });
    } else if ("text" in input)
      controller.dispatch({ type: name === "char" ? "key" : "paste", text: input.text, ...typed });
    else if (name === "backspace") controller.dispatch({ type: "backspace", ...typed });
    else {
      controller.dispatch({ type: "endRun" });
      if (name === "escape" && search.status()) search.start("");
      else if (TO_QUESTION.includes(name)) reader.isOpen = false;
      else controller.dispatch({ type: "tell", hint: `${keyInProse("enter")} goes to the question.` });
    }
    return true;
  }

  function textLines(width: number, height: number): string[] {
    search.catchUp();
    const { from = -1, to = -1 } = mode?.picked?.() ?? {};
    if (to >= 0) view.reveal(to, height);
    function gutter(item: Item, index: number, line: number): string {
      const isPicked = Math.min(from, to) <= index && index <= Math.max(from, to);
      const pointer = item === view.target() && line === 0 && theme.fg("muted", "›");
      const comment = isCommented(item, controller.steps) && theme.fg("accent", "▌");
      const thread = hasOpenThread(item, controller.steps) && theme.fg("dim", "▌");
      const mark = isPicked ? theme.fg("accent", "›") : comment || pointer || thread || " ";
      return `${mark} ${hasRound ? changeMark(item, theme) : ""}`;
    }
    return view.render(width, height, gutter).map(search.mark);
  }

  const reader: Reader = {
    isOpen: false,
    handle(input, data) {
      if (!mode) return whileScrolling(input);
      if (!mode.writing && WIZARD_KEYS.includes(input.name)) return false;
      mode = mode.handle(input, data);
      return true;
    },
    writing: () => mode?.writing?.(),
    scroll(lines) {
      if (!mode?.writing) mode = undefined;
      search.stopWaiting();
      view.scroll(lines);
    },
    render(width, height, focused) {
      const open = mode?.writing?.();
      const hasRules = height > 5;
      const box = open?.box.render(width, Math.max(1, Math.floor(height / 3)), focused) ?? [];
      if (open && hasRules) box.unshift(ruled(open.caption, width, theme));
      const room = Math.max(1, height - box.length - Number(hasRules));
      page = Math.max(1, room - 1);
      const lines = mode?.render?.(width, room) ?? textLines(width, room);
      const status = mode?.status?.();
      const place = mode?.render
        ? listPlace(contents, status ?? "")
        : (status ?? positionLabel(contents, view, progress, search.status(), width));
      return [...(hasRules ? [ruled(place, width, theme)] : []), ...lines, ...box];
    },
    hints: () => mode?.hints() ?? readingHints(contents, view, search.status() !== ""),
    summary: (isFirst, hasLong) => summaryOf(contents, progress, controller.steps, { isFirst, hasLong }, theme),
    invalidate: contents.forget,
  };
  return reader;
}
