// Shows one of Claude Code's dialogs in the tab too, until either side is answered.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/record.ts";
import type { Ask } from "../../shared/ask/ask.ts";
import { formatResult } from "../../shared/result/result.ts";
import type { Host } from "../core/host.ts";
import { createRuntime } from "../core/runtime.ts";
import { storedHistory } from "../core/store/history.ts";
import type { Decision, HookEvent, Request } from "./events.ts";
import { conversationIn, followLines, watchForResult } from "./transcript.ts";

const POLL_MS = 100;
/** How long a new session may take to write its transcript. */
const TRANSCRIPT_MS = 2000;

async function appears(file: string): Promise<boolean> {
  for (let waited = 0; waited < TRANSCRIPT_MS && !existsSync(file); waited += POLL_MS) await delay(POLL_MS);
  return existsSync(file);
}

/** Aborts on Esc, at the hook's time limit and when the terminal closes. */
function stopSignal(): AbortSignal {
  const stopped = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stopped.abort());
  return stopped.signal;
}

/** Resolves to nothing if the user did not end the ask on the page. Claude's own dialog then decides. */
export async function askBesideDialog(
  folder: string,
  event: HookEvent,
  { questionnaire, decide }: Request,
  warn: Host["warn"],
): Promise<Decision | undefined> {
  const { session_id: id, transcript_path: file, cwd } = event;
  const claude = process.ppid;
  // Without a transcript, the tab would go on asking what the user has answered in the terminal.
  if (!(await appears(file))) return undefined;
  const newLines = followLines(file);
  const lines = newLines();
  const resultIn = watchForResult(event, performance.timeOrigin);
  if (resultIn(lines)) return undefined;
  const { task, ...known } = conversationIn(lines);

  function check(ask: Ask): void {
    try {
      const given = resultIn(newLines());
      if (given?.length) ask.answeredInHost(given);
      // A Claude Code that crashes sends no signal.
      else if (given || process.ppid !== claude || !isAlive(claude)) ask.abort();
    } catch {
      ask.abort();
    }
  }

  const host: Host = {
    name: "Claude Code",
    session: { id, cwd, task, file },
    inTerminal: false,
    ownDialog: true,
    reportsBlocked: false,
    canAsk: (settings) => settings.page,
    whyNoImages: () => "Claude Code takes no images here.",
    history: () => storedHistory(folder, id, known),
    warn,
    async present(ask) {
      // This timer also keeps the process alive, which the page's socket does not.
      const timer = setInterval(check, POLL_MS, ask);
      await ask.outcome;
      clearInterval(timer);
    },
  };
  const runtime = createRuntime(folder);
  try {
    const outcome = await runtime.ask(questionnaire, host, stopSignal());
    if (outcome.status === "answered" && !outcome.inHost) return decide(outcome);
    if (outcome.status !== "cancelled") return undefined;
    const { content } = formatResult(questionnaire.questions, outcome);
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return { behavior: "deny", message: text, interrupt: outcome.message === undefined };
  } finally {
    await runtime.shutdown();
  }
}
