import { storedHistory } from "../../server/store/history.ts";
import type { Ask } from "../../shared/ask/ask.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult, type Result } from "../../shared/result/result.ts";
import { hostApartFromDialogs, parentLoadsMod, sessionWithId, waitForCall } from "../claude/session.ts";
import type { Host, LateAnswer } from "../core/host.ts";
import { createRuntime } from "../core/runtime.ts";
import { createSecretFiles } from "../core/secrets.ts";
import { createCalls } from "./calls.ts";
import { type Caller, type Client, CODEX, clientOf } from "./clients.ts";
import { createCodexAnswers } from "./codex/late.ts";
import { createLeftAsks } from "./codex/left-asks.ts";
import { awaitRepeats } from "./late.ts";
import { createLimits } from "./limits.ts";
import { type Channels, progressMessage, reachUser } from "./reach.ts";
import { type ClaimedSession, claimSession } from "./session.ts";

type Content = Result["content"];

/** The runtime of one MCP server, in the terms of its calls. */
export interface McpAgent {
  /** Rejects with a message for the model if the call cannot be asked. `cancelled` is the client's cancel. */
  runTool(args: unknown, caller: Caller, channels: Channels, cancelled: AbortSignal): Promise<Content>;
  /** Runs the tool through which Codex reads late answers. */
  readLateAnswers(caller: Caller): Promise<Content>;
  /** The client is Codex, so the answers that were sent while it was gone can now be announced to it. */
  codexStarted(): void;
  /** Lets go of the open asks before it returns its promise. They stay open, except one with a secret. */
  shutdown(): Promise<void>;
}

/** The longest result that every known client passes on whole. */
const RESULT_BYTES = 30_000;
const AT_LIMIT = "This client's time limit was reached. To go on waiting, repeat the call: the user's drafts are kept.";
const NO_LATE_ANSWER =
  "No late answer is waiting. Either you have it already, or it is back with the user. This approves nothing.";

/** `folder` is Pi's agent folder. `lateTool` is the name of the tool that runs `readLateAnswers`. */
export function createMcpAgent(folder: string, lateTool: string): McpAgent {
  const runtime = createRuntime(folder);
  const files = createSecretFiles(folder);
  const calls = createCalls(folder);
  const limitOf = createLimits();
  const repeats = awaitRepeats(calls);
  const codex = createCodexAnswers(runtime.asks, lateTool);
  const leftAsks = createLeftAsks(folder, lateTool);
  /** Clients do not show stderr, so these are also given with `No user available`, which they may explain. */
  const warnings: string[] = [];
  /** For a client that does not name its conversation. */
  let ownSession: ClaimedSession | undefined;
  /** The ask of the latest call that was shown. */
  let latest: Ask | undefined;

  /** The host as it is between calls. */
  function hostOf(client: Client, session: string): Host {
    const late = client.codexThread ? codex.routeFor(client.codexThread) : repeats.routeFor(client.name);
    // Claude Code's mod or prompt hook delivers a late answer, and can take it only if this process does not hold it.
    const letGo = ({ ask }: LateAnswer): void => queueMicrotask(() => runtime.letGo(ask));
    const claude = client.claudeSession
      ? hostApartFromDialogs(folder, sessionWithId(session), letGo, parentLoadsMod())
      : undefined;
    const host: Host = {
      name: client.name,
      session: claude?.session ?? { id: session, cwd: process.cwd(), file: true },
      asksIn: client.unattended ? "open tab" : "page",
      delivery: claude?.delivery ?? { confirms: false, late },
      killedAsTree: true,
      canAsk: () => true,
      // Any call can end early. Its answer then goes to Claude Code as a prompt, which would lose an image.
      whyNoImages: claude?.whyNoImages ?? (() => undefined),
      history: claude?.history ?? (() => storedHistory(folder, session)),
      forReview: () => host,
      warn(message) {
        warnings.push(`pi-ask-web: ${message}`);
        process.stderr.write(`pi-ask-web: ${message}\n`);
      },
      async present() {},
    };
    return host;
  }

  /** None of a long result is given, since the model could act on an approval without reading the comments. */
  function fitted(text: string): string {
    if (Buffer.byteLength(text) <= RESULT_BYTES) return text;
    try {
      return `The result is too long to return. Before you act, read all of this file: ${files.write("result.txt", text)}`;
    } catch {
      // The client then shortens it, and says so.
      return text;
    }
  }

  /** Joins the results' texts and the `more` lines into one text, which their images follow. */
  function contentOf(results: Result[], more: string[]): Content {
    const parts = results.flatMap(({ content }) => content);
    const texts = parts.flatMap((part) => (part.type === "text" ? part.text : []));
    const images = parts.filter((part) => part.type === "image");
    return [{ type: "text", text: fitted([...texts, ...more].join("\n")) }, ...images];
  }

  const runTool: McpAgent["runTool"] = async (args, caller, channels, cancelled) => {
    const client = clientOf(caller);
    const { endsAt, aborted, cutShort } = limitOf(client.limitMs, cancelled);
    const call = calls.begin(client.promptAt);
    // At once, since the client's repeat can arrive right behind its cancel.
    cutShort.addEventListener("abort", () => call.end("timed_out"));
    const questionnaire = repairArguments(args);
    let session = client.codexThread ?? client.claudeSession;
    if (!session) {
      ownSession ??= claimSession(folder, client.name, questionnaire.questions);
      session = ownSession.id;
    }
    const callId = caller.meta["claudecode/toolUseId"];
    if (client.claudeSession && typeof callId === "string") await waitForCall(session, callId);
    const idle = hostOf(client, session);
    const host: Host = {
      ...idle,
      delivery: { ...idle.delivery, endsAt: Number.isFinite(endsAt) ? endsAt : undefined, leaves: cutShort },
      history(asked) {
        const history = call.history(session);
        const ofSession = idle.history(asked);
        function record(id: string, tookOld: boolean): void {
          history.record(id, tookOld);
          ofSession.record(id, tookOld);
        }
        return { ...history, agentMessage: ofSession.agentMessage, record };
      },
      present(ask, presenting) {
        latest = ask;
        repeats.update();
        return reachUser(ask, presenting, client, channels);
      },
    };
    // Gemini CLI sends no cancel. This call may be queued behind one that it has dropped, along with that call's link.
    if (client.showsProgress && latest?.link && !latest.signal.aborted) channels.progress(progressMessage(latest.link));
    const outcome = await runtime.askForModel(questionnaire, host, aborted);
    await channels.canReturn?.();
    call.end(outcome.status);
    const atLimit = outcome.status === "timed_out" && performance.now() >= endsAt;
    const more = atLimit ? [AT_LIMIT] : outcome.status === "unavailable" ? [...new Set(warnings)] : [];
    return contentOf([formatResult(questionnaire.questions, outcome)], more);
  };

  return {
    runTool: (...call) => runTool(...call).finally(repeats.update),
    async readLateAnswers(caller) {
      const client = clientOf(caller);
      const thread = client.codexThread;
      if (!thread) return contentOf([], [NO_LATE_ANSWER]);
      await runtime.adopt(leftAsks.answeredIn(thread), hostOf(client, thread));
      const results = await codex.take(thread);
      return contentOf(results, results.length === 0 ? [NO_LATE_ANSWER] : []);
    },
    codexStarted() {
      const client = clientOf({ name: CODEX, form: false, progress: false, meta: {} });
      leftAsks.watch((thread) => hostOf(client, thread));
    },
    async shutdown() {
      files.removeAll();
      repeats.close();
      await Promise.all([runtime.shutdown(), leftAsks.close()]);
      ownSession?.release();
    },
  };
}
