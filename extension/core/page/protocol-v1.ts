// For a page whose `hello` names no version: whole drafts, and neither revisions nor tickets.
import { Value } from "typebox/value";
import type { Page } from "../../../server/client/client.ts";
import { changeProblem } from "../../../shared/ask/accept.ts";
import type { Ask } from "../../../shared/ask/ask.ts";
import { type AskDrafts, hasAnswer, sendProblem } from "../../../shared/ask/draft.ts";
import { changesBetween, keyOf } from "../../../shared/ask/edits.ts";
import type { QuestionType } from "../../../shared/ask/question.ts";
import type { Draft } from "../../../shared/ask/schema.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import type { EndedAsk } from "../../../shared/protocol/messages.ts";
import { PageMessageV1 } from "../../../shared/protocol/page-messages.ts";
import type { AgentState, Protocol, Shown } from "./protocol.ts";

const KNOWN_TYPES: QuestionType[] = ["text", "confirm", "select", "multiselect"];
let edits = 0;

/** The ask that waits, unless such a page could not show all of it. */
function shownTo(shown: Shown | undefined): Shown | undefined {
  const { questions, file } = shown?.ask.questionnaire ?? {};
  return !file && questions?.every(({ type }) => KNOWN_TYPES.includes(type)) ? shown : undefined;
}

function draftsOf({ state }: Ask): Draft[] {
  return [...state.drafts, { ...BLANK, text: state.reply }];
}

/** Takes all of it over whatever is there, or none of it and says why. */
function overwrite(ask: Ask, page: Page, next: AskDrafts): string | undefined {
  const changes = changesBetween(ask.state, next);
  const problem = changes.map((change) => changeProblem(ask.questions, next, change, ask.images)).find(Boolean);
  const revision = `v1/${++edits}`;
  const seen = (key: string): string => ask.state.revisions[key] ?? "";
  return (
    problem ??
    ask.edit(
      changes.map((change) => ({ change, revision, seen: seen(keyOf(change)) })),
      page.id,
    )
  );
}

function send(ask: Ask, page: Page, drafts: Draft[]): string | undefined {
  if (drafts.length !== ask.questions.length) return "A send must carry one answer a question.";
  for (const [index, question] of ask.questions.entries()) {
    const draft = drafts[index] ?? BLANK;
    const empty = draft.state === "open" || (draft.state === "answered" && !hasAnswer(question, draft));
    const problem = empty ? "It has no answer." : sendProblem(question, draft);
    if (problem) return `Question ${index + 1}: ${problem}`;
  }
  const problem = overwrite(ask, page, { ...ask.state, drafts });
  return problem ?? ask.end({ type: "send", seen: ask.state.revisions, local: [] }, page.id)?.reason;
}

/** Returns the reason, if the message is refused. */
function handle(page: Page, { ask, images }: Shown, message: PageMessageV1): string | undefined {
  const { state } = ask;
  switch (message.type) {
    case "edit": {
      const { index, draft, seq } = message;
      if (index < 0 || index > state.drafts.length) return `There is no question ${index + 1}.`;
      const changed =
        index === state.drafts.length ? { reply: draft.text } : { drafts: state.drafts.with(index, draft) };
      const problem = overwrite(ask, page, { ...state, ...changed });
      if (!problem) page.send({ type: "saved", ask: ask.id, index, seq });
      return problem;
    }
    case "send":
      return send(ask, page, message.drafts);
    case "cancel": {
      const reply = { type: "reply", seen: state.revisions, message: message.message ?? "" } as const;
      return ask.end(reply.message.trim() ? reply : { type: "cancel" }, page.id)?.reason;
    }
    case "active":
      return void ask.touch();
    case "attach":
      return images.attach(message);
    case "fetch":
      return void images.fetch(message).then((picture) => page.send({ type: "picture", ask: ask.id, ...picture }));
  }
}

function tellEnding(page: Page, ended: EndedAsk | undefined): void {
  if (ended) page.send({ type: "ended", ask: ended.id, status: ended.status, byYou: ended.by === page.id });
}

function tellAsk(page: Page, { info: place }: AgentState, { ask, noImages }: Shown): void {
  const { id, questions, state, agentMessage: lead, questionnaire } = ask;
  const shape = { id, questions, context: questionnaire.context ?? "", drafts: draftsOf(ask), review: state.review };
  page.send({ type: "ask", ask: { ...shape, remaining: ask.remaining(), place, lead, takesImages: !noImages } });
}

export const protocolV1: Protocol = {
  greet(page, agent) {
    const shown = shownTo(agent.shown);
    tellEnding(page, agent.endings.at(-1));
    if (shown) tellAsk(page, agent, shown);
    else page.send({ type: "idle", place: agent.info });
  },
  announce(page, agent, ended) {
    const shown = shownTo(agent.shown);
    tellEnding(page, ended);
    if (shown) tellAsk(page, agent, shown);
  },
  relay(page, shown, event) {
    const { ask } = shown;
    if (!shownTo(shown)) return;
    if (event.type === "clock") page.send({ type: "clock", ask: ask.id, remaining: ask.remaining() ?? 0 });
    if (event.type !== "updates" || event.source === page.id) return;
    const changed = event.updates.flatMap(({ change: { field, of } }) => {
      if (field === "comment") return [];
      return field === "reply" ? ask.questions.length : of;
    });
    for (const index of new Set(changed)) page.send({ type: "draft", ask: ask.id, index, draft: draftsOf(ask)[index] });
  },
  receive(page, agent, message) {
    if (!Value.Check(PageMessageV1, message)) return false;
    const shown = shownTo(agent.shown);
    const ends = message.type === "send" || message.type === "cancel";
    const late = ends ? "These questions have already ended." : undefined;
    const reason = message.ask === shown?.ask.id ? handle(page, shown, message) : late;
    if (reason) page.send({ type: "refused", ask: message.ask, reason });
    return true;
  },
};
