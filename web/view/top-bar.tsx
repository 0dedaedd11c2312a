import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Place } from "../../shared/protocol.ts";
import { onReview } from "../../shared/steps/state.ts";
import { formatCountdown } from "../../shared/text.ts";
import type { Tab } from "../asks/tab.ts";
import { AgentButtons } from "./agent-buttons.tsx";

function Countdown({ deadline }: { deadline: number }): VNode {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = deadline - Date.now();
  return (
    <span role="timer" class={left <= 30_000 ? "urgent" : undefined}>
      {formatCountdown(left)} left
    </span>
  );
}

export function TopBar({ tab, place }: { tab: Tab; place: Place | undefined }): VNode {
  const ask = tab.shown.value;
  const offline = tab.connection.state.value !== "online";
  const steps = ask?.steps;
  const total = steps?.questions.length ?? 0;
  return (
    <header class="top">
      <p class="trail">
        <strong>{place?.project ?? "Pi"}</strong>
        {place?.branch && <span title={place.branch}>{place.branch}</span>}
        {place?.session && <span title="Pi session">{place.session}</span>}
      </p>
      <p class="trail progress">
        {steps && total > 1 && !onReview(steps) && <span>{`${steps.step + 1} of ${total}`}</span>}
        {ask && offline && <span class="urgent">Offline</span>}
        {ask?.deadline.value && !offline && <Countdown deadline={ask.deadline.value} />}
      </p>
      <AgentButtons ask={ask} place={place} />
    </header>
  );
}
