// Every agent's ask, and under them what has become of the earlier ones.

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { holdsText } from "../asks/endings.ts";
import { tab } from "../asks/this-tab.ts";
import { Words } from "../controls/words.tsx";
import { EndingDetails, endingHeadline, isUnderWay } from "../question/ending.tsx";
import { AskRow, DialogRow, sendProblem } from "./waiting-rows.tsx";

const SWITCH_KEYS: Record<string, number> = { j: 1, k: -1 };
const AGE_MS = 15_000;

/** The letter of an Alt chord, by the user's layout and not by the key's position. */
function chordLetter(event: KeyboardEvent): string {
  if (!event.altKey || event.ctrlKey || event.metaKey) return "";
  if (/^[a-z]$/i.test(event.key)) return event.key.toLowerCase();
  // On a Mac, Option types a character, which is text in a box. Elsewhere the layout may have no Latin letters.
  const isText = navigator.userAgent.includes("Mac") && (event.target as Element).matches("textarea, input:read-write");
  return isText ? "" : String.fromCharCode(event.keyCode).toLowerCase();
}

function switchAsk(event: KeyboardEvent): void {
  const by = SWITCH_KEYS[chordLetter(event)];
  if (!by) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const asks = tab.asks.value;
  const next = asks.at(((tab.shown.value ? asks.indexOf(tab.shown.value) : -1) + by) % asks.length);
  if (next) tab.choose(next);
}

/** What happened to an ask that was not on screen. It has a place of its own, so that it moves nothing. */
function News({ unfold }: { unfold(): void }): VNode {
  const ending = tab.endings.all.value.find(({ id }) => id === tab.news.value);
  const stalled = tab.asks.value.find((ask) => ask !== tab.shown.value && sendProblem(ask));
  function showEnding(): void {
    const entry = document.getElementById(`earlier-${ending?.id}`);
    tab.news.value = undefined;
    unfold();
    entry?.setAttribute("open", "");
    // After the list has unfolded.
    requestAnimationFrame(() => entry?.querySelector("summary")?.focus());
  }
  return (
    <p class="news" aria-live="polite">
      {stalled ? (
        <button onClick={() => tab.choose(stalled)}>
          {sendProblem(stalled)}: {tab.agents.value[stalled.agent]?.project}
        </button>
      ) : (
        ending && (
          <button onClick={showEnding}>
            {endingHeadline(ending)[1]}: {ending.info?.project}
          </button>
        )
      )}
    </p>
  );
}

function Earlier(): VNode | null {
  const endings = tab.endings.all.value;
  if (endings.length === 0) return null;
  return (
    <section aria-label="Earlier">
      <h2>Earlier</h2>
      {endings.map((ending) => (
        <details key={ending.id} id={`earlier-${ending.id}`}>
          <summary>
            {endingHeadline(ending)[1]} · {ending.info?.project}
            {ending.info && ` · ${ending.info.host}`}
            {holdsText(ending) && " · unsent text"}
            <Words as="span" class="asked" text={[ending.about, ending.title].filter(Boolean).join(": ")} />
          </summary>
          {(ending.tooLate || ending.replied || isUnderWay(ending)) && <p class="aside">{endingHeadline(ending)[2]}</p>}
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
  const waiting = tab.waiting.value.length + tab.dialogs.value.length;
  const offline = tab.connection.state.value !== "online";

  useLayoutEffect(() => {
    const clock = setInterval(() => {
      now.value = Date.now();
    }, AGE_MS);
    addEventListener("keydown", switchAsk, true);
    return () => {
      clearInterval(clock);
      removeEventListener("keydown", switchAsk, true);
    };
  }, []);

  // An offline tab does not know who waits.
  const count = <span class={waiting > 0 && !offline ? "count some" : "count"}>{offline ? "?" : waiting}</span>;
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
            <AskRow
              key={ask.snapshot.id}
              ask={ask}
              now={now.value}
              onChoose={() => {
                unfolded.value = false;
                tab.choose(ask);
              }}
            />
          ))}
          {tab.dialogs.value.map(([agent, title]) => (
            <DialogRow key={agent} agent={agent} title={title} />
          ))}
        </ol>
        <Earlier />
      </div>
      <News
        unfold={() => {
          unfolded.value = true;
        }}
      />
    </nav>
  );
}
