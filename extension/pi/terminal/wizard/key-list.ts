// The list of all keys, as the user has them.
import { capitalised, type KeyName, keyInProse, keyLabels, pairLabel } from "../kit/bindings.ts";
import { hang, type TextLayout } from "../kit/text-layout.ts";
import type { Body } from "./question-view.ts";

const all = (...names: KeyName[]): string => capitalised(names.flatMap((name) => keyLabels(name)).join(" "));
const pair = (one: KeyName, other: KeyName): string => capitalised(pairLabel(one, other));

function keyRows(): [keys: string, does: string][] {
  return [
    ["A digit", "Choose that option. Several toggle several"],
    ["y, n", "Choose Yes or No, on a confirm"],
    [all("up", "down"), "Move"],
    ["Space", "Choose or toggle"],
    ["Other keys", "Write, from the first key: 15 and 2FA are text"],
    ["Backspace", "Undo the last key"],
    [all("enter"), "Next, or send"],
    [all("newline"), "New line"],
    [all("undo"), "Bring back what typing replaced"],
    [all("escape"), "Back. If Pi is not waiting, fold the ask above the prompt"],
    [all("tab", "left", "right"), "Change question"],
    [all("fold"), "Fold to a line, to see the conversation, and back"],
    [all("pageUp", "pageDown"), `Scroll, as do ${pair("lineUp", "lineDown")}`],
    [all("external"), "Write in the external editor"],
    ["@", "Complete a file name"],
    [all("note"), "Note"],
    [all("skip"), "Skip"],
    [all("delegate"), "You decide; on the review, accept the recommendations"],
    [all("reply"), "Reply instead"],
    [all("open"), "Open the page, or with no browser copy its link"],
    [all("read"), "Read the context or file, and comment on it"],
    [pair("shiftLeft", "shiftRight"), "Move a wide drawing sideways"],
    [all("unsent"), "Open Unsent, to use, copy or discard text that has no place"],
    [all("startOver"), "Move what was restored to Unsent"],
    [all("recap"), "Go to the review"],
    [pair("shiftUp", "shiftDown"), "In a ranking, move the option"],
    [`${pair("left", "right")} Space`, "In a list, reach a row's options and Other"],
    [all("fill"), "In a list, give the remaining rows the last answer"],
    [keyInProse("interrupt"), "Cancel at once"],
  ];
}

function readerRows(): [keys: string, does: string][] {
  return [
    [all("enter", "tab", "escape"), "Go to the question"],
    [`${all("up", "down")} j k`, "Scroll by a line"],
    [`${all("pageUp", "pageDown")} Space`, "Scroll by a page"],
    [all("home", "end"), "Go to the top or the end"],
    [pair("shiftUp", "shiftDown"), "Go to the previous or next section"],
    ["/", `Search. Then n and N go from match to match, until ${keyInProse("escape")}`],
    ["] [", "Next and previous change since your last review"],
    ["c", "Hide or show the marks of those changes"],
    [all("note"), `Pick a passage with ${pair("up", "down")}, then type a comment`],
    ["Space", "While picking, start a range"],
    [all("enter", "backspace"), "While picking, edit or remove a comment"],
    ["t T", `Next and previous open thread. To answer it, press ${keyInProse("note")} and type`],
    [all("resolve"), "Resolve the thread, or open it again"],
    [all("sendAgain"), "Send your last comment in the thread again"],
    ["n p", "Next and previous file of a diff"],
    ["f", "List the files"],
    ["v", "Mark the file Viewed, which folds it"],
    ["x", "Fold or unfold the file, the thread, or a list above the document"],
    ["e E", "In changes from git, show more lines, or the whole file"],
    ["a", "In changes from git, switch between All changes and Since my last review"],
    [pair("left", "right"), "Move a wide drawing sideways"],
    [all("open"), "Open the page, or with no browser copy its link"],
    [all("fold"), "Fold to a line, to see the conversation, and back"],
    [keyInProse("interrupt"), "Cancel at once"],
  ];
}

export function helpBody(width: number, { theme }: TextLayout, inReader: boolean, forward?: string): Body {
  const rows = inReader ? readerRows() : keyRows();
  if (forward) rows.unshift(["Over SSH", forward]);
  const column = Math.min(Math.floor(width / 3), Math.max(...rows.map(([keys]) => keys.length)) + 2);
  const lines = rows.flatMap(([keys, does]) => {
    // Keys that are too many for their column go above what they do.
    const above = keys.length < column ? [] : hang("", theme.fg("accent", keys), width);
    return [...above, ...hang(theme.fg("accent", (above.length > 0 ? "" : keys).padEnd(column)), does, width)];
  });
  return { lines };
}
