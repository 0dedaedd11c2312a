import { Value } from "typebox/value";
import type { Page, PageListener } from "../../../server/client/client.ts";
import type { Ask, AskEvent, Source } from "../../../shared/ask/ask.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import type { AgentInfo, AgentMessage, EndedAsk } from "../../../shared/protocol/messages.ts";
import { PageMessage } from "../../../shared/protocol/page-messages.ts";
import { describeAnswer } from "../../../shared/result/answer.ts";
import { formatResult, type Outcome } from "../../../shared/result/result.ts";
import { describeDrafts } from "../../../shared/result/to-answer.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { createImages } from "./images.ts";
import { receive } from "./receive.ts";
import { type Shown, snapshotOf } from "./shown.ts";

/** One agent's side of all the pages that can see it. It knows nothing of how their messages travel. */
export interface Pages extends PageListener {
  /** Shows the ask until it ends. */
  show(ask: Ask, about: Pick<Shown, "noImages" | "focus"> & { info: AgentInfo; cwd: string }): void;
  /** Says where in Herdr the agent is. It holds for later asks too, until it is said again. */
  setPane(pane: NonNullable<AgentInfo["pane"]>): void;
  connected(): Page[];
  /** The ids of all pages that have joined, in order. */
  visitors(): string[];
  /** The messages that the server gives to tabs that connect after this agent has exited. */
  finalMessages(): AgentMessage[];
}

interface AgentState {
  info: AgentInfo;
  shown: Shown | undefined;
  /** How the last few asks ended, oldest first. A page that was offline learns the outcome from these. */
  endings: EndedAsk[];
}

const KEPT_ENDINGS = 5;

const titled = (question: { question: string }): string => plainTitle(excerpt(titleOf(question), 200));

function endedOf({ ask: { id, questions, state }, title }: Shown, outcome: Outcome, by: Source | undefined): EndedAsk {
  const { status, answers, message, comments = [] } = formatResult(questions, outcome).details;
  const got = [
    ...answers.flatMap((answer) => {
      const note = answer.note ? `\nNote: ${answer.note}` : "";
      return answer.state === "unanswered" ? [] : { title: titled(answer), text: describeAnswer(answer) + note };
    }),
    ...(message ? [{ title: "Your reply", text: message }] : []),
    ...comments.map(({ quote, text }) => ({ title: `Comment on “${quote}”`, text })),
  ];
  const unsent = status === "answered" || message ? "" : describeDrafts(questions, state);
  return { id, title, status, by, got, replied: Boolean(message), unsent };
}

function infoMessage({ info, shown }: AgentState): AgentMessage {
  return { type: "agent", info, waiting: shown?.ask.id ?? null };
}

/** Tells a page about `endings`, then about the agent and its waiting ask. */
function sendState(page: Page, agent: AgentState, endings: EndedAsk[]): void {
  for (const ended of endings) page.send({ type: "ended", ended });
  page.send(infoMessage(agent));
  if (agent.shown) page.send({ type: "ask", ask: snapshotOf(agent.shown) });
}

function sendEvent(page: Page, ask: Ask, event: AskEvent): void {
  if (event.type === "clock") page.send({ type: "clock", ask: ask.id, remaining: ask.remaining() ?? 0 });
  if (event.type === "updates" && event.source !== page.id) {
    page.send({ type: "updates", ask: ask.id, updates: event.updates });
  }
}

export function createPages(): Pages {
  const pages = new Set<Page>();
  const visitors = new Set<string>();
  let agent: AgentState | undefined;

  function become(next: AgentState, ended?: EndedAsk): void {
    agent = next;
    for (const page of pages) sendState(page, next, ended ? [ended] : []);
  }

  return {
    joined(page) {
      pages.add(page);
      visitors.add(page.id);
      if (agent) sendState(page, agent, agent.endings);
    },
    left: (page) => pages.delete(page),
    received(page, message) {
      if (!Value.Check(PageMessage, message)) return false;
      // A message about an earlier ask is ignored. Its page is about to hear how that ask ended.
      if (message.ask === agent?.shown?.ask.id) receive(page, agent.shown, message);
      return true;
    },
    show(ask, { info, cwd, ...about }) {
      const title = ask.questions[0] ? titled(ask.questions[0]) : "";
      const shown = { ask, title, ...about, images: createImages(ask, cwd), since: Date.now(), tickets: new Map() };
      const endings = agent?.endings ?? [];
      ask.subscribe((event) => {
        if (event.type !== "ended") {
          for (const page of pages) sendEvent(page, ask, event);
          return;
        }
        const ended = endedOf(shown, event.outcome, event.source);
        become(
          { info: agent?.info ?? info, shown: undefined, endings: [...endings, ended].slice(-KEPT_ENDINGS) },
          ended,
        );
      });
      become({ info: { ...info, pane: agent?.info.pane }, shown, endings });
    },
    setPane(pane) {
      if (!agent) return;
      agent = { ...agent, info: { ...agent.info, pane } };
      for (const page of pages) page.send(infoMessage(agent));
    },
    connected: () => [...pages],
    visitors: () => [...visitors],
    finalMessages() {
      if (!agent) return [];
      const endings = agent.endings.map((ended) => ({ type: "ended" as const, ended }));
      return [...endings, { type: "agent", info: agent.info, waiting: null }];
    },
  };
}
