// What differs between MCP clients. The protocol tells a server neither how long a client waits nor what it shows.
import { Type } from "typebox";
import { Value } from "typebox/value";
import { excerpt } from "../../shared/text/excerpt.ts";
import { currentSessionId } from "../claude/session.ts";

export interface Client {
  /** Shown on the page. */
  name: string;
  /** Nobody watches it, as under `codex exec`. */
  unattended: boolean;
  /** How long it waits for a call before the model goes on. */
  limitMs: number;
  /** It can show the link in a form. */
  form: boolean;
  /** It waits that long only while a form is open. */
  needsForm: boolean;
  /** It shows a progress message to the user. */
  showsProgress: boolean;
  /** Codex's id of the conversation. */
  codexThread?: string;
  /** Claude Code's, in its terminal. No other client's conversation is known, or can be sent a message. */
  claudeSession?: string;
  /** When the user last wrote to the model, by `Date.now()`. */
  promptAt?: number;
}

/** What a call reveals of its client. */
export interface Caller {
  name: string;
  title?: string;
  form: boolean;
  /** The call has a token for progress messages. */
  progress: boolean;
  meta: Record<string, unknown>;
  /** The option `--limit`, which says how the client was set up. */
  limitMs?: number;
}

const CodexTurn = Type.Partial(
  Type.Object({ thread_id: Type.String(), turn_started_at_unix_ms: Type.Number(), turn_trigger: Type.String() }),
);

/** The name by which Codex introduces itself. */
export const CODEX = "codex-mcp-client";
const CLAUDE_CODE = "claude-code";

/**
 * These speak both generations of the protocol, and need the earlier one. Only there does a form stay open beside its
 * call, which keeps Claude Code waiting, and only there does Codex name itself before its first call.
 */
export const needsEarlierProtocol = (name: string): boolean => name === CLAUDE_CODE || name === CODEX;

/** The default of the MCP SDKs, and so the best guess for a client that is not known here. */
const USUAL_LIMIT_MS = 60_000;
const HOUR_MS = 3_600_000;

function codex({ meta, limitMs = 300_000 }: Caller): Partial<Client> {
  const given = meta["x-codex-turn-metadata"];
  const turn = Value.Check(CodexTurn, given) ? given : {};
  // Unless it was set up otherwise, Codex calls a tool from a script, and waits 30 s for that script.
  const fromScript = String(meta.callId).startsWith("exec-");
  return {
    name: "Codex",
    unattended: turn.turn_trigger === "exec",
    limitMs: fromScript ? Math.min(limitMs, 30_000) : limitMs,
    codexThread: turn.thread_id,
    promptAt: turn.turn_started_at_unix_ms,
  };
}

function claudeCode({ form, limitMs }: Caller, env: NodeJS.ProcessEnv): Partial<Client> {
  const unattended = env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli";
  // After two minutes with no form, Claude Code moves the call to the background and tells the model to go on.
  const needsForm = form && !unattended;
  return {
    name: "Claude Code",
    unattended,
    needsForm,
    limitMs: limitMs ?? (needsForm ? 27 * HOUR_MS : 120_000),
    claudeSession: currentSessionId(env),
  };
}

function traitsOf(caller: Caller, env: NodeJS.ProcessEnv): Partial<Client> {
  const { name, progress, limitMs } = caller;
  switch (name) {
    case CODEX:
      return codex(caller);
    case CLAUDE_CODE:
      return claudeCode(caller, env);
    case "opencode":
      // Each progress message starts its minute anew.
      return { name: "OpenCode", ...(progress && { limitMs: Number.POSITIVE_INFINITY }) };
    case "gemini-cli-mcp-client":
      return { name: "Gemini CLI", limitMs: limitMs ?? 600_000, showsProgress: progress };
    default:
      return {};
  }
}

export function clientOf(caller: Caller, env: NodeJS.ProcessEnv = process.env): Client {
  return {
    name: excerpt(caller.title || caller.name, 40) || "MCP client",
    unattended: false,
    limitMs: caller.limitMs ?? USUAL_LIMIT_MS,
    form: caller.form,
    needsForm: false,
    showsProgress: false,
    ...traitsOf(caller, env),
  };
}
