// The wizard's screen for a long context or a file, where passages take comments.

import { randomUUID } from "node:crypto";
import { type AutocompleteProvider, type TUI, visibleWidth } from "@mariozechner/pi-tui";
import { rewritten } from "../../../../shared/ask/comment.ts";
import type { Document } from "../../../../shared/ask/documents.ts";
import { titleOf } from "../../../../shared/ask/question.ts";
import type { Comment } from "../../../../shared/ask/schema.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { isInRun } from "../../../../shared/steps/run.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyInProse, keyLabel, pairLabel } from "../kit/bindings.ts";
import type { Input } from "../kit/keys.ts";
import { createTextBox, type TextBox, type Writing } from "../kit/text-box.ts";
import { clip, PAN_COLUMNS, type TextLayout } from "../kit/text-layout.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import { createSearch } from "./search.ts";
import { createViewport } from "./viewport.ts";

export interface Reader {
  isOpen: boolean;
  /** False for a key that opens the help or the page. No key reaches the answer. */
  handle(input: Input, data: string): boolean;
  render(width: number, height: number, focused: boolean): string[];
  hints(): Hint[];
  /** The comment or the search that is being typed. */
  writing(): Writing | undefined;
  scroll(lines: number): void;
  /** For above the options: what there is to read, and how much of it has not been on screen. */
  summary(): string;
}

/** They work the same over the reader. */
const WIZARD_KEYS = ["help", "open"];
const TO_QUESTION = ["enter", "escape", "tab", "read"];
/** As in a pager. They are text in the middle of other typing. */
const LETTERS: Record<string, Command> = {
  " ": "pageDown",
  j: "down",
  k: "up",
  "/": "search",
  n: "nextMatch",
  N: "previousMatch",
  "?": "help",
};

type Command = Input["name"] | "search" | "nextMatch" | "previousMatch";

export function createReader(
  documents: Document[],
  controller: Controller,
  tui: TUI,
  layout: TextLayout,
  files: AutocompleteProvider,
): Reader {
  const { theme } = layout;
  const view = createViewport(documents, () => controller.steps.comments, layout);
  let picked: number | undefined;
  let writing: { id: string; comment: Comment; box: TextBox } | undefined;
  const search = createSearch(view);
  /** The box of a search that is being typed. */
  let query: TextBox | undefined;
  let page = 10;

  function pick(index: number): void {
    picked = Math.max(0, Math.min(index, view.passages().length - 1));
    view.reveal(picked);
  }

  function write(index: number): void {
    const passage = view.passages()[index];
    if (!passage) return;
    const { document, block } = passage;
    const fresh = { source: document.source, line: block.line, quote: block.source, text: "" };
    const [id, comment] = passage.comment ?? [`c${randomUUID()}`, fresh];
    writing = { id, comment, box: createTextBox(tui, theme, files) };
  }

  /** The box shows the draft, which the page may have changed. */
  function boxOf({ id, box }: NonNullable<typeof writing>): TextBox {
    const saved = controller.steps.comments[id]?.text;
    if (saved !== undefined || box.text().trim()) box.setText(saved ?? "");
    return box;
  }

  function whileWriting(open: NonNullable<typeof writing>, input: Input, data: string): void {
    if (input.name === "enter" || input.name === "escape") {
      [writing, picked] = [undefined, undefined];
      const { id, comment } = open;
      if (!controller.steps.comments[id]) controller.dispatch({ type: "removeComment", id, comment });
      return;
    }
    const box = boxOf(open);
    box.edit(input, data);
    save(open, box.text());
  }

  function save({ id, comment }: NonNullable<typeof writing>, text: string): void {
    controller.dispatch({ type: "comment", id, comment: rewritten(comment, text) });
  }

  function toHeading(by: 1 | -1): void {
    const headings = view.passages().flatMap(({ block, comment, document }, index) => {
      const starts = block.heading ?? (document.language === "diff" && block.source.startsWith("+++ "));
      return starts && !comment && by * (index - view.top) > 0 ? index : [];
    });
    view.jump(headings.at(by > 0 ? 0 : -1) ?? (by > 0 ? view.passages().length - 1 : 0));
  }

  function whileSearching(box: TextBox, input: Input, data: string): void {
    const closes = input.name === "escape" || (input.name === "backspace" && !box.text());
    if (closes || input.name === "enter") {
      search.start(closes ? "" : box.text());
      query = undefined;
    } else box.edit(input, data);
  }

  function commandOf(input: Input): Command {
    if (input.name !== "char" || isInRun(controller.steps.run, performance.now(), true)) return input.name;
    const command = LETTERS[input.text] ?? "char";
    return command.endsWith("Match") && !search.status() ? "char" : command;
  }

  function navigate(name: Command): void {
    const lines = { up: -1, lineUp: -1, down: 1, lineDown: 1, pageUp: -page, pageDown: page }[name as string];
    if (lines) view.scroll(lines);
    else if (name === "left" || name === "right") view.pan(name === "left" ? -PAN_COLUMNS : PAN_COLUMNS);
    else if (name === "shiftUp" || name === "shiftDown") toHeading(name === "shiftUp" ? -1 : 1);
    else if (name === "home") view.jump(0);
    else if (name === "end") view.toEnd();
    else if (name === "search") query = createTextBox(tui, theme);
    else if (name === "nextMatch" || name === "previousMatch") search.step(name === "nextMatch" ? 1 : -1);
    else if (name === "escape" && search.status()) search.start("");
    else if (TO_QUESTION.includes(name)) reader.isOpen = false;
    else if (name !== "other")
      controller.dispatch({ type: "tell", hint: `${keyInProse("enter")} goes to the question.` });
  }

  function command(name: Command): void {
    controller.dispatch({ type: "endRun" });
    if (picked !== undefined && (name === "up" || name === "down")) pick(picked + (name === "up" ? -1 : 1));
    else if (picked !== undefined && (name === "enter" || name === "note")) write(picked);
    else if (picked !== undefined && name === "escape") picked = undefined;
    else if (name === "note") pick(view.top);
    else {
      picked = undefined;
      navigate(name);
    }
  }

  function handle(input: Input, data: string): boolean {
    const name = commandOf(input);
    const typed = { at: performance.now(), inDocument: true };
    const isText = "text" in input && name === input.name;
    if (isText && !writing && picked !== undefined) write(picked);
    if (writing) whileWriting(writing, input, data);
    else if (query) whileSearching(query, input, data);
    else if (WIZARD_KEYS.includes(name)) return false;
    else if (isText) controller.dispatch({ type: input.name === "char" ? "key" : "paste", text: input.text, ...typed });
    else if (name === "backspace") controller.dispatch({ type: "backspace", ...typed });
    else {
      command(name);
      if (input.name === "char" && (name === "up" || name === "down"))
        controller.dispatch({ type: "scrolled", text: input.text, at: typed.at });
    }
    return true;
  }

  function ruled(label: string, width: number): string {
    const rest = "─".repeat(Math.max(0, width - visibleWidth(label) - 2));
    return theme.fg("borderMuted", "──") + theme.fg("muted", label) + theme.fg("borderMuted", rest);
  }

  const reader: Reader = {
    isOpen: false,
    handle,
    writing() {
      const [open, box] = [writing, query];
      if (box) return { box, save: (text) => box.setText(text) };
      return open && { box: boxOf(open), save: (text) => save(open, text) };
    },
    scroll(lines) {
      if (!writing) picked = undefined;
      view.scroll(lines);
    },
    render(width, height, focused) {
      const { questions, step } = controller.steps;
      const question = questions[step];
      const title = clip(layout.title(excerpt(question ? titleOf(question) : "Send these answers?", 300)), width);
      const open = writing ? boxOf(writing) : query;
      const box = open?.render(width, Math.max(1, Math.floor(height / 3)), focused) ?? [];
      if (open && height > 6) box.unshift(ruled(writing ? " Comment " : " Search ", width));
      const room = Math.max(1, height - box.length - 1 - Number(height > 6));
      page = Math.max(1, room - 1);
      if (writing && picked !== undefined) view.reveal(picked);
      const lines = view.render(width, room, picked).map(search.mark);
      const [left, total] = view.unread();
      const name = view.passages()[view.top]?.document.name ?? "";
      const progress = left > 0 ? `${Math.floor((100 * (total - left)) / total)}% read` : "all read";
      const place = ` ${excerpt(name, Math.max(8, width - 24))} · ${search.status() || progress} `;
      const rule = height > 6 ? [ruled(place, width)] : [];
      return [title, ...rule, ...lines, ...box];
    },
    hints() {
      if (writing)
        return [
          [keyLabel("enter", true), "save"],
          [keyLabel("newline"), "new line"],
          [keyLabel("external"), "editor"],
          ["no text", "removes it"],
        ];
      if (query)
        return [
          [keyLabel("enter", true), "find"],
          [keyLabel("escape", true), "close"],
        ];
      if (picked !== undefined)
        return [
          [keyLabel("enter"), view.passages()[picked]?.comment ? "edit" : "comment"],
          [pairLabel("up", "down"), "pick"],
          [keyLabel("escape"), "back"],
        ];
      const matches: Hint[] = search.status() ? [["n/N", "match"]] : [];
      const sideways: Hint[] = view.cut ? [[pairLabel("left", "right"), "sideways"]] : [];
      return [
        [keyLabel("enter"), "answer"],
        ...matches,
        [pairLabel("up", "down"), "scroll"],
        [keyLabel("note"), "comment"],
        ["/", "search"],
        ...sideways,
        [keyLabel("fold"), "fold"],
        ["space", "page"],
        [pairLabel("shiftUp", "shiftDown"), "section"],
      ];
    },
    summary() {
      const [left, total] = view.unread();
      const comments = Object.keys(controller.steps.comments).length;
      const parts = [
        left > 0 ? `${left} of ${count(total, "line")} unread` : "All read",
        comments > 0 && count(comments, "comment"),
      ];
      return `${theme.fg(left > 0 ? "warning" : "muted", parts.filter(Boolean).join(" · "))}  ${theme.fg("muted", keyLabel("read"))} ${theme.fg("dim", "read")}`;
    },
  };
  return reader;
}
