// `pi-ask-web review`: a review that the user starts, and whose delivery is this command's output.

import { statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { APPROVE, type ReviewSubject } from "../../shared/ask/started.ts";
import { type Result, textOf } from "../../shared/result/result.ts";
import { CHANGES_KEYWORDS } from "../../shared/review/repository/repository.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import type { Host, LateAnswer } from "../core/host.ts";
import { createRuntime, type Runtime } from "../core/runtime.ts";
import { claimReview, findReader, type Reader } from "./review-host.ts";

const EXIT = { approved: 0, notApproved: 1, error: 2 } as const;

const USAGE = "Usage: pi-ask-web review [uncommitted | staged | branch | COMMIT | A..B | A...B | FILE]";
const NO_WAY_TO_SHOW =
  'The review reached no browser or tab. Run "pi-ask-web open" in a terminal, open its link, and try again.';
/** How long a browser that was told to open may take to show the tab. Its command can fail without saying so. */
const BROWSER_MS = 30_000;
const POLL_MS = 100;

type Ending = { type: "sent"; result: Result; ask: string } | { type: "not sent" } | { type: "left"; notice: string };

const warn = (text: string): void => void process.stderr.write(`pi-ask-web: ${text}\n`);

/** A file that has the name of a keyword can be given as `./staged`. */
function subjectIn(args: string[]): ReviewSubject {
  const [given = "uncommitted", ...more] = args;
  if (more.length > 0 || !given || given.startsWith("-")) throw new Error(USAGE);
  const isKeyword = CHANGES_KEYWORDS.includes(given);
  return !isKeyword && isFile(given) ? { file: given } : { changes: given };
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A mistyped path is taken for a revision, so the error must speak of both. */
function explain({ message }: Error, subject: ReviewSubject): never {
  const looksLikeFile = "changes" in subject && /[^.]\.\w+$/.test(subject.changes);
  throw new Error(looksLikeFile ? `${message} No file has that name either.` : message);
}

/** Brings the tab in front of the user. Rejects if there is no way to reach them. */
async function reachUser(runtime: Runtime, host: Host, stopped: AbortSignal): Promise<void> {
  const link = await runtime.link(host);
  stopped.throwIfAborted();
  const hasTab = runtime.page.isConnected();
  const isOpened = !hasTab && (await link.open());
  stopped.throwIfAborted();
  // Output that is not a terminal may go to a model or a log, and whoever has the link can answer.
  const terminal = [process.stderr, process.stdout].find((stream) => stream.isTTY);
  if (terminal) {
    const where = hasTab ? "in the tab that you have open" : isOpened ? "in your browser" : "at this link";
    const forward = link.overSsh && !hasTab && !isOpened ? [`Over SSH, first run: ${link.forward}`] : [];
    terminal.write([`The review is ${where}. Ctrl+C stops it.`, link.url, ...forward, ""].join("\n"));
    return;
  }
  const due = performance.now() + (isOpened ? BROWSER_MS : 0);
  while (!runtime.page.isConnected()) {
    if (performance.now() > due && !runtime.page.expectsTab()) throw new Error(NO_WAY_TO_SHOW);
    await delay(POLL_MS, undefined, { signal: stopped });
  }
}

/** Calls `ended` when the user has left the review without sending it. After a held send, a next round follows. */
function watchForCancel({ asks }: Runtime, ended: () => void): void {
  asks.subscribe((ask, event) => {
    if (event.type !== "ended" || !ask.isHeld || event.outcome.superseded) return;
    if (!ask.stored.state.ended?.progress) ended();
  });
}

/** Waits until the review has ended for this command. Git, the server and the browser start side by side. */
async function review(folder: string, runtime: Runtime, subject: ReviewSubject): Promise<Ending & Reader> {
  const stopped = new AbortController();
  let end: (ending: Ending) => void = () => {};
  const ended = new Promise<Ending>((resolve) => {
    end = resolve;
  });
  function deliver(answer: LateAnswer): void {
    // Not within the event of the send, which the tabs have yet to hear of.
    queueMicrotask(() => {
      const result = answer.take();
      if (result) end({ type: "sent", result, ask: answer.ask });
    });
  }
  const reader: Reader = await findReader(folder, subject, deliver);
  // This process prints one review, so the tab must not start another in it.
  const host = { ...reader.host, warn, forReview: undefined };
  const { limit } = reader;
  const releaseClaim = claimReview(folder, host, subject);
  watchForCancel(runtime, () => end({ type: "not sent" }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => end({ type: "not sent" }));
  // This timer also keeps the process alive, which the page's socket does not.
  const timer = setInterval(() => {
    const isOpen = runtime.asks.held().length > 0;
    if (limit?.isReached()) end(isOpen ? { type: "left", notice: limit.notice } : { type: "not sent" });
  }, POLL_MS);
  try {
    const shown = Promise.all([
      runtime.startReview(subject, host, { opensPage: false }).catch((error: Error) => explain(error, subject)),
      reachUser(runtime, host, stopped.signal),
    ]);
    return { ...(await Promise.race([ended, shown.then(() => ended)])), ...reader, host };
  } finally {
    clearInterval(timer);
    releaseClaim();
    stopped.abort();
  }
}

function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once("error", reject);
    process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve()));
  });
}

/** An approval of a text that has changed since approves nothing that a script could go on with. */
function isApproved({ details }: Result): boolean {
  return details.status === "answered" && details.answers[0]?.labels[0] === APPROVE && !details.isOutdated;
}

/** Gives the exit code. `folder` is Pi's agent folder, and `args` follow the word `review`. */
export async function runReview(folder: string, args: string[]): Promise<number> {
  const runtime = createRuntime(folder);
  try {
    const ending = await review(folder, runtime, subjectIn(args));
    if (ending.type === "left") {
      // First let go of the ask, so that a send from now on goes as a late answer.
      await Promise.all([runtime.shutdown(), print(ending.notice)]);
    } else if (ending.type === "not sent") warn("The review was not sent. Nothing was approved.");
    else {
      const text = textOf(ending.result);
      await print(text);
      if (ending.confirmLater) {
        await runtime.shutdown();
        await ending.confirmLater(ending.ask, text);
      } else if (ending.host.delivery.confirms) await runtime.delivered(ending.ask, ending.host);
      if (isApproved(ending.result)) return EXIT.approved;
    }
    return EXIT.notApproved;
  } catch (error) {
    warn(describeError(error));
    return EXIT.error;
  } finally {
    // Nothing waits for the review any more. What the user wrote returns in the next run.
    for (const ask of runtime.asks.held()) ask.abort();
    await runtime.shutdown();
  }
}
