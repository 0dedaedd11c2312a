import { appendFileSync, closeSync, openSync, readSync, statSync, truncateSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext, SessionManager } from "@mariozechner/pi-coding-agent";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import type { PROTOCOL } from "../../shared/protocol/constants.ts";
import { spellingsOf } from "../core/mask.ts";
import { quietly } from "../core/quietly.ts";

/** All that the runtime takes from Pi, besides the context of each ask. */
export interface PiSession {
  /** That of the entry. Pi loaded it at its start, which may have been before an update. */
  protocol: typeof PROTOCOL;
  pi: Pick<ExtensionAPI, "appendEntry" | "sendMessage" | "events" | "on">;
  /** When the user last typed in the terminal, by `performance.now()`. 0 is never. */
  typing: { at: number };
  /** Has these texts masked in the results of every later tool call. */
  hide(spellings: string[]): void;
  /** A copy of a JSON value with those texts masked. */
  mask<T>(value: T): T;
}

export function hideSecrets(session: PiSession, { questions }: Questionnaire, { drafts }: Outcome): void {
  const secrets = drafts.filter((_, step) => questions[step] && kindOf(questions[step]).local);
  session.hide(secrets.flatMap(({ text }) => spellingsOf(text)));
}

function endsLine(file: string, size: number): boolean {
  const descriptor = openSync(file, "r");
  const last = Buffer.alloc(1);
  try {
    readSync(descriptor, last, 0, 1, size - 1);
    return last[0] === 0x0a;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Appends an entry, or throws and leaves the session as it was. Each entry names the one before it, so on the old Pi
 * one that is not written, or that joins a line cut by a crash, would cut the conversation there at the next resume.
 */
export function appendSafely(pi: PiSession["pi"], ctx: ExtensionContext, type: string, data: object): void {
  const session = ctx.sessionManager as SessionManager;
  const file = session.getSessionFile();
  const leaf = session.getLeafId();
  const size = file ? statSync(file, { throwIfNoEntry: false })?.size : undefined;
  try {
    if (file && size && !endsLine(file, size)) appendFileSync(file, "\n");
    pi.appendEntry(type, data);
  } catch (error) {
    if (leaf) quietly(() => session.branch(leaf));
    if (file && size) quietly(() => truncateSync(file, size));
    throw error;
  }
}
