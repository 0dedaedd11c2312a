import { randomUUID } from "node:crypto";
import { storedHistory } from "../../server/store/history.ts";
import type { Ask } from "../../shared/ask/ask.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult, type Result } from "../../shared/result/result.ts";
import type { Host } from "../core/host.ts";
import { createRuntime } from "../core/runtime.ts";
import { createSecretFiles } from "../core/secrets.ts";
import { type Caller, type Client, clientOf } from "./clients.ts";
import { type Channels, progressMessage, reachUser } from "./reach.ts";

/** The runtime of one MCP server, in the terms of its calls. */
export interface McpAgent {
  /** Rejects with a message for the model if the call cannot be asked. */
  runTool(args: unknown, caller: Caller, channels: Channels, signal: AbortSignal): Promise<Result["content"]>;
  shutdown(): Promise<void>;
}

/** The longest result that every known client passes on whole. */
const RESULT_BYTES = 30_000;
/** How long before the client's limit an ask times out, at most, so that the result arrives first. */
const MARGIN_MS = 5000;
/** A call that follows a timeout this soon is the model's own, with no prompt from the user in between. */
const RETRY_MS = 15_000;
const AT_LIMIT = "This client's time limit was reached. To go on waiting, repeat the call: the user's drafts are kept.";

/** `folder` is Pi's agent folder. */
export function createMcpAgent(folder: string): McpAgent {
  const runtime = createRuntime(folder);
  const files = createSecretFiles(folder);
  /** For a client that does not name its conversation. */
  const ownSession = randomUUID();
  /** Clients do not show stderr, so these are also given with `No user available`, which they may explain. */
  const warnings: string[] = [];
  let latest: Ask | undefined;
  let guessedPromptAt = 0;
  let limitReachedAt = Number.NEGATIVE_INFINITY;

  function hostOf(client: Client, channels: Channels, endsAt: number): Host {
    const id = client.session ?? ownSession;
    return {
      name: client.name,
      session: { id, cwd: process.cwd(), file: true },
      asksIn: client.unattended ? "open tab" : "page",
      delivery: { confirms: false, endsAt: Number.isFinite(endsAt) ? endsAt : undefined },
      canAsk: () => true,
      whyNoImages: () => undefined,
      history: () => storedHistory(folder, id, { promptAt: client.promptAt ?? guessedPromptAt }),
      warn(message) {
        warnings.push(`pi-ask-web: ${message}`);
        process.stderr.write(`pi-ask-web: ${message}\n`);
      },
      present(ask, presenting) {
        latest = ask;
        return reachUser(ask, presenting, client, channels);
      },
    };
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

  return {
    async runTool(args, caller, channels, signal) {
      const client = clientOf(caller);
      const endsAt = performance.now() + client.limitMs - Math.min(MARGIN_MS, client.limitMs / 5);
      const questionnaire = repairArguments(args);
      // Where the client does not say, every call but a retry counts as following a new prompt.
      if (performance.now() - limitReachedAt > RETRY_MS) guessedPromptAt = Date.now();
      // Gemini CLI sends no cancel. This call may be queued behind one that it has dropped, along with that call's link.
      if (client.showsProgress && latest?.link && !latest.signal.aborted)
        channels.progress(progressMessage(latest.link));
      const outcome = await runtime.askForModel(questionnaire, hostOf(client, channels, endsAt), signal);
      const atLimit = outcome.status === "timed_out" && performance.now() >= endsAt;
      if (atLimit) limitReachedAt = performance.now();
      const more = atLimit ? [AT_LIMIT] : outcome.status === "unavailable" ? [...new Set(warnings)] : [];
      return formatResult(questionnaire.questions, outcome).content.map((part) =>
        part.type === "text" ? { ...part, text: fitted([part.text, ...more].join("\n")) } : part,
      );
    },
    shutdown() {
      files.removeAll();
      return runtime.shutdown();
    },
  };
}
