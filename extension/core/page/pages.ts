import type { Page, PageListener } from "../../../server/client/client.ts";
import type { Ask, Source } from "../../../shared/ask/ask.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { plainTitle } from "../../../shared/markdown/title.ts";
import type { AgentInfo, AgentMessage, EndedAsk } from "../../../shared/protocol/messages.ts";
import { describeAnswer } from "../../../shared/result/answer.ts";
import { formatResult, type Outcome } from "../../../shared/result/result.ts";
import { describeDrafts } from "../../../shared/result/to-answer.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { createImages } from "./images.ts";
import type { AgentState, Protocol, Shown } from "./protocol.ts";
import { protocolV1 } from "./protocol-v1.ts";
import { protocolV2 } from "./protocol-v2.ts";

/** One agent's side of all the pages that can see it. It knows nothing of how their messages travel. */
export interface Pages extends PageListener {
  /** Shows the ask until it ends. */
  show(ask: Ask, about: Pick<Shown, "noImages" | "focus"> & { info: AgentInfo; cwd: string }): void;
  /** Says where in Herdr the agent is. It holds for later asks too, until it is said again. */
  setPane(pane: NonNullable<AgentInfo["pane"]>): void;
  connected(): Page[];
  /** The ids of all pages that have joined, in order. */
  visitors(): string[];
  /** What a tab should hear of this agent once it has gone. */
  finalMessages(): AgentMessage[];
}

const PROTOCOLS: Record<Page["protocol"], Protocol> = { 1: protocolV1, 2: protocolV2 };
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

export function createPages(): Pages {
  const pages = new Set<Page>();
  const visitors = new Set<string>();
  let agent: AgentState | undefined;

  function become(next: AgentState, ended?: EndedAsk): void {
    agent = next;
    for (const page of pages) PROTOCOLS[page.protocol].announce(page, next, ended);
  }

  return {
    joined(page) {
      pages.add(page);
      visitors.add(page.id);
      if (agent) PROTOCOLS[page.protocol].greet(page, agent);
    },
    left: (page) => pages.delete(page),
    received: (page, message) => !agent || PROTOCOLS[page.protocol].receive(page, agent, message),
    show(ask, { info, cwd, ...about }) {
      const title = ask.questions[0] ? titled(ask.questions[0]) : "";
      const shown = { ask, title, ...about, images: createImages(ask, cwd), since: Date.now(), tickets: new Map() };
      const endings = agent?.endings ?? [];
      ask.subscribe((event) => {
        if (event.type !== "ended") {
          for (const page of pages) PROTOCOLS[page.protocol].relay(page, shown, event);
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
      for (const page of pages) PROTOCOLS[page.protocol].announceInfo?.(page, agent);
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
