// Every agent's ask, and under them what has become of the earlier ones.

import { useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { askedSteps } from "../../shared/ask/asked.ts";
import { openQuestions } from "../../shared/ask/draft.ts";
import { titleOf } from "../../shared/ask/question.ts";
import type { AgentInfo } from "../../shared/protocol/messages.ts";
import { shorten } from "../../shared/text/text.ts";
import { holdsText } from "../asks/endings.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Title } from "../markdown/rich-text.tsx";
import { EndingDetails, endingHeadline } from "./ending.tsx";
import { tab } from "./this-tab.ts";

const SWITCH_KEYS: Record<string, number> = { KeyJ: 1, KeyK: -1 };
const AGE_MS = 15_000;

function ageOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return minutes < 1 ? "now" : minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}

function Where({ info }: { info: AgentInfo | undefined }): VNode {
  return (
    <span class="where">
      <strong>{info?.project}</strong> {info?.branch}
    </span>
  );
}

function Item({ ask, now, onChoose }: { ask: PageAsk; now: number; onChoose(): void }): VNode {
  const info = tab.agents.value[ask.agent];
  const { questions, drafts } = ask.steps;
  const open = openQuestions(questions, drafts);
  const question = questions[open[0] ?? -1];
  const done = askedSteps(ask.steps).length - open.length;
  const shown = useComputed(() => ask === tab.shown.value).value;
  const gone = !tab.running.value.includes(ask.agent);
  const facts = [
    gone && "Agent gone",
    info?.pane && `${info.pane.workspace} › ${info.pane.tab}`,
    done + open.length > 1 && `${done} of ${done + open.length} done`,
  ];
  return (
    <li>
      <button class="to-ask" aria-current={shown || undefined} onClick={onChoose}>
        <Where info={info} />
        <span class="aside">{ageOf(now - ask.askedAt)}</span>
        <span class="asked" dir="auto">
          <Title text={question ? shorten(titleOf(question), 200) : "Review and send"} />
        </span>
        <span class="facts aside">{facts.filter(Boolean).join(" · ")}</span>
      </button>
      {gone && (
        <button class="quiet" aria-label={`Dismiss the ask of ${info?.project}`} onClick={() => tab.dismiss(ask)}>
          Dismiss
        </button>
      )}
    </li>
  );
}

function Earlier(): VNode | null {
  const [agents, endings] = [tab.agents.value, tab.endings.all.value];
  const seen = new Set([...endings, ...tab.asks.value].map(({ agent }) => agent));
  const gone = [...seen].filter((agent) => agents[agent] && !tab.running.value.includes(agent));
  if (gone.length + endings.length === 0) return null;
  return (
    <section aria-label="Earlier">
      <h2>Earlier</h2>
      {gone.map((agent) => (
        <p key={agent} class="aside">
          {agents[agent]?.project} has gone
        </p>
      ))}
      {endings.map((ending) => (
        <details key={ending.id}>
          <summary>
            {endingHeadline(ending)[1]} · {ending.info?.project}
            {holdsText(ending) && " · unsent text"}
            <span class="asked" dir="auto">
              {ending.title}
            </span>
          </summary>
          <EndingDetails ending={ending} />
        </details>
      ))}
    </section>
  );
}

export function WaitingList(): VNode {
  const now = useSignal(Date.now());
  /** Only a narrow page folds it. */
  const unfolded = useSignal(false);
  const waiting = tab.waiting.value;

  useLayoutEffect(() => {
    function switchAsk(event: KeyboardEvent): void {
      const by = event.altKey && !event.ctrlKey && !event.metaKey ? SWITCH_KEYS[event.code] : undefined;
      if (!by) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      const asks = tab.asks.value;
      const next = asks.at(((tab.shown.value ? asks.indexOf(tab.shown.value) : -1) + by) % asks.length);
      if (next) tab.choose(next);
    }
    const clock = setInterval(() => {
      now.value = Date.now();
    }, AGE_MS);
    addEventListener("keydown", switchAsk, true);
    return () => {
      clearInterval(clock);
      removeEventListener("keydown", switchAsk, true);
    };
  }, []);

  const count = <span class={waiting.length > 0 ? "count some" : "count"}>{waiting.length}</span>;
  return (
    <nav class={unfolded.value ? "waiting unfolded" : "waiting"} aria-label="Waiting">
      <h2 class="wide-only">
        Waiting {count}
        {tab.asks.value.length > 1 && (
          <span class="key keyboard" title="Next and previous ask">
            Alt+J K
          </span>
        )}
      </h2>
      <button
        class="unfold"
        aria-expanded={unfolded.value}
        onClick={() => {
          unfolded.value = !unfolded.value;
        }}
      >
        Waiting {count}
      </button>
      <div class="folded">
        <ol>
          {tab.asks.value.map((ask) => (
            <Item
              key={ask.snapshot.id}
              ask={ask}
              now={now.value}
              onChoose={() => {
                unfolded.value = false;
                tab.choose(ask);
              }}
            />
          ))}
        </ol>
        <Earlier />
      </div>
    </nav>
  );
}
