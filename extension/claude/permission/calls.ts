// Follows one tool's calls in a transcript, to learn what became of a permission prompt. The hook is never told.
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isFields } from "../../../shared/repair/values.ts";
import type { HookEvent } from "../events.ts";
import { blocksOf, type Entry, entryOf } from "../transcript.ts";

export type Verdict =
  /** `by` is known only once the call has a result. */
  | { type: "allowed"; by?: "user" | "other" }
  | { type: "denied"; message: string }
  /** The call has failed, and the transcript does not say whether it ran. */
  | { type: "unknown" };

export interface Call {
  id: string;
  /** Its input is that of the prompt. */
  isEqual: boolean;
  verdict?: Verdict;
  /** When it got its verdict, by `Date.now()`. */
  decidedAt?: number;
}

/** A subagent has a transcript of its own, which the event does not name. */
export function transcriptOf({ transcript_path: file, session_id: session, agent_id: agent }: HookEvent): string {
  return agent ? join(dirname(file), session, "subagents", `agent-${agent}.jsonl`) : file;
}

/** Claude Code fills in defaults before it asks, so the prompt can have more arguments than the call. */
function hasInput(called: unknown, asked: HookEvent["tool_input"]): boolean {
  return isFields(called) && Object.entries(called).every(([name, value]) => isDeepStrictEqual(asked[name], value));
}

function resultVerdict(
  { permissionDecision, toolDenialBeforeRun }: Entry,
  isError: boolean,
  content: unknown,
  earlier?: Verdict,
): Verdict {
  const { decision, source } = isFields(permissionDecision) ? permissionDecision : {};
  const by = String(source).startsWith("user") ? "user" : "other";
  if (decision === "accept" || !isError || earlier?.type === "allowed") return { type: "allowed", by };
  if (decision === "reject" || toolDenialBeforeRun === true) return { type: "denied", message: String(content) };
  return earlier ?? { type: "unknown" };
}

/** Gives a function that takes the transcript's next lines, and returns the tool's calls since the user's last prompt. */
export function followCalls(event: Pick<HookEvent, "tool_name" | "tool_input">): (lines: string[]) => Call[] {
  const calls = new Map<string, Call>();

  function decide(id: unknown, at: unknown, verdictAfter: (earlier?: Verdict) => Verdict): void {
    const call = calls.get(String(id));
    if (!call) return;
    call.verdict = verdictAfter(call.verdict);
    call.decidedAt ??= Date.parse(String(at));
  }

  function read(entry: Entry): void {
    const { type, timestamp, toolUseId, call } = entry;
    if (type === "call-started") decide(toolUseId, timestamp, (earlier) => earlier ?? { type: "allowed" });
    if (type === "declined-call" && isFields(call))
      decide(call.id, call.at, () => ({ type: "denied", message: String(call.message) }));
    for (const { type: kind, id, name, input, tool_use_id: answered, is_error = false, content } of blocksOf(entry)) {
      if (id && name === event.tool_name && !calls.has(id))
        calls.set(id, { id, isEqual: hasInput(input, event.tool_input) });
      if (answered) decide(answered, timestamp, (earlier) => resultVerdict(entry, is_error, content, earlier));
      // A call that a killed Claude Code left without a result must not pass for one that waits.
      if (type === "user" && kind === "text" && !entry.isMeta)
        for (const left of calls.keys()) decide(left, timestamp, (earlier) => earlier ?? { type: "unknown" });
    }
  }

  return (lines) => {
    // Claude Code also logs each request to the model, which is long and says nothing new.
    for (const line of lines) if (!line.startsWith('{"type":"api-request')) read(entryOf(line));
    return [...calls.values()];
  };
}

/** The calls that a prompt which opened at `since` can be about, in order. */
export function openAt(calls: Call[], since: number): Call[] {
  return calls.filter(({ decidedAt }) => decidedAt === undefined || decidedAt >= since);
}
