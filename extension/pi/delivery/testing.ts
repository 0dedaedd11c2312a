// A small Pi for tests, with the habits of either line that can lose or double a message. The test moves it on by hand,
// one event or one saved entry at a time, so it can be killed between any two.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { createCourier, type Receipts } from "./courier.ts";

export type Line = "old" | "current";

interface Message {
  role: string;
  content?: unknown;
  [field: string]: unknown;
}

/** What survives a kill: the saved entries. `offBranch` stands for an entry that `/tree` has left behind. */
export type FakeSession = { type: string; content?: unknown; message?: Message; offBranch?: boolean }[];

/** A tool call. It is run again at each step, and gives nothing while it still waits. */
type Tool = (callId: string, signal: AbortSignal) => object | undefined;

type Handler = (event: object, ctx: object) => void;

export function startFakePi(line: Line, entries: FakeSession, { hasUI = true } = {}) {
  const isOld = line === "old";
  const handlers = new Map<string, Handler[]>();
  /** The old Pi's steering queue, which Esc clears and an RPC abort keeps. */
  const steering: Message[] = [];
  /** What the current Pi saves at the end of the turn. */
  const held: Message[] = [];
  /** The text of the saved results that each request to the model contained. */
  const requests: string[] = [];
  let work: Generator | undefined;
  let run: AbortController | undefined;
  let isCompacting = false;
  /** The calls that the model makes in its next messages. */
  const tools: Tool[] = [];

  const ctx = {
    ...(!isOld && { mode: hasUI ? "rpc" : "print" }),
    hasUI,
    isIdle: () => !run && (isOld || !isCompacting),
    get signal() {
      return run?.signal;
    },
    sessionManager: { getEntries: () => [...entries], getBranch: () => entries.filter((entry) => !entry.offBranch) },
  };

  function emit(type: string, event = {}) {
    for (const handler of handlers.get(type) ?? []) handler({ type, ...event }, ctx);
  }

  function save(message: Message): void {
    const { role, ...custom } = structuredClone(message);
    entries.push(
      role === "custom" ? { type: "custom_message", ...custom } : { type: "message", message: { role, ...custom } },
    );
  }

  function* add(message: Message) {
    emit("message_end", { message });
    yield;
    save(message);
    yield;
  }

  function* turn(signal: AbortSignal) {
    for (const message of steering.splice(0, 1)) yield* add(message);
    requests.push(textIn(entries));
    yield;
    const tool = signal.aborted ? undefined : tools.shift();
    const id = `call-${entries.length}`;
    const stopReason = signal.aborted ? "aborted" : "stop";
    const message = { role: "assistant", stopReason, content: tool ? [{ type: "toolCall", id }] : [] };
    yield* add(message);
    const toolResults: Message[] = [];
    if (tool) {
      let result = tool(id, signal);
      for (; !result; result = tool(id, signal)) yield;
      emit("tool_result", { toolCallId: id });
      yield;
      toolResults.push({ role: "toolResult", toolCallId: id, ...result });
    }
    for (const result of toolResults) yield* add(result);
    emit("turn_end", { message, toolResults });
    for (const late of held.splice(0)) yield* add(late);
    return { message, goesOn: Boolean(tool) || (!signal.aborted && steering.length > 0) };
  }

  function* agentRun(first: Message, signal: AbortSignal) {
    for (const message of held.splice(0)) yield* add(message);
    emit("agent_start");
    yield* add(first);
    let last = yield* turn(signal);
    // An abort that comes after a tool's result ends the run before the queue is read.
    while (last.goesOn && !signal.aborted) last = yield* turn(signal);
    emit("agent_end", { messages: [last.message] });
    run = undefined;
    if (!isOld) emit("agent_settled", { aborted: signal.aborted });
  }

  function start(first: Message): void {
    if (isOld && first.role === "user") emit("before_agent_start");
    run = new AbortController();
    if (!isOld) emit("before_agent_start");
    work = agentRun(first, run.signal);
  }

  const pi = {
    on: (type: string, handler: Handler) => handlers.set(type, [...(handlers.get(type) ?? []), handler]),
    sendMessage(given: object, { triggerTurn }: { triggerTurn: boolean }) {
      const message = { role: "custom", ...given };
      if (run) (isOld ? steering : held).push(message);
      else if (!triggerTurn) save(message);
      else if (isCompacting) throw new Error("A turn was started beside a compaction.");
      else start(message);
    },
  };

  function* compaction() {
    emit("session_before_compact", { signal: new AbortController().signal });
    yield;
    yield;
    emit("session_compact");
    isCompacting = false;
  }

  return {
    requests,
    isBusy: () => work !== undefined,
    /** The courier of this process. */
    courier: (receipts: Receipts) =>
      createCourier(pi as unknown as ExtensionAPI, ctx as unknown as ExtensionContext, receipts),
    /** The model's next message is a call of this tool. */
    willCall: (tool: Tool) => tools.push(tool),
    /** Goes on to the next event or save. Let the timers run between steps, as the courier acts on them. */
    step() {
      if (work?.next().done) work = undefined;
    },
    prompt() {
      if (work) return;
      emit("input");
      start({ role: "user", content: [] });
    },
    /** Esc clears Pi's queue, and an RPC client's abort does not. */
    abort({ clearsQueue }: { clearsQueue: boolean }) {
      if (run && clearsQueue) steering.length = 0;
      run?.abort();
    },
    compact() {
      if (work) return;
      isCompacting = true;
      work = compaction();
      work.next();
    },
    emit,
  };
}

/** All the text that the session's results and messages give the model. */
export function textIn(entries: FakeSession): string {
  return JSON.stringify(entries.map((entry) => entry.content ?? entry.message?.content));
}
