// The wizard's screen for a long context or a file, where passages take comments.

import { randomUUID } from "node:crypto";
import { type AutocompleteProvider, type TUI, visibleWidth } from "@mariozechner/pi-tui";
import { rewritten } from "../../../../shared/ask/comment.ts";
import type { Document } from "../../../../shared/ask/documents.ts";
import { titleOf } from "../../../../shared/ask/question.ts";
import type { Comment } from "../../../../shared/ask/schema.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import type { Input } from "../kit/keys.ts";
import { createTextBox, type TextBox, type Writing } from "../kit/text-box.ts";
import { clip, PAN_COLUMNS, type TextLayout } from "../kit/text-layout.ts";
import type { Hint } from "../wizard/kinds/view.ts";
import { createViewport } from "./viewport.ts";

export interface Reader {
  isOpen: boolean;
  /** False for a key that is not the reader's. One that is the question's closes it. */
  handle(input: Input, data: string): boolean;
  render(width: number, height: number, focused: boolean): string[];
  hints(): Hint[];
  /** The comment that is being written. */
  writing(): Writing | undefined;
  scroll(lines: number): void;
  /** For above the options: what there is to read, and how much of it has not been on screen. */
  summary(): string;
}

/** They work the same over the reader. */
const WIZARD_KEYS = ["help", "open", "other"];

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
      return starts && !comment && by * (index - view.shown.first) > 0 ? index : [];
    });
    view.jump(headings.at(by > 0 ? 0 : -1) ?? (by > 0 ? view.passages().length - 1 : 0));
  }

  function handle(input: Input, data: string): boolean {
    const name = input.name === "char" && input.text === " " ? "pageDown" : input.name;
    if (writing) whileWriting(writing, input, data);
    else if (WIZARD_KEYS.includes(name)) return false;
    else if (picked !== undefined && (name === "up" || name === "down")) pick(picked + (name === "up" ? -1 : 1));
    else if (picked !== undefined && (name === "enter" || name === "note")) write(picked);
    else if (picked !== undefined && name === "escape") picked = undefined;
    else if (name === "note") pick(view.shown.first);
    else {
      picked = undefined;
      const lines = { up: -1, lineUp: -1, down: 1, lineDown: 1, pageUp: -page, pageDown: page }[name as string];
      if (lines) view.scroll(lines);
      else if (name === "left" || name === "right") view.pan(name === "left" ? -PAN_COLUMNS : PAN_COLUMNS);
      else if (name === "shiftUp" || name === "shiftDown") toHeading(name === "shiftUp" ? -1 : 1);
      else {
        reader.isOpen = false;
        return ["enter", "escape", "tab", "read"].includes(name);
      }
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
      const open = writing;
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
      const box = writing ? boxOf(writing).render(width, Math.max(1, Math.floor(height / 3)), focused) : [];
      if (writing && height > 6) box.unshift(ruled(" Comment ", width));
      const room = Math.max(1, height - box.length - 1 - Number(height > 6));
      page = Math.max(1, room - 1);
      if (writing && picked !== undefined) view.reveal(picked);
      const lines = view.render(width, room, picked);
      const [left, total] = view.unread();
      const name = view.passages()[view.shown.first]?.document.name ?? "";
      const place = ` ${excerpt(name, Math.max(8, width - 24))} · ${left > 0 ? `${Math.floor((100 * (total - left)) / total)}% read` : "all read"} `;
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
      if (picked !== undefined)
        return [
          [keyLabel("enter"), view.passages()[picked]?.comment ? "edit" : "comment"],
          [pairLabel("up", "down"), "pick"],
          [keyLabel("escape"), "back"],
        ];
      const sideways: Hint[] = view.cut ? [[pairLabel("left", "right"), "sideways"]] : [];
      return [
        [keyLabel("enter"), "answer"],
        [pairLabel("up", "down"), "scroll"],
        [keyLabel("note"), "comment"],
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
