// Reads Claude Code's transcript, a JSON record a line. It is the only sign that the user has dealt with Claude's own
// dialog: a waiting hook is not told, and no hook runs for a plan that is sent back with feedback.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import type { Given } from "../../shared/result/result.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { cleanText } from "../../shared/text/text.ts";
import { type HookEvent, QuestionsInput } from "./events.ts";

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
    customTitle: Type.String(),
    lastPrompt: Type.String(),
    message: Type.Object({ content: Type.Union([Type.String(), Type.Array(Block)]) }),
    toolUseResult: Type.Unknown(),
  }),
);
type Entry = Static<typeof Entry>;

const Answered = Type.Object({ answers: Type.Record(Type.String(), Type.String()) });

/** A transcript grows to many megabytes, and only its end matters. */
const TAIL_BYTES = 4_000_000;
const FEEDBACK = /the user said:\n(.+)/s;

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
function entryOf(line = ""): Entry {
  try {
    const entry: unknown = JSON.parse(line);
    return Value.Check(Entry, entry) ? entry : {};
  } catch {
    return {};
  }
}

function blocksOf({ message }: Entry): Block[] {
  return typeof message?.content === "string" ? [{ type: "text", text: message.content }] : (message?.content ?? []);
}

const textsOf = (entry: Entry): string[] => blocksOf(entry).flatMap(({ text }) => text ?? []);

export interface Conversation {
  /** The session's name, or else the user's last prompt. */
  task?: string;
  promptAt?: number;
  /** What the model has said since the last prompt or tool result. */
  agentMessage: string;
}

export function conversationIn(lines: string[]): Conversation {
  const last = (type: string): Entry => entryOf(lines.findLast((line) => line.startsWith(`{"type":"${type}"`)));
  const isUser = (line: string): boolean => line.includes('"type":"user"');
  const prompt = entryOf(
    lines.findLast((line) => isUser(line) && !line.includes('"type":"tool_result"') && !entryOf(line).isMeta),
  );
  const said = lines.slice(lines.findLastIndex(isUser) + 1).filter((line) => line.includes('"type":"assistant"'));
  return {
    task: last("custom-title").customTitle ?? last("last-prompt").lastPrompt ?? textsOf(prompt)[0],
    promptAt: prompt.timestamp ? Date.parse(prompt.timestamp) : undefined,
    agentMessage: cleanText(said.map(entryOf).flatMap(textsOf).join("\n\n")).trim(),
  };
}

/** A call's input as the model wrote it, before any hook changed it. */
export function inputOfCall(lines: string[], id: string): unknown {
  const entries = lines.filter((line) => line.includes(id)).map(entryOf);
  return entries.flatMap(blocksOf).find((block) => block.id === id)?.input;
}

/** Tells calls of one tool apart. Several sets of questions can wait at once, but only one plan. */
function subjectOf(input: unknown): string {
  return Value.Check(QuestionsInput, input) ? JSON.stringify(input.questions.map(({ question }) => question)) : "";
}

function givenIn({ toolUseResult }: Entry, { is_error, content }: Block): Given[] {
  const given = (title: string, text: string): Given => ({ title: excerpt(title, 200), text: cleanText(text) });
  if (is_error) {
    const feedback = FEEDBACK.exec(String(content))?.[1];
    return feedback ? [given("Not approved. Your reply", feedback)] : [];
  }
  if (!Value.Check(Answered, toolUseResult)) return [given("Your answer", "Yes")];
  return Object.entries(toolUseResult.answers).map(([question, answer]) => given(question, answer));
}

/**
 * Gives a function to call with each new batch of lines. Once the event's call has its result, that function returns
 * what the user gave in Claude's dialog, which is nothing if they dismissed it. The event does not name its call, so a
 * result from before `since` is taken for that of an earlier call with the same questions.
 */
export function watchForResult(event: HookEvent, since: number): (lines: string[]) => Given[] | undefined {
  const subject = subjectOf(event.tool_input);
  const calls: string[] = [];
  return (lines) => {
    for (const line of lines) {
      if (!line.includes(`"name":"${event.tool_name}"`) && !calls.some((id) => line.includes(id))) continue;
      const entry = entryOf(line);
      for (const block of blocksOf(entry)) {
        if (block.id && block.name === event.tool_name && subjectOf(block.input) === subject) calls.push(block.id);
        if (calls.includes(block.tool_use_id ?? "") && Date.parse(entry.timestamp ?? "") >= since)
          return givenIn(entry, block);
      }
    }
    return undefined;
  };
}
