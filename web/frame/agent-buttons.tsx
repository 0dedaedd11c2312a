import type { VNode } from "preact";
import type { AgentInfo } from "../../shared/protocol/messages.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { canNotify, notifying, toggleNotifying } from "./attention.ts";

const BELL = "M4 11.5V7a4 4 0 0 1 8 0v4.5h1.5h-11zM6.5 14h3";

export function AgentButtons({ ask, info }: { ask: PageAsk | undefined; info: AgentInfo | undefined }): VNode {
  return (
    <>
      {ask && info?.pane && (
        <button class="quiet" onClick={() => ask.send({ type: "focus", ask: ask.snapshot.id })}>
          Go to terminal
        </button>
      )}
      {canNotify && (
        <button
          class="quiet bell"
          title="Desktop notifications"
          aria-pressed={notifying.value}
          onClick={toggleNotifying}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d={BELL} />
          </svg>
        </button>
      )}
    </>
  );
}
