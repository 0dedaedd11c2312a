// What the page says when it has no question.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { takeFocus } from "../input/focus.ts";
import { EndingDetails, endingHeadline, type Headline } from "./ending.tsx";
import { hostName, tab } from "./this-tab.ts";

function currentHeadline(): Headline {
  const { ending, connection } = tab;
  const state = connection.state.value;
  if (state === "badLink")
    return ["!", "This link does not work", "Copy the whole link from the terminal, with the part after the #."];
  if (ending.value) return endingHeadline(ending.value);
  if (state === "gone") return ["–", `${hostName()} is gone`, "When it asks again, it will show a new link."];
  return ["…", state === "online" ? "No question right now" : "Connecting", ""];
}

export function Notice(): VNode {
  const [mark, title, detail] = currentHeadline();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => takeFocus(heading.current), [title]);
  const [state, ending] = [tab.connection.state.value, tab.ending.value];
  const next =
    state === "online"
      ? "Waiting for the next question. Keep this tab open to see it here."
      : "You can close this tab.";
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
      {(ending || state === "online") && <p class="aside">{next}</p>}
    </main>
  );
}
