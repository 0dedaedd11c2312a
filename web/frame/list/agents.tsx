// One agent in the list, with a row for each of its open asks.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { askedSteps } from "../../../shared/ask/asked.ts";
import { openQuestions } from "../../../shared/ask/draft.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { isStartedByUser } from "../../../shared/ask/started.ts";
import { isIdle, isTerminalOnly } from "../../../shared/ask/wait.ts";
import type { AgentInfo } from "../../../shared/protocol/messages.ts";
import { shorten } from "../../../shared/text/text.ts";
import { type Group, isAskedOfUser } from "../../asks/groups.ts";
import type { PageAsk } from "../../asks/page-ask.ts";
import { tab } from "../../asks/this-tab.ts";
import { dirOf, Words } from "../../controls/words.tsx";
import { Title } from "../../markdown/rich-text.tsx";
import { Countdown } from "../countdown.tsx";
import { ReviewChanges } from "../review-changes.tsx";
import { ageOf } from "../times.ts";
import { Twin } from "./earlier.tsx";
import { leaveList } from "./folding.ts";
import { showEarlierOf } from "./search.tsx";

const TITLE_CHARS = 200;

/** Says that a send has failed, or may have. */
export function sendProblem({ sending }: PageAsk): string {
  return sending.value === "failed" ? "Not sent" : sending.value === "unknown" ? "Send not confirmed" : "";
}

/** What the row is, if it is not a question on which a running agent waits. */
function standingOf(ask: PageAsk, isGone: boolean): string {
  const { snapshot } = ask;
  const wentOn = ask.wentOn.value;
  if (isIdle(snapshot)) return isGone ? "Agent gone" : "Idle";
  if (snapshot.wait) {
    const what = snapshot.wait.kind === "permission" ? `Permission for ${snapshot.wait.tool ?? "a tool"}` : "";
    return [what, isTerminalOnly(snapshot) && "Waits in its terminal"].filter(Boolean).join(" · ");
  }
  if (isStartedByUser(wentOn)) return "Your review";
  if (wentOn) return wentOn.why === "left" ? "No longer waits" : "Agent went on";
  return isGone ? "Agent gone" : "";
}

function AskRow({ ask, info }: { ask: PageAsk; info: AgentInfo | undefined }): VNode {
  const { snapshot, steps } = ask;
  const open = openQuestions(steps.questions, steps.drafts);
  const question = steps.questions[open[0] ?? (steps.hasRecap ? -1 : 0)];
  const done = askedSteps(steps).length - open.length;
  const isShown = useComputed(() => ask === tab.shown.value).value;
  const isGone = !ask.ending.value && !tab.waiting.value.includes(ask);
  const deadline = isGone ? null : ask.deadline.value;
  const facts = [standingOf(ask, isGone), done + open.length > 1 && `${done} of ${done + open.length} done`];
  const asked = question ? shorten(titleOf(question), TITLE_CHARS) : "Review and send";
  const title = snapshot.wait ? snapshot.title : asked;
  const canDismiss = isGone || (ask.wentOn.value !== undefined && !snapshot.wait);
  function choose(): void {
    leaveList();
    tab.choose(ask);
  }
  return (
    <li class={isIdle(snapshot) ? "idle" : undefined}>
      <button
        class={isAskedOfUser(ask) && !isGone ? "row needed" : "row"}
        aria-current={isShown || undefined}
        onClick={choose}
      >
        <span class="spoken">
          {info?.project}, {info?.host}:{" "}
        </span>
        <span class="asked" dir={dirOf(title)}>
          {snapshot.wait ? title : <Title text={title} />}
        </span>
        <span class="when">{deadline ? <Countdown deadline={deadline} /> : ageOf(ask.askedAt)}</span>
        <span class="facts">{facts.filter(Boolean).join(" · ")}</span>
        <span class="facts urgent">{sendProblem(ask)}</span>
      </button>
      {canDismiss && (
        <button
          class="quiet dismiss"
          aria-label={`Dismiss the ask of ${info?.project}`}
          disabled={tab.connection.state.value !== "online"}
          onClick={() => tab.dismiss(ask)}
        >
          Dismiss
        </button>
      )}
    </li>
  );
}

/** The process that asked last knows best what the session works on. */
const infoOf = ({ asks }: Group): AgentInfo | undefined => tab.agents.value[asks.at(-1)?.agent ?? ""];

export function AgentGroup({ group, others }: { group: Group; others: Group[] }): VNode {
  const { session, asks } = group;
  const info = infoOf(group);
  const hasTwin = others.some((other) => infoOf(other)?.project === info?.project);
  return (
    <div class="agent">
      <h3>
        <span class="where" title={info?.branch}>
          <strong>{info?.project}</strong> {info?.branch}
        </span>
        {hasTwin && <Twin session={session} task={info?.session} />}
        <span class="task" title={info?.session}>
          {info?.host} · <Words text={info?.session ?? ""} />
        </span>
        {info?.pane && (
          <span class="task">
            {info.pane.workspace} › {info.pane.tab}
          </span>
        )}
      </h3>
      <ol>
        {asks.map((ask) => (
          <AskRow key={ask.snapshot.id} ask={ask} info={info} />
        ))}
      </ol>
      <div class="agent-actions">
        <button class="quiet" aria-label={`Earlier asks of ${info?.project}`} onClick={() => showEarlierOf(session)}>
          Earlier
        </button>
        <ReviewChanges agent={session} />
      </div>
    </div>
  );
}
