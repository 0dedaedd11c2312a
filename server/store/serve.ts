// What a page is told about an ask, and what its messages do. The ask's agent runs this while it is connected, and
// otherwise the server does, so an ask has one writer at a time.
import { randomUUID } from "node:crypto";
import { batchProblem } from "../../shared/ask/accept.ts";
import { changesBetween, hasSecret, keyOf, type Update, withChange } from "../../shared/ask/edits.ts";
import type { Refusal } from "../../shared/ask/outcome.ts";
import type { Change, Edit } from "../../shared/ask/schema.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import type { AskState } from "../../shared/ask/state.ts";
import { TICKET_MS } from "../../shared/protocol/constants.ts";
import type { AgentMessage, AskSnapshot, EndedAsk } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { describeDrafts } from "../../shared/result/to-answer.ts";
import { isBlank } from "../../shared/text/excerpt.ts";
import { keepsDrafts, shortTitle } from "./endings.ts";
import { type Ended, keepsOpenThreads } from "./format.ts";
import type { AskLife, LifeEvent } from "./life.ts";
import { loadText } from "./texts.ts";
import { verdictOf } from "./verdict.ts";
import { isUnwrittenWait } from "./waits.ts";

/** One connection of a tab. */
export interface Page {
  id: string;
  /** Its link opens every agent. */
  all?: boolean;
  /** Its link opens this ask alone, so it is no tab in which a later ask would show. */
  only?: string;
  send(message: AgentMessage): void;
}

/** A message ends with what the agent wants to know. A closing fence or a rule is passed over. */
function lastLineOf(message = ""): string | undefined {
  const lines = message.slice(-2000).split("\n");
  return lines.findLast((line) => !isBlank(line.replace(/[`~*_|-]/g, "")));
}

/** The first question. Every reply to an agent's message has the same question, so that message names it instead. */
function titleOf({ questions: [first], stored }: AskLife): string {
  const isAboutMessage = isStartedByUser(stored.state.wentOn) && stored.state.path === undefined;
  const question = (isAboutMessage && lastLineOf(stored.documents().context)) || first?.question;
  return question ? shortTitle({ question }) : "";
}

/** Everything that a page needs to draw an open ask. */
export function snapshotOf(ask: AskLife): AskSnapshot {
  const { id, key, askedAt, sessionFile, wait, wentOn } = ask.stored.state;
  // An ask that is only in its agent's memory cannot be sent once that agent has gone.
  const lateRoute = sessionFile ? ask.stored.state.lateRoute : undefined;
  const times = { remaining: ask.remaining(), age: Date.now() - askedAt };
  return {
    ...ask.stored.documents(),
    ...ask.state,
    ...times,
    id,
    title: titleOf(ask),
    key,
    wait,
    lateRoute,
    wentOn,
  };
}

function shownProgress({ isHeld, stored }: AskLife, { progress }: Ended): Ended["progress"] {
  const { lateRoute } = stored.state;
  if (progress?.stage !== "sent") return progress;
  if (isHeld) return lateRoute?.atOnce ? { stage: "confirming" } : progress;
  // What an agent said that it waits for no longer holds once it has let go of the ask.
  return progress.lasts ? progress : { stage: "sent", waitsFor: lateRoute?.waitsFor };
}

function endingOf(ask: AskLife, ended: Ended): EndedAsk {
  const { state } = ask.stored;
  const { id, info, about, askedAt, round, key, unsent, wait, wentOn } = state;
  const { status, at, by, got, replied, held, tooLate, continued } = ended;
  const progress = shownProgress(ask, ended);
  const how = { status, at, by, got, replied, held, tooLate, continued, progress, isLate: wentOn !== undefined };
  const drafts = keepsDrafts(state) ? describeDrafts(ask.questions, state) : "";
  return {
    id,
    title: titleOf(ask),
    about,
    askedAt,
    round,
    verdict: verdictOf(ended),
    wait,
    info,
    key,
    ...(isStartedByUser(wentOn) && { startedByUser: true }),
    ...how,
    drafts,
    unsent,
    ...(keepsOpenThreads(state) && { hasOpenThreads: true }),
    hadSecret: hasSecret(ask.questions),
    isStored: !isUnwrittenWait(ask.stored),
  };
}

/** What a page is told about an ask that has ended, or that is open although no process holds it. */
export function describeStored(ask: AskLife): AgentMessage {
  const { ended, info } = ask.stored.state;
  return ended ? { type: "ended", ended: endingOf(ask, ended) } : { type: "stored", info, ask: snapshotOf(ask) };
}

/** An ended ask in full. Comments that were sent have left its drafts, or may have been changed there since. */
function describeInFull(ask: AskLife, ended: Ended): AgentMessage {
  const snapshot = { ...snapshotOf(ask), comments: ended.comments ?? {} };
  return { type: "read", snapshot, ended: endingOf(ask, ended) };
}

/** The reply to a message about an ask that has been cleared, has expired, or was only in a dead agent's memory. */
export function describeMissing({ type, ask }: PageMessage): AgentMessage | undefined {
  if (type === "clear") return { type: "cleared", ask };
  return type === "read" || type === "dismiss" ? { type: "missing", ask } : undefined;
}

/** What every page that may see the ask is told about this event, if anything. */
export function newsOf(ask: AskLife, event: LifeEvent): AgentMessage | undefined {
  switch (event.type) {
    case "updates":
      return { type: "updates", ask: ask.id, updates: event.updates };
    case "call":
      return { type: "call", ask: ask.id, remaining: ask.remaining(), wentOn: ask.wentOn };
    case "ended":
    case "changed":
      // An interrupted ask has no ending. Tabs keep it on screen, as they do when its agent is killed.
      return ask.stored.state.ended && describeStored(ask);
    case "cleared":
      return { type: "cleared", ask: ask.id };
    default:
      return undefined;
  }
}

/** What the field of this change holds now. */
function currentOf(state: AskState, change: Change): Update {
  const [current = change] = changesBetween(withChange(state, change), state);
  return { change: current, revision: state.revisions[keyOf(change)] ?? "" };
}

/** Edits that are not acknowledged stay in the page, which sends them again when it reconnects. */
function receiveEdits(page: Page, ask: AskLife, edits: Edit[]): void {
  const tooMany = batchProblem(ask.stored.state, edits);
  if (tooMany) {
    page.send({ type: "refused", ask: ask.id, reason: tooMany });
    return;
  }
  const before = ask.state.revisions;
  const reason = ask.edit(edits);
  // An agent may have merged some of these edits before it died, without the page hearing of it.
  const unheard = edits.filter(({ change }) => ask.state.revisions[keyOf(change)] === before[keyOf(change)]);
  if (unheard.length > 0 && !ask.signal.aborted)
    page.send({ type: "updates", ask: ask.id, updates: unheard.map(({ change }) => currentOf(ask.state, change)) });
  page.send({ type: "saved", ask: ask.id, revisions: [...new Set(edits.map(({ revision }) => revision))] });
  if (reason) page.send({ type: "refused", ask: ask.id, reason });
}

/** Applies one message to its ask, and replies to the page that sent it. Throws if the store cannot be written. */
export type Serve = (page: Page, ask: AskLife, message: PageMessage) => void;

export function createServe(): Serve {
  /** The expiry time of each unused ticket. It uses `Date.now()`, because other clocks stop while the machine sleeps. */
  const tickets = new Map<string, number>();
  /** The sends that wait for git, each with the id of its ask. */
  const checking = new Map<Promise<void>, string>();

  function newTicket(): string {
    for (const [unused, expiry] of tickets) if (expiry < Date.now()) tickets.delete(unused);
    const ticket = randomUUID();
    tickets.set(ticket, Date.now() + TICKET_MS);
    return ticket;
  }

  function useTicket(ticket: string): boolean {
    const isValid = Date.now() < (tickets.get(ticket) ?? 0);
    tickets.delete(ticket);
    return isValid;
  }

  function end(page: Page, ask: AskLife, { ticket, endRequest }: Extract<PageMessage, { type: "end" }>): void {
    function refuse(refusal: Refusal | undefined): void {
      if (refusal) page.send({ type: "refused", ask: ask.id, ticket, ...refusal });
    }
    const ending = useTicket(ticket)
      ? ask.end(endRequest, page.id)
      : { reason: "That reached the agent too late, and was not used." };
    if (ending instanceof Promise) {
      const settled = ending.then(refuse).finally(() => checking.delete(settled));
      checking.set(settled, ask.id);
    } else refuse(ending);
  }

  const serve: Serve = (page, ask, message) => {
    // A page that has heard nothing of its send asks for a ticket, and takes one as proof that the send was not used.
    const [pending] = [...checking].find(([, id]) => id === ask.id) ?? [];
    if (pending && message.type === "ticket") return void pending.then(() => serve(page, ask, message));
    // The page has missed the ending, as it does if the agent dies just after writing it.
    if (ask.signal.aborted && (message.type === "ticket" || message.type === "end" || message.type === "dismiss"))
      return page.send(describeStored(ask));
    switch (message.type) {
      case "edit":
        return receiveEdits(page, ask, message.edits);
      case "ticket":
        return page.send({ type: "ticket", ask: ask.id, request: message.request, ticket: newTicket() });
      case "end":
        return end(page, ask, message);
      case "texts": {
        const texts = message.ids.map((id) => loadText(ask.stored.texts, id));
        return page.send({ type: "texts", ask: ask.id, request: message.request, texts });
      }
      case "active":
        return ask.touch(message.step);
      case "secrets":
        return ask.setSecrets(page.id, message.steps);
      case "dismiss":
        return ask.dismiss(page.id);
      case "read": {
        const { ended } = ask.stored.state;
        return ended ? page.send(describeInFull(ask, ended)) : undefined;
      }
      case "takeBack":
        return ask.takeBack();
      case "discard":
        return ask.discard(message.id);
      case "clear":
        return ask.clear();
    }
  };
  return serve;
}
