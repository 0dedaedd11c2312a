// One row of the list for each agent that waits.

import { useComputed } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { askedSteps } from "../../shared/ask/asked.ts";
import { openQuestions } from "../../shared/ask/draft.ts";
import { titleOf } from "../../shared/ask/question.ts";
import { shorten } from "../../shared/text/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { tab } from "../asks/this-tab.ts";
import { dirOf, Words } from "../controls/words.tsx";
import { Title } from "../markdown/rich-text.tsx";
import { Countdown } from "./countdown.tsx";

function ageOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return minutes < 1 ? "now" : minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}

/** `time` goes in the corner. */
function Who({ agent, time }: { agent: string; time?: ComponentChildren }): VNode {
  const agents = tab.agents.value;
  const info = agents[agent];
  const listed = [...tab.asks.value.map((ask) => ask.agent), ...tab.dialogs.value.map(([id]) => id)];
  // Branches and tasks can be the same, or differ only in a part that is cut off. The end of the session's id cannot.
  const hasTwin = listed.some((other) => other !== agent && agents[other]?.project === info?.project);
  const tag = agent.slice(-6);
  return (
    <>
      <span class="where" title={info?.branch}>
        <strong>{info?.project}</strong> {info?.branch}
      </span>
      <span class="aside">{time}</span>
      <span class="task aside" title={info?.session}>
        <span>
          {info?.host} · <Words text={info?.session ?? ""} />
        </span>
        {hasTwin && !info?.session.endsWith(tag) && <span title="The end of its session's id">#{tag}</span>}
      </span>
    </>
  );
}

function paneOf(agent: string): string | undefined {
  const pane = tab.agents.value[agent]?.pane;
  return pane && `${pane.workspace} › ${pane.tab}`;
}

/** Says that a send has failed, or may have. */
export function sendProblem({ sending }: PageAsk): string {
  return sending.value === "failed" ? "Not sent" : sending.value === "unknown" ? "Send not confirmed" : "";
}

export function AskRow({ ask, now, onChoose }: { ask: PageAsk; now: number; onChoose(): void }): VNode {
  const { questions, drafts } = ask.steps;
  const open = openQuestions(questions, drafts);
  const question = questions[open[0] ?? (ask.steps.hasRecap ? -1 : 0)];
  const done = askedSteps(ask.steps).length - open.length;
  const shown = useComputed(() => ask === tab.shown.value).value;
  const wentOn = ask.wentOn.value;
  const gone = !ask.hasEnded.value && !tab.waiting.value.includes(ask);
  const deadline = gone ? null : ask.deadline.value;
  const facts = [
    wentOn ? (wentOn.why === "left" ? "No longer waits" : "Agent went on") : gone && "Agent gone",
    paneOf(ask.agent),
    done + open.length > 1 && `${done} of ${done + open.length} done`,
  ];
  const title = question ? shorten(titleOf(question), 200) : "Review and send";
  const project = tab.agents.value[ask.agent]?.project;
  return (
    <li>
      <button class="waiter to-ask" aria-current={shown || undefined} onClick={onChoose}>
        <Who agent={ask.agent} time={deadline ? <Countdown deadline={deadline} /> : ageOf(now - ask.askedAt)} />
        <span class="asked" dir={dirOf(title)}>
          <Title text={title} />
        </span>
        <span class="facts aside">{facts.filter(Boolean).join(" · ")}</span>
        <span class="facts urgent">{sendProblem(ask)}</span>
      </button>
      {(gone || wentOn) && (
        <button
          class="quiet"
          aria-label={`Dismiss the ask of ${project}`}
          disabled={tab.connection.state.value !== "online"}
          onClick={() => tab.dismiss(ask)}
        >
          Dismiss
        </button>
      )}
    </li>
  );
}

export function DialogRow({ agent, title }: { agent: string; title: string }): VNode {
  const pane = paneOf(agent);
  return (
    <li>
      <div class="waiter">
        <Who agent={agent} />
        <Words as="span" class="asked" text={title} />
        <span class="facts aside">Waits in its terminal{pane && ` · ${pane}`}</span>
      </div>
      {pane && (
        <button class="quiet" onClick={() => tab.connection.send(agent, { type: "focus", ask: "dialog" })}>
          Go to terminal
        </button>
      )}
    </li>
  );
}
