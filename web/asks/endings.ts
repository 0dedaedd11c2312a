import type { EndedAsk } from "../../shared/protocol/messages.ts";
import type { PageAsk } from "./page-ask.ts";
import { takeStashes } from "./stash.ts";

/** Without `status`, its agent went away and never said how it ended. */
export type ReportedEnding = Pick<EndedAsk, "id" | "title"> & Partial<EndedAsk>;

/** How an ask ended, for this tab. */
export interface Ending extends ReportedEnding {
  agent: string;
  byYou: boolean;
  /** This tab was sending too, and lost. */
  tooLate: boolean;
  /** All that the user wrote and the model did not get. */
  unsent: string;
  /** Some of that is nowhere but here. */
  onlyHere: boolean;
}

/** `ask` is what this tab held of it, if anything. */
export function endingOf(agent: string, reported: ReportedEnding, page: string, ask: PageAsk | undefined): Ending {
  const byYou = reported.by === page;
  const tooLate = !byYou && ask !== undefined && ask.sending.value !== "idle";
  const onlyHere = ask !== undefined && (tooLate || ask.hasUnsaved());
  const held = onlyHere || !(reported.status === "answered" || reported.replied) ? ask?.copy() : "";
  ask?.dispose();
  const stashed = takeStashes((stash) => stash.ask === reported.id).map(({ text }) => text);
  const offered = ask?.steps.offers.flatMap(({ text, earlier }) => (earlier || !text ? [] : text)) ?? [];
  const texts = [held || (stashed.length > 0 ? "" : reported.unsent), ...stashed, ...offered];
  const unsent = texts.filter(Boolean).join("\n\n");
  return { ...reported, agent, byYou, tooLate, unsent, onlyHere: onlyHere || stashed.length + offered.length > 0 };
}
