// The browser copies only what is drawn, and a selection can span the empty boxes of a long diff.
import type { DiffFile } from "../../shared/review/diff.ts";
import type { DiffState } from "./state.ts";

/** What a box from one line to another would add to a copy of this file. */
function textOf(diff: DiffState, file: DiffFile, from: number, to: number): string[] {
  if (file.lastLine < from || to < file.line) return [];
  const header = from <= file.line ? [file.path] : [];
  if (diff.folded.value.has(file.line)) return header;
  if (file.pending) return [...header, "(not loaded yet)"];
  // Side by side, a selection stays in the column in which it began.
  const hasSides = diff.sideBySide.value && file.status !== "added" && file.status !== "deleted";
  const column = hasSides && diff.body.current?.dataset.column;
  const otherSide = { old: "added", new: "removed" }[column || ""];
  const rows = file.rows.filter(({ line, kind }) => from <= line && line <= to && kind !== otherSide);
  return [...header, ...rows.map(({ text }) => text)];
}

/** Puts the text of each selected box beside it, unseen, until the browser has made its copy. */
export function fillSelection(diff: DiffState): void {
  for (const box of diff.body.current?.querySelectorAll<HTMLElement>(".is-far") ?? []) {
    if (!getSelection()?.containsNode(box)) continue;
    const lines = diff.files.value.flatMap((file) =>
      textOf(diff, file, Number(box.dataset.from), Number(box.dataset.to)),
    );
    const filler = document.createElement("pre");
    filler.textContent = lines.map((line) => `${line}\n`).join("");
    filler.style.cssText = "position: fixed; opacity: 0";
    box.before(filler);
    setTimeout(() => filler.remove());
  }
}
