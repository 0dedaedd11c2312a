// Every agent that needs the user, and under them the earlier asks.

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isIdle } from "../../../shared/ask/wait.ts";
import { groupsOf } from "../../asks/groups.ts";
import { tab } from "../../asks/this-tab.ts";
import { endingHeadline } from "../../question/ending.tsx";
import { AgentGroup, sendProblem } from "./agents.tsx";
import { EarlierList } from "./earlier.tsx";
import { coversPane, isUnfolded, leaveList, setUnfolded } from "./folding.ts";
import { SearchBox } from "./search.tsx";

const SWITCH_KEYS: Record<string, number> = { j: 1, k: -1 };
const PANEL = "M2 3.5h12v9h-12zM6 3.5v9";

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
  const asks = groupsOf(tab.asks.value).flatMap((group) => group.asks);
  const next = asks.at(((tab.shown.value ? asks.indexOf(tab.shown.value) : -1) + by) % asks.length);
  leaveList();
  if (next) tab.choose(next);
}

function closeOnEscape(event: KeyboardEvent): void {
  if (event.key !== "Escape" || !coversPane.value) return;
  event.stopImmediatePropagation();
  leaveList();
}

/** Some buttons do not take the focus, and the search box would keep the keys that follow them. */
function leaveOnPressOutside({ target }: PointerEvent): void {
  if (!(target as Element).closest(".waiting")) leaveList();
}

/** What happened to an ask that was not on screen. It has a place of its own, so that it moves nothing. */
function News(): VNode {
  const ending = tab.endings.all.value.find(({ id }) => id === tab.news.value);
  const stalled = tab.asks.value.find((ask) => ask !== tab.shown.value && sendProblem(ask));
  function show(): void {
    leaveList();
    if (stalled) tab.choose(stalled);
    else if (ending) tab.openEarlier(ending);
  }
  const text = stalled
    ? `${sendProblem(stalled)}: ${tab.agents.value[stalled.agent]?.project}`
    : ending && `${endingHeadline(ending)[1]}: ${ending.info?.project}`;
  return (
    <p class="news" aria-live="polite">
      {text && <button onClick={show}>{text}</button>}
    </p>
  );
}

function Agents(): VNode {
  const groups = groupsOf(tab.asks.value);
  return (
    <div class="agents">
      {groups.map((group) => (
        <AgentGroup key={group.session} group={group} others={groups.filter((other) => other !== group)} />
      ))}
    </div>
  );
}

/** It is all that shows of a folded list, so it counts who waits and says what else is behind it. */
function Bar(): VNode {
  const waiting = tab.needed.value.length;
  const idle = tab.waiting.value.filter(({ snapshot }) => isIdle(snapshot)).length;
  // An offline tab does not know who waits.
  const offline = tab.connection.state.value !== "online";
  const unfolded = isUnfolded.value;
  return (
    <h2 class="list-bar">
      <button
        aria-expanded={unfolded}
        title={unfolded ? "Fold the list away" : "Show the list"}
        onClick={() => setUnfolded(!unfolded)}
      >
        <span class="word">Waiting </span>
        <span class={waiting > 0 && !offline ? "count some" : "count"}>{offline ? "?" : waiting}</span>
        {idle > 0 && !offline && <span class="word"> · {idle} idle</span>}
        <span class="word behind"> · Earlier</span>
        {tab.asks.value.length > 1 && (
          <span class="key keyboard" aria-hidden="true" title="Next and previous ask">
            Alt+J K
          </span>
        )}
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={PANEL} />
        </svg>
      </button>
    </h2>
  );
}

export function List(): VNode {
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const listener of [switchAsk, closeOnEscape])
      addEventListener("keydown", listener, { capture: true, signal: listening.signal });
    addEventListener("pointerdown", leaveOnPressOutside, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <nav class={isUnfolded.value ? "waiting unfolded" : "waiting"} aria-label="Waiting">
      <Bar />
      <div class="list-panel" hidden={!isUnfolded.value}>
        <SearchBox />
        <div class="list-body">
          <Agents />
          <EarlierList />
        </div>
      </div>
      <News />
    </nav>
  );
}
