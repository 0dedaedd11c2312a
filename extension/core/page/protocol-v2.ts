import { randomUUID } from "node:crypto";
import { Value } from "typebox/value";
import type { Page } from "../../../server/client/client.ts";
import { TICKET_MS } from "../../../shared/protocol/constants.ts";
import type { AgentMessage, AskSnapshot } from "../../../shared/protocol/messages.ts";
import { PageMessage } from "../../../shared/protocol/page-messages.ts";
import type { AgentState, Protocol, Shown } from "./protocol.ts";

function tell(page: Page, message: AgentMessage): void {
  page.send(message);
}

function snapshotOf({ ask, title, noImages, since }: Shown): AskSnapshot {
  const { id, state, agentMessage, afterReply, questionnaire } = ask;
  const times = { remaining: ask.remaining(), age: Date.now() - since };
  const { context, file, fileText } = questionnaire;
  return { ...state, id, title, context, file, fileText, agentMessage, afterReply, noImages, ...times };
}

function handle(page: Page, shown: Shown, message: PageMessage): void {
  const { ask, images, tickets } = shown;
  const about = { ask: ask.id };
  switch (message.type) {
    case "edit": {
      const reason = ask.edit(message.edits, page.id);
      tell(page, { ...about, type: "saved", revisions: [...new Set(message.edits.map((edit) => edit.revision))] });
      if (!reason) break;
      // The page shows something that was not kept.
      tell(page, { type: "ask", ask: snapshotOf(shown) });
      tell(page, { ...about, type: "refused", reason });
      break;
    }
    case "ticket": {
      for (const [unused, expiry] of tickets) if (expiry < Date.now()) tickets.delete(unused);
      const ticket = randomUUID();
      tickets.set(ticket, Date.now() + TICKET_MS);
      tell(page, { ...about, type: "ticket", request: message.request, ticket });
      break;
    }
    case "end": {
      const { ticket, endRequest } = message;
      const valid = Date.now() < (tickets.get(ticket) ?? 0);
      tickets.delete(ticket);
      const refusal = valid ? ask.end(endRequest, page.id) : { reason: "That reached Pi too late, and was not used." };
      if (refusal) tell(page, { ...about, type: "refused", ticket, ...refusal });
      break;
    }
    case "active":
      ask.touch(message.step);
      break;
    case "focus":
      shown.focus();
      break;
    case "attach": {
      const reason = images.attach(message);
      tell(page, { ...about, type: "attached", id: message.id });
      if (reason) tell(page, { ...about, type: "refused", reason });
      break;
    }
    case "fetch":
      void images.fetch(message).then((picture) => tell(page, { ...about, type: "picture", ...picture }));
  }
}

function announceInfo(page: Page, { info, shown }: AgentState): void {
  tell(page, { type: "agent", info, waiting: shown?.ask.id ?? null });
}

export const protocolV2: Protocol = {
  greet(page, agent) {
    for (const ended of agent.endings) tell(page, { type: "ended", ended });
    protocolV2.announce(page, agent);
  },
  announce(page, agent, ended) {
    if (ended) tell(page, { type: "ended", ended });
    announceInfo(page, agent);
    if (agent.shown) tell(page, { type: "ask", ask: snapshotOf(agent.shown) });
  },
  announceInfo,
  relay(page, { ask }, event) {
    if (event.type === "clock") tell(page, { type: "clock", ask: ask.id, remaining: ask.remaining() ?? 0 });
    if (event.type === "updates" && event.source !== page.id) {
      tell(page, { type: "updates", ask: ask.id, updates: event.updates });
    }
  },
  receive(page, { shown }, message) {
    if (!Value.Check(PageMessage, message)) return false;
    // A page that speaks of another ask is about to hear how that one ended.
    if (message.ask === shown?.ask.id) handle(page, shown, message);
    return true;
  },
};
