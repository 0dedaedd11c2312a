// As much of the current Pi as our courier sees. A message counts only once it is among the session's saved entries.

/** `entries` is the session's file, which outlives the process. */
export function createFakePi(entries: object[], isAlive: () => boolean) {
  const handlers = new Map();
  /** The messages that Pi has accepted, and would lose if it were killed. */
  let queue = [];
  let run: AbortController | undefined;

  function emit(name: string, event = {}) {
    for (const handler of handlers.get(name) ?? []) handler(event);
  }
  const save = (entry) => isAlive() && entries.push(structuredClone(entry));

  function start() {
    run = new AbortController();
    emit("agent_start");
  }

  /** Saves the queued messages, as Pi does just before it calls the model. */
  function flush() {
    for (const entry of queue.splice(0)) {
      emit("message_end", { message: {} });
      save(entry);
    }
  }

  function end(stopReason: string) {
    run = undefined;
    emit("agent_end", { messages: [{ role: "assistant", stopReason }] });
  }

  return {
    api: {
      on: (name, handler) => handlers.set(name, [...(handlers.get(name) ?? []), handler]),
      sendMessage(message, { triggerTurn }) {
        const entry = { type: "custom_message", ...message };
        if (run || triggerTurn) queue.push(entry);
        else save(entry);
        if (!run && triggerTurn) start();
      },
    },
    ctx: {
      mode: "rpc",
      hasUI: true,
      isIdle: () => !run,
      get signal() {
        return run?.signal;
      },
      sessionManager: { getEntries: () => entries, getBranch: () => entries },
    },
    isRunning: () => run !== undefined,
    flush,
    prompt() {
      emit("input");
      emit("before_agent_start");
      start();
    },
    /** A tool has returned. Its result is saved at the next `flush`. */
    toolReturned(toolCallId: string, { content, details }) {
      queue.unshift({ type: "message", message: { role: "toolResult", toolCallId, content, details } });
    },
    turnEnded() {
      flush();
      emit("turn_end", { toolResults: [{}] });
    },
    stop() {
      flush();
      end("stop");
    },
    /** Esc drops the queued messages without a word. */
    escape() {
      run.abort();
      queue = queue.filter(({ type }) => type === "message");
      flush();
      end("aborted");
    },
  };
}
