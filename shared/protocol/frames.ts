// Splits long messages into frames, so that a socket can refuse any large frame before it has authenticated.

const PART_CHARS = 32_000;

/** Holds any part, at three UTF-8 bytes a character. */
export const MAX_FRAME_BYTES = 128 * 1024;

/** Holds the longest send: 200 answers and notes of 100,000 characters. */
const MAX_MESSAGE_CHARS = 48_000_000;

/** The frames that carry a message. */
export function toFrames(message: object): string[] {
  const json = JSON.stringify(message);
  if (json.length <= PART_CHARS) return [json];
  const frames: string[] = [];
  for (let at = 0; at < json.length; at += PART_CHARS) {
    const end = at + PART_CHARS;
    frames.push(JSON.stringify({ type: "part", text: json.slice(at, end), last: end >= json.length }));
  }
  return frames;
}

/** Returns a reader that gives each message once it is whole. It throws on malformed or endless input. */
export function createFrameReader(): (frame: string) => unknown {
  let gathered = "";
  return (frame) => {
    const message: { type?: unknown; text?: unknown; last?: unknown } | null = JSON.parse(frame);
    if (message?.type !== "part") return message;
    if (typeof message.text !== "string") throw new Error("malformed part");
    gathered += message.text;
    if (gathered.length > MAX_MESSAGE_CHARS) throw new Error("message too long");
    if (!message.last) return undefined;
    const whole = gathered;
    gathered = "";
    return JSON.parse(whole);
  };
}
