// Reads Claude Code's transcript, a JSON record a line. It is the only sign that the user has dismissed Claude's own
// dialog or sent a plan back from it: a waiting hook is not told, and no other hook runs.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { isFields } from "../../shared/repair/values.ts";
import { cleanText } from "../../shared/text/text.ts";
import { type Allowed, answerIn, type HookEvent, QuestionsInput } from "./events.ts";
import { type CallResult, timedOut, UNREADABLE } from "./result.ts";

const Block = Type.Partial(
  Type.Object({
    type: Type.String(),
    text: Type.String(),
    id: Type.String(),
    name: Type.String(),
    input: Type.Unknown(),
    tool_use_id: Type.String(),
    is_error: Type.Boolean(),
    content: Type.Unknown(),
  }),
);
type Block = Static<typeof Block>;

const Entry = Type.Partial(
  Type.Object({
    type: Type.String(),
    timestamp: Type.String(),
    isMeta: Type.Boolean(),
    isCompactSummary: Type.Boolean(),
    customTitle: Type.String(),
    lastPrompt: Type.String(),
    message: Type.Object({
      content: Type.Union([Type.String(), Type.Array(Block)]),
      model: Type.Optional(Type.Unknown()),
    }),
    toolUseResult: Type.Unknown(),
    attachment: Type.Unknown(),
    permissionDecision: Type.Unknown(),
    toolDenialBeforeRun: Type.Unknown(),
    toolUseId: Type.Unknown(),
    call: Type.Unknown(),
  }),
);
export type Entry = Static<typeof Entry>;

const AddedByHook = Type.Object({ type: Type.Literal("hook_additional_context") });

const POLL_MS = 10;
/** A transcript grows to many megabytes, and only its end matters. */
const TAIL_BYTES = 4_000_000;
/** How the entries start that are written in the user's name: for a command, after Esc, or by our mod. */
const NOT_TYPED = /^(<[a-z]+-[a-z-]+>|\[Request interrupted|Late answer to |Review from the user)/;
const BACKGROUNDED = /Command (was manually backgrounded|[^"]*was moved to the background)/;

/** Claude Code writes its transcript a moment after the event, so a reader may have to wait for a line. */
export async function holdsWithin(ms: number, holds: () => boolean): Promise<boolean> {
  for (const end = performance.now() + ms; !holds(); await delay(POLL_MS)) if (performance.now() > end) return false;
  return true;
}

/** The transcript may lag behind another sign. Gives a function that says whether that sign has now held for `ms`. */
export function afterLag(ms: number, holds: () => boolean): () => boolean {
  let lastFalseAt = performance.now();
  return () => {
    if (!holds()) lastFalseAt = performance.now();
    return performance.now() - lastFalseAt > ms;
  };
}

/** Gives a function that returns the whole lines that were added since its last call. It throws if the file is gone. */
export function followLines(file: string): () => string[] {
  let offset: number | undefined;
  return () => {
    const descriptor = openSync(file, "r");
    try {
      const { size } = fstatSync(descriptor);
      if (offset === undefined || offset > size) offset = Math.max(0, size - TAIL_BYTES);
      const bytes = Buffer.alloc(size - offset);
      readSync(descriptor, bytes, { position: offset });
      const end = bytes.lastIndexOf("\n") + 1;
      offset += end;
      return bytes.toString("utf8", 0, end).split("\n").slice(0, -1);
    } finally {
      closeSync(descriptor);
    }
  };
}

/** A line that is cut off, or of a kind that we do not know, reads as an empty entry. */
export function entryOf(line = ""): Entry {
  try {
    const entry: unknown = JSON.parse(line);
    return Value.Check(Entry, entry) ? entry : {};
  } catch {
    return {};
  }
}

/** Reads only real messages. Claude Code also logs copies, which have no timestamp and may come before the original. */
export function blocksOf({ type, message }: Entry): Block[] {
  if (type !== "user" && type !== "assistant") return [];
  return typeof message?.content === "string" ? [{ type: "text", text: message.content }] : (message?.content ?? []);
}

const textsOf = (entry: Entry): string[] => blocksOf(entry).flatMap(({ text }) => text ?? []);

/** Claude Code writes some messages in the model's name, such as "No response requested." when a session is resumed. */
const isByModel = ({ type, message }: Entry): boolean => type === "assistant" && message?.model !== "<synthetic>";

export interface Conversation {
  /** The session's name, or else the user's last prompt. */
  task?: string;
  promptAt?: number;
  /** What the model has said since the last prompt or tool result. */
  agentMessage: string;
  /** All that it has said since the user's last Reply instead. */
  sinceReply: string;
  /** All that it has said since this time, by `Date.now()`. */
  saidSince(time: number): string;
}

export function conversationIn(lines: string[]): Conversation {
  const last = (type: string): Entry => entryOf(lines.findLast((line) => line.startsWith(`{"type":"${type}"`)));
  const isUser = (line: string): boolean => line.includes('"type":"user"');
  const isPrompt = (line: string): boolean =>
    isUser(line) && !line.includes('"type":"tool_result"') && !entryOf(line).isMeta;
  const typedIn = (entry: Entry): string | undefined =>
    entry.isCompactSummary ? undefined : textsOf(entry).find((text) => !NOT_TYPED.test(text));
  const { timestamp } = entryOf(lines.findLast(isPrompt));
  const typed = typedIn(entryOf(lines.findLast((line) => isPrompt(line) && typedIn(entryOf(line)))));
  function saidAfter(at: number, time = 0): string {
    const said = lines.slice(at + 1).filter((line) => line.includes('"type":"assistant"'));
    const entries = said
      .map(entryOf)
      .filter((entry) => isByModel(entry) && !(Date.parse(entry.timestamp ?? "") < time));
    return cleanText(entries.flatMap(textsOf).join("\n\n")).trim();
  }
  const agentMessage = saidAfter(lines.findLastIndex(isUser));
  const replyAt = lines.findLastIndex(
    (line) => isUser(line) && line.includes('"is_error":true') && line.includes("The user replied instead: "),
  );
  return {
    // The entry `last-prompt` is written late, so it serves only if the prompt itself is too far back.
    task: last("custom-title").customTitle ?? typed ?? last("last-prompt").lastPrompt,
    promptAt: timestamp ? Date.parse(timestamp) : undefined,
    agentMessage,
    sinceReply: replyAt < 0 ? agentMessage : saidAfter(replyAt),
    saidSince: (time) => saidAfter(-1, time),
  };
}

/** A call's input as the model wrote it, before any hook changed it. */
export function inputOfCall(lines: string[], id: string): unknown {
  const entries = lines.filter((line) => line.includes(id)).map(entryOf);
  return entries.flatMap(blocksOf).find((block) => block.id === id)?.input;
}

/** Whether the conversation has gained this line since `since`, in a prompt or in what a hook added to one. */
export function hasMessage(lines: string[], text: string, since: number): boolean {
  const escaped = JSON.stringify(text).slice(1, -1);
  const entries = lines.filter((line) => line.includes(escaped)).map(entryOf);
  return entries.some((entry) => {
    const isPrompt = entry.type === "user" && textsOf(entry).some((said) => said.includes(text));
    return (isPrompt || Value.Check(AddedByHook, entry.attachment)) && Date.parse(entry.timestamp ?? "") >= since;
  });
}

/** Whether the user has typed a prompt, or the model has said anything, after `since`. */
export function hasGoneOn(lines: string[], since: number): boolean {
  const entries = lines.filter((line) => /"type":"(?:user|assistant)"/.test(line)).map(entryOf);
  return entries.some((entry) => {
    const isTyped = !entry.isMeta && textsOf(entry).some((text) => !NOT_TYPED.test(text));
    return (entry.type === "assistant" || isTyped) && Date.parse(entry.timestamp ?? "") > since;
  });
}

/** Whether Claude Code has moved a command to the background after `since`, and so has stopped reading its output. */
export function hasBackgrounded(lines: string[], since: number): boolean {
  const entries = lines.filter((line) => BACKGROUNDED.test(line)).map(entryOf);
  return entries.some(({ type, timestamp }) => type === "user" && Date.parse(timestamp ?? "") > since);
}

/** Tells calls of one tool apart. Several sets of questions can wait at once, but only one plan. */
function subjectOf(input: unknown): string {
  return Value.Check(QuestionsInput, input) ? JSON.stringify(input.questions.map(({ question }) => question)) : "";
}

export interface CallWatch {
  /** Takes the next batch of lines, and gives the call's result once it has one. */
  resultIn(lines: string[]): CallResult | typeof UNREADABLE | undefined;
  /** Whether the lines so far hold the call. */
  hasCall(): boolean;
  /** Whether they hold its result. */
  isRecorded(): boolean;
}

/**
 * The event does not name its call, so a result from before `since` is taken for that of an earlier call with the same
 * questions. `receiptFor` gives the answer with which a call has run, which is known before the transcript has it.
 */
export function watchCall(
  event: Pick<HookEvent, "tool_name" | "tool_input">,
  since: number,
  receiptFor: (call: string) => Allowed | undefined,
): CallWatch {
  const subject = subjectOf(event.tool_input);
  const open = new Set<string>();
  let isRecorded = false;

  /** A result without answers stands for an approved plan, so for questions it must not pass. */
  function ran(answer: Allowed, whole: boolean): CallResult | typeof UNREADABLE {
    const result = { type: "ran", answer, whole } as const;
    return subject && !answer.answers && !timedOut(result) ? UNREADABLE : result;
  }

  return {
    hasCall: () => open.size > 0,
    isRecorded: () => isRecorded,
    resultIn(lines) {
      for (const line of lines) {
        if (!line.includes(`"name":"${event.tool_name}"`) && ![...open].some((id) => line.includes(id))) continue;
        const entry = entryOf(line);
        for (const { id, name, input, tool_use_id: call = "", is_error, content } of blocksOf(entry)) {
          if (id && name === event.tool_name && subjectOf(input) === subject) open.add(id);
          if (!open.delete(call) || !(Date.parse(entry.timestamp ?? "") >= since)) continue;
          isRecorded = true;
          if (is_error) return typeof content === "string" ? { type: "denied", message: content } : UNREADABLE;
          const receipt = receiptFor(call);
          if (receipt) return ran(receipt, true);
          return isFields(entry.toolUseResult) ? ran(answerIn(entry.toolUseResult), false) : UNREADABLE;
        }
      }
      const [answer] = [...open].flatMap((call) => receiptFor(call) ?? []);
      return answer && ran(answer, true);
    },
  };
}
