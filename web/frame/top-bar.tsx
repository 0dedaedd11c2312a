import type { VNode } from "preact";
import type { AgentInfo } from "../../shared/protocol/messages.ts";
import { progressOf } from "../../shared/steps/progress.ts";
import { onRecap } from "../../shared/steps/state.ts";
import { tab } from "../asks/this-tab.ts";
import { AgentButtons } from "./agent-buttons.tsx";
import { Countdown } from "./countdown.tsx";

export function TopBar({ info }: { info: AgentInfo | undefined }): VNode {
  const ask = tab.shown.value;
  const offline = tab.connection.state.value !== "online";
  const steps = ask?.steps;
  const progress = steps && !onRecap(steps) ? progressOf(steps) : undefined;
  return (
    <header class="top">
      <p class="trail">
        <strong>{info?.project ?? "Questions"}</strong>
        {info?.branch && <span title={info.branch}>{info.branch}</span>}
        {info?.session && (
          <span class="doing" title={`${info.host}: ${info.session}`}>
            {info.session}
          </span>
        )}
      </p>
      <p class="trail progress">
        {progress && progress.total > 1 && <span>{`${progress.place} of ${progress.total}`}</span>}
        {ask && offline && <span class="urgent">Offline</span>}
        {ask?.deadline.value && !offline && <Countdown role="timer" deadline={ask.deadline.value} />}
      </p>
      <AgentButtons ask={ask} info={info} />
    </header>
  );
}
