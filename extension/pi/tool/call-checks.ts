// Which tool calls of a model's message must not run.

const STALE_CALL =
  "Not run: this call was written before the user answered. Read the answer, then issue it again if it still applies.";

const CUT_OFF_CALL = "Not asked: the arguments were cut off by the token limit. Ask again, more briefly.";

const INCOMPLETE_CALL = "Not asked: the arguments stop before their end. Send the whole call again.";

/** Whether JSON text stops inside a string, an object or an array. */
function stopsEarly(json: string): boolean {
  const outside = json.replace(/\\./gs, "").replace(/"[^"]*"/g, "");
  return outside.includes('"') || outside.split(/[{[]/).length > outside.split(/[}\]]/).length;
}

export interface CallChecks {
  /** Why this call of the tool must not be asked. The old Pi runs a cut-off call with whatever could be parsed. */
  refuseAsk(id: string): string | undefined;
  /**
   * Like `refuseAsk`, for the call whose arguments are this very object. Pi gives no call id when it asks us to repair
   * arguments.
   */
  refuseArguments(args: unknown): string | undefined;
  /** Why this call of another tool must not run. */
  refuseOther(id: string): string | undefined;
  /** This call of the tool did not wait, so the calls after it were not written ahead of any answer. */
  didNotWait(id: string): void;
}

/** `streamed` is the text of each call's arguments as it arrived, by the call's id. */
export function checkCalls(
  calls: { id: string; name: string; arguments?: unknown }[],
  stopReason: string,
  toolName: string,
  streamed: Map<string, string>,
): CallChecks {
  const cutOff = stopReason === "length" ? calls.at(-1)?.id : undefined;
  const notWaiting = new Set<string>();

  function refuseAsk(id: string): string | undefined {
    if (id === cutOff) return CUT_OFF_CALL;
    return stopsEarly(streamed.get(id) ?? "") ? INCOMPLETE_CALL : undefined;
  }

  return {
    refuseAsk,
    refuseArguments(args) {
      const call = calls.find((candidate) => candidate.arguments === args);
      return call && refuseAsk(call.id);
    },
    refuseOther(id) {
      const firstWait = calls.findIndex((call) => call.name === toolName && !notWaiting.has(call.id));
      const later = firstWait < 0 ? [] : calls.slice(firstWait);
      return later.some((call) => call.id === id && call.name !== toolName) ? STALE_CALL : undefined;
    },
    didNotWait: (id) => notWaiting.add(id),
  };
}
