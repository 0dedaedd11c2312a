import type { Status } from "./answer.ts";
import type { Draft } from "./draft.ts";
import type { Question } from "./question.ts";

export const SOCKET_PATH = "/socket";

/** WebSocket close codes that tell the page not to reconnect. */
export const CLOSE = { ended: 4000, badToken: 4001 } as const;

/** Tells one agent's tab from another's. */
export interface Place {
  project: string;
  branch: string;
  session: string;
}

export interface AskSnapshot {
  id: string;
  questions: Question[];
  context: string;
  /** The agent's message just before the call. */
  lead: string;
  /** One a question, then the draft of Reply instead. */
  drafts: Draft[];
  review: boolean;
  takesImages: boolean;
  /** Milliseconds left, not a time of day, since two machines' clocks differ. */
  remaining: number | null;
  place: Place;
}

/** What both sides use to keep the line up. `part` carries a slice of a message too long for one frame. */
export type KeepAlive = { type: "ping" } | { type: "pong" } | { type: "part"; text: string; last: boolean };

/** The first message on a socket. `page` stays the same across reconnects. */
export interface Hello {
  type: "hello";
  token: string;
  page: string;
}

export type PageMessage = { ask: string } & (
  | { type: "edit"; index: number; draft: Draft; seq: number }
  | { type: "send"; drafts: Draft[] }
  | { type: "cancel"; message?: string }
  | { type: "active" }
  | { type: "attach"; id: string; data: string }
  | { type: "fetch"; kind: "file" | "attachment"; source: string }
);

export type ServerMessage =
  | { type: "ask"; ask: AskSnapshot }
  | { type: "idle"; place: Place }
  | { type: "draft"; ask: string; index: number; draft: Draft }
  | { type: "saved"; ask: string; index: number; seq: number }
  | { type: "clock"; ask: string; remaining: number }
  | { type: "picture"; ask: string; source: string; url?: string; error?: string }
  | { type: "refused"; ask: string; reason: string }
  | { type: "ended"; ask: string; status: Status; byYou: boolean };

const PART_CHARS = 32_000;

/** Holds any part, at three UTF-8 bytes a character. */
export const MAX_FRAME_BYTES = 128 * 1024;

/** Holds the longest send: 200 answers and notes of 100,000 characters. */
const MAX_MESSAGE_CHARS = 48_000_000;

/** The frames that carry a message. */
export function toFrames(message: Hello | PageMessage | ServerMessage | KeepAlive): string[] {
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
