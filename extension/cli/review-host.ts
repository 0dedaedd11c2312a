// Who reads what `pi-ask-web review` prints: the user, or the agent in which they have run it with `!`.
import { createHash } from "node:crypto";
import { dirname, resolve } from "node:path";
import { storedHistory } from "../../server/store/history.ts";
import type { ReviewSubject } from "../../shared/ask/started.ts";
import { claimName } from "../core/claim.ts";
import type { Host, LateAnswer } from "../core/host.ts";
import { worktreeOf } from "../core/page/agent-info.ts";

export interface Reader {
  host: Host;
  /** Whether it has stopped reading or is about to, and what it is told then. The review stays open. */
  limit?: { isReached(): boolean; notice: string };
  /** Has another process record whether the model got the printed `text`. Call it once this one has let go of the ask. */
  confirmLater?(ask: string, text: string): Promise<unknown>;
}

type Deliver = (answer: LateAnswer) => void;

/** Claude Code moves a command to the background after this long, and never gives the model its later output. */
const CLAUDE_LIMIT_MS = 120_000;
/** Claude Code's clock starts before ours does, since it first starts a shell. */
const MARGIN_MS = 10_000;

/** `confirms`: once the result is printed, it has arrived. Codex has yet to pass it to its model. */
function printingHost(folder: string, name: string, id: string, confirms: boolean, deliver: Deliver): Host {
  return {
    name,
    session: { id, cwd: process.cwd(), task: "pi-ask-web review", file: true },
    asksIn: "terminal",
    // The user sees `waitsFor` only if this process is killed.
    delivery: { confirms, late: { waitsFor: "you to copy it", atOnce: true, deliver } },
    // Only an agent does so, and the detour would delay the review in a terminal.
    killedAsTree: process.stdout.isTTY ? undefined : true,
    noReplies: true,
    canAsk: (settings) => settings.page,
    whyNoImages: () => "The command prints only text.",
    history: () => storedHistory(folder, id),
    warn() {},
    async present() {},
  };
}

const idOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

/** All runs in one worktree are one session, so that each is the next round of the last. */
function ownSessionId(subject: ReviewSubject): string {
  const place = "file" in subject ? dirname(resolve(subject.file)) : process.cwd();
  return idOf(`review ${worktreeOf(place) ?? place}`);
}

/**
 * Throws if another run waits for the same review. The tab could not tell the two apart, so an approval might start the
 * wrong script. Gives a function that ends the claim.
 */
export function claimReview(folder: string, { session }: Host, subject: ReviewSubject): () => void {
  const named = "file" in subject ? { file: resolve(subject.file) } : subject;
  const claimed = claimName(folder, "review-runs", idOf(JSON.stringify([session.id, named])));
  if (claimed && "rival" in claimed)
    throw new Error(`Another run (process ${claimed.rival}) waits for this review. Answer it in the tab, or stop it.`);
  return () => claimed?.release();
}

async function claudeReader(folder: string, id: string, deliver: Deliver): Promise<Reader> {
  const { hostApartFromDialogs, lateAnswerWaitsFor, sessionWithId, watchForBackground } = await import(
    "../claude/session.ts"
  );
  const limitMs = Number(process.env.BASH_DEFAULT_TIMEOUT_MS) || CLAUDE_LIMIT_MS;
  const leavesAt = limitMs - Math.min(MARGIN_MS, limitMs / 4);
  // The user can also do that sooner, with Ctrl+B.
  const isInBackground = watchForBackground(id);
  const next = lateAnswerWaitsFor() ? "It will arrive as a message." : "They can paste it here when it is done.";
  const host = hostApartFromDialogs(folder, sessionWithId(id), deliver);
  const { delivery, session } = host;
  // The parent of this process is only a shell. Without the variable, the review counts as handed over.
  const claude = Number(process.env.CLAUDE_PID);
  const confirms = claude > 0;
  async function confirmLater(ask: string, text: string): Promise<unknown> {
    const { confirmInTranscript } = await import("../claude/confirm.ts");
    const transcript = String(session.file);
    return confirmInTranscript(text, { session: id, asks: [ask], transcript, since: performance.timeOrigin, claude });
  }
  return {
    host: { ...host, delivery: { confirms, late: delivery.late && { ...delivery.late, atOnce: true } } },
    confirmLater: confirms ? confirmLater : undefined,
    limit: {
      isReached: () => performance.now() > leavesAt || isInBackground(),
      notice: `The user's review is still open in their tab. ${next} Nothing is approved yet.`,
    },
  };
}

/** `folder` is Pi's agent folder. `deliver` gets the review when the user sends it. */
export async function findReader(folder: string, subject: ReviewSubject, deliver: Deliver): Promise<Reader> {
  // A terminal that was opened from inside an agent has that agent's variables too.
  const { CODEX_THREAD_ID: thread, CLAUDE_CODE_SESSION_ID: claude } = process.stdout.isTTY ? {} : process.env;
  if (thread) return { host: printingHost(folder, "Codex", thread, false, deliver) };
  if (claude) return claudeReader(folder, claude, deliver);
  return { host: printingHost(folder, "Terminal", ownSessionId(subject), true, deliver) };
}
