// Takes the answers that the user has sent after Claude Code stopped waiting. The mod submits them as a prompt, and
// otherwise a hook adds them to the user's next prompt. Whichever claims an ask first gets its answer.
import { json } from "node:stream/consumers";
import { Type } from "typebox";
import { Value } from "typebox/value";
import type { SavedState } from "../../server/store/format.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { textOf } from "../../shared/result/result.ts";
import { createRuntime } from "../core/runtime.ts";
import { confirmInTranscript } from "./confirm.ts";
import { PROMPT_OR_RESUME } from "./host.ts";
import { withPreviewWarning } from "./long-text.ts";
import type { ModReply, ModRequest } from "./mod/hooks/register.ts";
import { hostApartFromDialogs, sessionWithId } from "./session.ts";
import { changeAsk, forgetFinished, stageOf, storedState } from "./stored.ts";

const Request = Type.Unsafe<ModRequest>(
  Type.Object({
    session: Type.String(),
    asks: Type.Array(Type.String()),
    action: Type.Enum(["take", "hold", "put back"]),
  }),
);

async function takeAnswers(folder: string, session: string, ids: string[]): Promise<ModReply> {
  const since = Date.now();
  const runtime = createRuntime(folder);
  // An approval whose document has changed returns to the user as a new ask, which must outlive this process.
  const lasting = hostApartFromDialogs(folder, sessionWithId(session));
  const host = { ...lasting, delivery: { ...lasting.delivery, confirms: true } };
  const taken: { ask: string; text: string }[] = [];
  for (const ask of ids) {
    const answer = await runtime.collect(ask, host);
    await answer?.check?.();
    const result = answer?.take();
    // If the disk has refused to record that the answer was taken, every later prompt would take it again.
    if (result && stageOf(storedState(folder, ask)) === "confirming") taken.push({ ask, text: textOf(result) });
  }
  const returned = runtime.asks.held().filter((ask) => !ask.signal.aborted);
  await runtime.shutdown();
  // The tabs hear of these asks when a process of their session has joined the server and left again.
  for (const { id } of returned) await changeAsk(folder, session, id, () => {});
  const asks = taken.map(({ ask }) => ask);
  const text = taken.map((answer) => answer.text).join("\n\n");
  const transcript = asks[0] && storedState(folder, asks[0])?.sessionFile;
  if (typeof transcript === "string")
    await confirmInTranscript(text, { session, asks, transcript, since, claude: process.ppid });
  return { text, asks };
}

const isOpenAndIdle = (state: SavedState | undefined): boolean => state !== undefined && !state.ended && isIdle(state);

/** The text that the hook adds to a prompt, which is empty if no answer waits. */
export async function contextForPrompt(folder: string, session: string, asks: string[]): Promise<string> {
  // An idle agent's ask that the user has taken back has no process that would see this prompt.
  for (const id of asks.filter((ask) => isOpenAndIdle(storedState(folder, ask))))
    await changeAsk(folder, session, id, (ask) => ask.answeredInHost([]));
  forgetFinished(folder);
  const { text } = await takeAnswers(folder, session, asks);
  return withPreviewWarning(text);
}

export async function replyToMod(folder: string, { session, asks, action }: ModRequest): Promise<ModReply> {
  if (action === "take") return takeAnswers(folder, session, asks);
  const expected = action === "hold" ? "sent" : "confirming";
  for (const id of asks) {
    await changeAsk(folder, session, id, (ask) => {
      if (stageOf(ask.stored.state) === expected)
        ask.advance({ stage: "sent", waitsFor: PROMPT_OR_RESUME, lasts: true });
    });
  }
  return { text: "", asks: [] };
}

/** `pi-ask-web hook mod`. `folder` is Pi's agent folder. */
export async function runModCommand(folder: string): Promise<void> {
  const request: unknown = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (!Value.Check(Request, request)) throw new Error("This command is for our mod in Claude Code to run.");
  process.stdout.write(JSON.stringify(await replyToMod(folder, request)));
}
