// What the wizard says above its keys: that it waits, why a key did nothing, and what was restored or not kept.

import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../../shared/ask/ask.ts";
import { hasDrafts } from "../../../../shared/ask/draft.ts";
import type { WentOn } from "../../../../shared/ask/schema.ts";
import { plainTitle } from "../../../../shared/markdown/title.ts";
import { questionNotice } from "../../../../shared/steps/progress.ts";
import type { Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { capitalised, keyInProse, keyLabel } from "../kit/bindings.ts";
import { clip, wrap } from "../kit/text-layout.ts";
import { whyReturned } from "../open-asks.ts";

export function waitingNotice(): string {
  // Name the keys that work in a text box. A plain letter that the user has bound would count as typing here.
  const [up, down, tab] = (["up", "down", "tab"] as const).map((name) => capitalised(keyLabel(name, true)));
  return `Waiting while you type. Press ${up}, ${down} or ${tab} to answer.`;
}

/** The notices, with the most urgent first. `room` is how many lines they may take. */
export function noticeLines(steps: Steps, waiting: boolean, width: number, room: number, theme: Theme): string[] {
  const entries = steps.prompt ? [] : Object.values(steps.unsent);
  const last = entries.at(-1);
  const fate = last?.forPrompt
    ? "It joins your prompt afterwards."
    : `${keyInProse("unsent")} opens Unsent (${entries.length}).`;
  const clears = hasDrafts(steps.questions, steps) ? ` ${keyInProse("startOver")} clears.` : "";
  const notes = [
    steps.restored && steps.restored + clears,
    last && `${last.reason}: “${excerpt(last.text, 40)}” ${fate}`,
  ];
  const warning = waiting ? waitingNotice() : steps.hint || questionNotice(steps);
  const lines = warning ? wrap(theme.fg("warning", warning), width) : [];
  const more = notes.flatMap((note) => (note ? wrap(theme.fg("muted", note), width) : []));
  return [...lines, ...more].slice(0, room);
}

const WHAT_HAPPENED: Record<WentOn["why"], string> = {
  pending: "Pi asked without waiting.",
  timed_out: "Pi went on without an answer.",
  left: "Pi went on without an answer.",
  started: "Pi gets nothing until you send.",
};

/** What has happened to the ask's call, and what Pi has said since, in at most `room` lines. */
export function wentOnLines(ask: Ask, width: number, room: number, theme: Theme): string[] {
  const { wentOn } = ask;
  if (!wentOn) return [];
  const what = whyReturned(ask) ?? WHAT_HAPPENED[wentOn.why];
  const said = wentOn.said
    ? `It said: “${plainTitle(excerpt(wentOn.said, 600))}”`
    : "Your answer will reach it as a message.";
  const lines = wrap(`${theme.fg("warning", what)} ${theme.fg("muted", said)}`, width);
  if (lines.length <= room) return lines;
  return [...lines.slice(0, room - 1), clip(lines.slice(room - 1).join(" "), width)];
}
