// Long messages travel in parts. So a socket can refuse any large frame, and the server can pass a message on without
// ever holding all of it.

const PART_CHARS = 32_000;

/** Holds any part, at three UTF-8 bytes a character. */
export const MAX_FRAME_BYTES = 128 * 1024;

/** Holds the longest message: 200 answers and notes of 100,000 characters. */
const MAX_MESSAGE_CHARS = 48_000_000;

/** `at` is the offset of `text` in the message. `agent` is the message's own, since the server routes each part. */
interface Part {
  type: "part";
  text: string;
  at: number;
  last: boolean;
  agent?: unknown;
}

/** The message itself if it is short, or else its parts. */
export function toParts(message: object): object[] {
  const json = JSON.stringify(message);
  if (json.length <= PART_CHARS) return [message];
  const agent = "agent" in message ? message.agent : undefined;
  const parts: Part[] = [];
  for (let at = 0; at < json.length; at += PART_CHARS) {
    const end = at + PART_CHARS;
    parts.push({ type: "part", text: json.slice(at, end), at, last: end >= json.length, agent });
  }
  return parts;
}

export function toFrames(message: object): string[] {
  return toParts(message).map((part) => JSON.stringify(part));
}

export function isPart(value: unknown): value is Part {
  const { type, text } = (value ?? {}) as Partial<Part>;
  return type === "part" && typeof text === "string";
}

export interface Assembler {
  /** Gives a message once it is whole. Throws if it is malformed, or if it takes all senders over the limit. */
  take(sender: unknown, value: unknown): unknown;
  forget(sender: unknown): void;
}

export function createAssembler(maxChars: number = MAX_MESSAGE_CHARS): Assembler {
  const unfinished = new Map<unknown, string>();
  return {
    take(sender, value) {
      if (!isPart(value)) return value;
      const start = value.at === 0 ? "" : unfinished.get(sender);
      unfinished.delete(sender);
      // The start went to an earlier connection. The sender repeats whatever is not acknowledged.
      if (start?.length !== value.at) return undefined;
      const text = start + value.text;
      const held = [...unfinished.values()].reduce((sum, other) => sum + other.length, text.length);
      if (held > maxChars) throw new Error("message too long");
      // The part's `agent` wins, because the server has checked that one.
      if (value.last) return { ...JSON.parse(text), agent: value.agent };
      unfinished.set(sender, text);
      return undefined;
    },
    forget: (sender) => unfinished.delete(sender),
  };
}

/** Reads the frames of a socket to the server, on which the parts of several agents can alternate. */
export function createFrameReader(): (frame: string) => unknown {
  const assembler = createAssembler();
  return (frame) => {
    const value: { agent?: unknown } | null = JSON.parse(frame);
    return assembler.take(value?.agent, value);
  };
}
