import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { AgentInfo } from "../../shared/protocol/messages.ts";
import { progressOf } from "../../shared/steps/progress.ts";
import { onReview } from "../../shared/steps/state.ts";
import { formatCountdown } from "../../shared/text/text.ts";
import { AgentButtons } from "./agent-buttons.tsx";
import { tab } from "./this-tab.ts";

function Countdown({ deadline }: { deadline: number }): VNode {
  const [, tick] = useState(0);
  useLayoutEffect(() => {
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

export function TopBar({ info }: { info: AgentInfo | undefined }): VNode {
  const ask = tab.shown.value;
  const offline = tab.connection.state.value !== "online";
  const steps = ask?.steps;
  const progress = steps && !onReview(steps) ? progressOf(steps) : undefined;
  return (
    <header class="top">
      <p class="trail">
        <strong>{info?.project ?? "Questions"}</strong>
        {info?.branch && <span title={info.branch}>{info.branch}</span>}
        {info?.session && <span title={`${info.host} session`}>{info.session}</span>}
      </p>
      <p class="trail progress">
        {progress && progress.total > 1 && <span>{`${progress.place} of ${progress.total}`}</span>}
        {ask && offline && <span class="urgent">Offline</span>}
        {ask?.deadline.value && !offline && <Countdown deadline={ask.deadline.value} />}
      </p>
      <AgentButtons ask={ask} info={info} />
    </header>
  );
}
