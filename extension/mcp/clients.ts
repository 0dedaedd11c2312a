// What differs between MCP clients. The protocol tells a server neither how long a client waits nor what it shows.
import { Type } from "typebox";
import { Value } from "typebox/value";
import { excerpt } from "../../shared/text/excerpt.ts";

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
  /** Its own ids of the conversation and of the user's latest prompt. */
  session?: string;
  turn?: string;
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
  Type.Object({ thread_id: Type.String(), turn_id: Type.String(), turn_trigger: Type.String() }),
);

/** The default of the MCP SDKs, and so the best guess for a client that is not known here. */
const USUAL_LIMIT_MS = 60_000;
const HOUR_MS = 3_600_000;

function traitsOf({ name, form, progress, meta }: Caller, env: NodeJS.ProcessEnv): Partial<Client> {
  switch (name) {
    case "codex-mcp-client": {
      const given = meta["x-codex-turn-metadata"];
      const { thread_id: session, turn_id: turn, turn_trigger: trigger } = Value.Check(CodexTurn, given) ? given : {};
      // By default Codex calls a tool from a script, and returns to the model if the script still runs after 30 s.
      return { name: "Codex", unattended: trigger === "exec", limitMs: 30_000, session, turn };
    }
    case "claude-code": {
      const unattended = env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli";
      // After two minutes with no form, Claude Code moves the call to the background and tells the model to go on.
      const needsForm = form && !unattended;
      return { name: "Claude Code", unattended, needsForm, limitMs: needsForm ? 27 * HOUR_MS : 120_000 };
    }
    case "opencode":
      // Each progress message starts its minute anew.
      return { name: "OpenCode", limitMs: progress ? Number.POSITIVE_INFINITY : USUAL_LIMIT_MS };
    case "gemini-cli-mcp-client":
      return { name: "Gemini CLI", limitMs: 600_000, showsProgress: progress };
    default:
      return {};
  }
}

export function clientOf(caller: Caller, env: NodeJS.ProcessEnv = process.env): Client {
  const client: Client = {
    name: excerpt(caller.title || caller.name, 40) || "MCP client",
    unattended: false,
    limitMs: USUAL_LIMIT_MS,
    form: caller.form,
    needsForm: false,
    showsProgress: false,
    ...traitsOf(caller, env),
  };
  return { ...client, limitMs: caller.limitMs ?? client.limitMs };
}
