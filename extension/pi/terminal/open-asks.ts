// The lines above Pi's prompt: the asks that are open without a call, and the answers that have not arrived yet.
import type { ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import type { AskLife } from "../../../server/store/life.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { count } from "../../../shared/text/text.ts";
import { isTui } from "../lines.ts";
import { clip, widthOf } from "./kit/wrap.ts";

const WIDGET = "pi-ask-web-open";
const SHORTEST_SUBJECT = 12;

export interface Line {
  mark: "?" | "✓" | "…";
  status: string;
  /** The first part to be cut in a narrow terminal. */
  subject: string;
  /** What Alt+R does. */
  offer?: string;
}

export const STARTING_LINE: Line = { mark: "…", status: "Opening your review", subject: "" };

export const isOpen = (ask: AskLife): boolean => !ask.signal.aborted;

/** Whether the user's answer or reply is to reach Pi as a message, and has not arrived yet. */
export function isOnItsWay(ask: AskLife): boolean {
  const { status, replied } = ask.stored.state.ended ?? {};
  const isLate = ask.wentOn !== undefined || canTakeBack(ask);
  return isLate && (status === "answered" || replied === true);
}

export const canTakeBack = ({ stored }: AskLife): boolean => stored.state.ended?.progress?.stage === "sent";

/** An ask's name: its first question, and how many follow. */
export function subjectOf({ questions }: AskLife): string {
  const [first, ...rest] = questions;
  const title = first ? plainTitle(excerpt(titleOf(first), 200)) : "";
  return rest.length > 0 ? `${title} (+${rest.length})` : title;
}

const waitsFor = ({ stored }: AskLife): string => stored.state.ended?.progress?.waitsFor ?? "Pi to read it";

export const progressOf = (ask: AskLife): string => `Sent. It waits for ${waitsFor(ask)}.`;

/** What to say about an approval that has come back to the user, if this is one. */
export function whyReturned({ wentOn, questionnaire }: Pick<AskLife, "wentOn" | "questionnaire">): string | undefined {
  if (!wentOn?.returned) return undefined;
  if (questionnaire.changes) return "Not sent: the repository changed.";
  return `Not sent: the file ${wentOn.returned === "gone" ? "is gone" : "changed"}.`;
}

function openLine(asks: AskLife[], isChoice: boolean): Line[] {
  // The user believes that a returned approval is on its way, so a newer ask must not hide it.
  const named = asks.findLast(whyReturned) ?? asks.at(-1);
  if (!named) return [];
  const hasGoneOn = named.wentOn?.why === "timed_out" || named.wentOn?.why === "left";
  const news = whyReturned(named) ?? (hasGoneOn ? "Pi went on without an answer:" : undefined);
  const status = count(asks.length, "open ask") + (news ? `. ${news}` : ":");
  return [{ mark: "?", status, subject: subjectOf(named), offer: isChoice ? "choose" : "answer" }];
}

function sentLine(asks: AskLife[]): Line[] {
  const newest = asks.at(-1);
  if (!newest) return [];
  const status =
    asks.length > 1 ? `${asks.length} answers sent. The last waits for ${waitsFor(newest)}.` : progressOf(newest);
  return [{ mark: "✓", status, subject: subjectOf(newest), offer: asks.some(canTakeBack) ? "take back" : "copy" }];
}

export function linesFor(held: AskLife[]): Line[] {
  const open = held.filter(isOpen);
  const sent = held.filter(isOnItsWay);
  return [...openLine(open, open.length + sent.length > 1), ...sentLine(sent)];
}

/** For an ask whose call waits while the user is still typing in another. */
export function nextLine(ask: AskLife): Line {
  return { mark: "?", status: "Pi waits for this next:", subject: subjectOf(ask) };
}

/** On one row if the subject keeps some room there, and else on two. */
function draw({ mark, status, subject, offer }: Line, width: number, theme: Theme): string[] {
  const start = ` ${theme.fg(mark === "✓" ? "success" : "accent", theme.bold(mark))} ${theme.fg("muted", status)}`;
  const key = offer ? `  ${theme.fg("muted", "alt+r")} ${theme.fg("dim", offer)}` : "";
  const row = (lead: string): string => `${lead} ${clip(subject, Math.max(1, width - widthOf(lead + key) - 2))}${key}`;
  const fits = !offer || widthOf(start + key) + SHORTEST_SUBJECT + 2 <= width;
  return (fits ? [row(start)] : [start, row("  ")]).map((line) => clip(line, width));
}

/** An RPC client takes only strings and has no Alt+R, so it is given the page's link. */
export function showLines(ctx: ExtensionContext, lines: Line[], link: string | undefined): void {
  if (lines.length === 0) ctx.ui.setWidget(WIDGET, undefined);
  else if (isTui(ctx)) {
    ctx.ui.setWidget(WIDGET, (_tui, theme) => ({
      render: (width) => lines.flatMap((line) => draw(line, width, theme)),
      invalidate() {},
    }));
  } else {
    const texts = lines.map(({ status, subject }) => `${status} ${subject}`);
    ctx.ui.setWidget(WIDGET, link ? [...texts, `On the page: ${link}`] : texts);
  }
}
