// What travels on the socket. `schema.ts` has what a page says, which the agent checks.
import type { Status } from "./answer.ts";
import type { AskState, Source } from "./ask.ts";
import type { Update } from "./edits.ts";
import type { Refusal } from "./ending.ts";
import type { Questionnaire } from "./question.ts";

export const PROTOCOL = 2;

/** How long a ticket to send, reply or cancel is good for, from when the agent gives it out. */
export const TICKET_MS = 5000;

export const HOST = "127.0.0.1";
export const SOCKET_PATH = "/socket";

/** WebSocket close codes. `dropped` is the page's own, when it gives up on a socket and dials again. */
export const CLOSE = { invalid: 1008, ended: 4000, badToken: 4001, dropped: 4002 } as const;

/** Tells one agent's tab from another's. */
export interface Place {
  project: string;
  branch: string;
  session: string;
  /** Set if it runs in a Herdr pane, which can then be brought to the front. */
  pane?: { workspace: string; tab: string };
}

export interface AskSnapshot extends AskState, Pick<Questionnaire, "context" | "file" | "fileText"> {
  id: string;
  /** The first question, plain and short. */
  title: string;
  agentMessage: string;
  afterReply: boolean;
  /** Why no image can be attached, if none can. */
  noImages?: string;
  /** Milliseconds, not times of day, since two machines' clocks differ. */
  remaining: number | null;
  age: number;
}

export interface EndedAsk {
  id: string;
  title: string;
  status: Status;
  by?: Source;
  /** What the model got: the answers, the comments, or the message of Reply instead. */
  got: { title: string; text: string }[];
  replied: boolean;
  /** What the user had chosen and written, if the ask ended without it. */
  unsent: string;
}

/** What an agent says to a page. */
export type AgentMessage =
  /** On joining, and at each change. Any ask of this agent's other than `waiting` is over. */
  | { type: "agent"; place: Place; waiting: string | null }
  | { type: "ask"; ask: AskSnapshot }
  | { type: "ended"; ended: EndedAsk }
  | AskMessage;

export type AskMessage = { ask: string } & (
  | { type: "updates"; updates: Update[] }
  | { type: "saved"; revisions: string[] }
  | { type: "attached"; id: string }
  | { type: "ticket"; request: string; ticket: string }
  | { type: "clock"; remaining: number }
  | { type: "picture"; source: string; url?: string; error?: string }
  /** With a ticket, it is the ending that used it that was refused. */
  | ({ type: "refused"; ticket?: string } & Refusal)
);

/** What the server itself says to a page. `own` is the agent of its link, and `agents` are those that are running. */
export type ServerNews =
  { type: "welcome"; build: string; own: string; agents: string[] } | { type: "gone"; agent: string };

/** What a page hears. */
export type ServerMessage = (AgentMessage & { agent: string }) | ServerNews;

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
