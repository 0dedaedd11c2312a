// Follows what Pi is doing, to know when its agent can read a message.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isOldPi, onCurrentPi } from "../lines.ts";

/** Each completes "It waits for …". */
export const WAITS_FOR = {
  step: "Pi's next step",
  compaction: "Pi to finish compacting",
  /** The old Pi reports no compaction that fails, so only a prompt shows that one is over. */
  oldCompaction: "Pi to finish compacting, or your next prompt",
  prompt: "your next prompt",
  resume: "you to resume the session",
  otherAsk: "your answer to Pi's other question",
  branch: "you to return to its branch with /tree",
};

export interface ActivityListener {
  /** Pi is about to call the model, and a message that is sent now goes into that request. Pi waits for the promise. */
  beforeRequest(): Promise<void> | undefined;
  /** Pi has saved all that it ever will of the messages that it was given so far. */
  allSaved(): void;
  changed(): void;
}

export interface Activity {
  /** Why no turn may start now, if none may. */
  waitsFor(): string | undefined;
  /** Starts no turn for this long. */
  pause(ms: number): void;
  /** While the user has stopped the agent, only their prompt may start a turn. */
  setStopped(stopped: boolean): void;
}

/** The longest that a prompt is expected to take to start its run. Pi reports no prompt that it has dropped. */
const PROMPT_MS = 3000;
/** After a run or a compaction, Pi may go on by itself: with a compaction, a retry or a queued prompt. */
const SETTLE_MS = 100;

export function watchActivity(
  pi: Pick<ExtensionAPI, "on">,
  ctx: ExtensionContext,
  listener: ActivityListener,
): Activity {
  // The old Pi's events lag behind its agent, so a run counts until its `agent_end` has been heard.
  let running = !ctx.isIdle();
  let runSignal = ctx.signal;
  let stopped = false;
  /** The signal of the compaction or branch summary that is being written. */
  let summarising: AbortSignal | undefined;
  let paused: NodeJS.Timeout | undefined;

  function pause(ms: number): void {
    clearTimeout(paused);
    paused = setTimeout(() => {
      paused = undefined;
      listener.changed();
    }, ms).unref();
  }

  function runEnded(): void {
    running = false;
    stopped ||= runSignal?.aborted === true;
    runSignal = undefined;
    pause(SETTLE_MS);
    listener.allSaved();
  }

  function summaryStarted(signal: AbortSignal): void {
    summarising = signal;
    // The old Pi's `/compact` aborts a run, and reports none of its remaining events.
    if (running && ctx.isIdle()) runEnded();
    signal.addEventListener("abort", () => {
      stopped = true;
      summaryEnded();
    });
    listener.changed();
  }

  function summaryEnded(): void {
    summarising = undefined;
    pause(SETTLE_MS);
    listener.changed();
  }

  function step(): Promise<void> | undefined {
    return ctx.isIdle() || ctx.signal?.aborted ? undefined : listener.beforeRequest();
  }

  pi.on("input", () => {
    if (running || !ctx.isIdle()) return;
    // If a turn of ours started first, Pi would refuse the user's prompt.
    pause(PROMPT_MS);
    listener.allSaved();
  });
  pi.on("before_agent_start", () => listener.beforeRequest());
  pi.on("agent_start", () => {
    running = true;
    runSignal = ctx.signal;
    stopped = false;
    summarising = undefined;
    listener.changed();
  });
  pi.on("agent_end", ({ messages }) => {
    const last = messages.at(-1);
    stopped ||= last?.role === "assistant" && last.stopReason === "aborted";
    runEnded();
  });
  onCurrentPi(pi, "agent_settled", ({ aborted }) => {
    stopped ||= aborted === true;
    listener.changed();
  });
  // Pi saves a message only after this event.
  pi.on("message_end", () => listener.changed());

  pi.on("session_before_compact", ({ signal }) => summaryStarted(signal));
  pi.on("session_before_tree", ({ preparation, signal }) => {
    if (preparation.userWantsSummary) summaryStarted(signal);
  });
  pi.on("session_compact", summaryEnded);
  pi.on("session_tree", summaryEnded);
  onCurrentPi(pi, "session_compact_failed", summaryEnded);

  if (isOldPi(ctx)) afterLastToolResult(pi, step);
  else pi.on("turn_end", ({ toolResults }) => (toolResults.length > 0 ? step() : undefined));

  return {
    pause,
    setStopped(value) {
      stopped = value;
    },
    waitsFor() {
      if (summarising && isOldPi(ctx)) return WAITS_FOR.oldCompaction;
      if (summarising && !ctx.isIdle()) return WAITS_FOR.compaction;
      if (running || !ctx.isIdle()) return WAITS_FOR.step;
      if (!ctx.hasUI) return WAITS_FOR.resume;
      if (stopped) return WAITS_FOR.prompt;
      return paused ? WAITS_FOR.step : undefined;
    },
  };
}

/** The old Pi's agent does not wait for `turn_end`. The last event that it waits for is a message's last `tool_result`. */
function afterLastToolResult(pi: Pick<ExtensionAPI, "on">, step: () => Promise<void> | undefined): void {
  let unfinished = new Set<string>();
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    unfinished = new Set(message.content.flatMap((block) => (block.type === "toolCall" ? block.id : [])));
  });
  // A call that was blocked has no `tool_result`.
  pi.on("tool_execution_end", ({ toolCallId }) => void unfinished.delete(toolCallId));
  pi.on("tool_result", ({ toolCallId }) => {
    unfinished.delete(toolCallId);
    return unfinished.size === 0 ? step() : undefined;
  });
}
