// What the page says when it has no question.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CODE_PREFIX } from "../../shared/protocol/constants.ts";
import { takesScreen } from "../asks/screen.ts";
import { tab } from "../asks/this-tab.ts";
import { isOneAskLink } from "../connection/link.ts";
import { takeFocus } from "../input/focus.ts";
import { EndingDetails, endingHeadline, type Headline } from "../question/ending.tsx";

const NEW_LINK = "For a new link, press Alt+O in Pi, or run pi-ask-web open.";

const ONE_ASK_OVER: Headline = [
  "–",
  "This link no longer works",
  "A notification's link opens one ask, for an hour at most, until that ask has ended.",
];

function currentHeadline(): Headline {
  const { ending, connection } = tab;
  const state = connection.state.value;
  if (isOneAskLink && !ending.value && (state === "badLink" || tab.hasSettled.value || connection.expired.value))
    return ONE_ASK_OVER;
  if (state === "badLink" && location.hash.startsWith(`#${CODE_PREFIX}`))
    return ["!", "This link has been used", `It opens one tab, within a minute. ${NEW_LINK}`];
  if (state === "badLink")
    return ["!", "This link does not work", `Copy the whole link, with the part after the #. ${NEW_LINK}`];
  if (ending.value) return endingHeadline(ending.value);
  if (connection.expired.value) return ["–", "This link has expired", ""];
  if (state === "gone") return ["–", "Not connected", ""];
  const prompt = state === "online" && tab.needed.value.find((ask) => !takesScreen(ask));
  if (prompt) return ["!", `${tab.agents.value[prompt.agent]?.project} waits in its terminal`, prompt.snapshot.title];
  return ["…", state === "online" && !isOneAskLink ? "No question right now" : "Connecting", ""];
}

function whatNext(): string {
  const { state, expired } = tab.connection;
  if (isOneAskLink) return tab.ending.value ? "This link shows no further asks. You can close this tab." : "";
  if (state.value === "online" && tab.waiting.value.some(takesScreen))
    return "The next ask appears once you stop typing.";
  if (state.value === "online") return "Waiting for the next question. Keep this tab open to see it here.";
  if (state.value === "badLink" || state.value === "connecting") return "";
  if (expired.value) return `You can close this tab. ${NEW_LINK}`;
  return "Keep this tab open: it reconnects when an agent next asks. If the terminal shows a new link, use that one.";
}

export function Notice(): VNode {
  const [mark, title, detail] = currentHeadline();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => takeFocus(heading.current), [title]);
  const ending = tab.ending.value;
  const next = whatNext();
  return (
    <main class={mark === "…" ? "notice soon" : "notice"}>
      <span class={mark === "✓" ? "mark done" : "mark"} aria-hidden="true">
        {mark}
      </span>
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {detail && <p>{detail}</p>}
      {ending && <EndingDetails ending={ending} />}
      {next && <p class="aside">{next}</p>}
    </main>
  );
}
