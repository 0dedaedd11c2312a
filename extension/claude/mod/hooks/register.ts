// A mod, which runs inside Claude Code. It submits a late answer as the user's prompt, masks secrets, and refuses the
// calls that were written before an answer. It has no access to Node or to our other files. Set-up copies it, so an old
// copy must keep working with a newer `pi-ask-web hook`.

/** The part of Claude Code's interface for mods that this file uses. */
interface Claude {
  plugin: { root: string };
  session: { id(): Promise<string> };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value: string): Promise<unknown> };
  fs: { read(path: string): Promise<string>; list(path: string): Promise<{ name: string }[]> };
  clock: { after(ms: number, run: () => void): unknown };
  process: { run(argv: string[], init: { stdin: string }): Promise<{ stdout: string }> };
  prompt: { submit(prompt: { text: string; asUser: true }): Promise<{ drop?: string }> };
}

/** One block of a message, as Anthropic's API has it. */
interface Block {
  type: string;
  id?: string;
  name?: string;
  tool_use_id?: string;
}

interface ToolResult {
  result?: unknown;
  context?: string[];
  isError?: true;
  text?: string;
}

interface Events {
  /** A message that the conversation is about to keep. A subagent's conversation has an `agentId`. */
  "session.append": { message: { type: string; content: Block[] }; agentId?: string };
  "tool.call": { tool_use_id: string };
  "session.start": { isInteractive: boolean };
  "session.end": { sessionId: string };
  "session.state": { status: string };
  "turn.complete": { agentId?: string; isAborted: boolean };
}

type On = <Name extends keyof Events>(
  name: Name,
  hook: ($: Claude, event: Events[Name], next: (event: Events[Name]) => unknown) => unknown,
) => void;

/** What set-up writes to `paths.json`. */
export interface Paths {
  node: string;
  script: string;
  home: string;
}

export interface ModRequest {
  session: string;
  asks: string[];
  /** `hold` leaves the answers for the user's next prompt. `put back` does that for answers that were taken. */
  action: "take" | "hold" | "put back";
}

export interface ModReply {
  /** The message for the model, which is empty if nothing was taken. */
  text: string;
  asks: string[];
}

const POLL_MS = 500;
const OUR_TOOL = "mcp__pi-ask-web__";
const STALE_CALL =
  "Not run: this call was written before the user answered. Read the answer, then issue it again if it still applies.";

let paths: Paths | undefined;
let hasUser = false;
let isIdle = true;
let isWatching = false;
/** The user has stopped the last turn, so an answer that is waiting already must not start another. */
let wasInterrupted = false;
/** A session that has ended, while Claude Code may still be loading the next one. */
let endedSession: string | undefined;
/** The sends that the command has been run for since the last turn, so that a command that fails is not run in a loop. */
const handled = new Set<string>();
/** The latest call of our tool that has no result yet, by the agent that has made it. */
const unanswered = new Map<string | undefined, string | undefined>();
/** The calls of other tools that follow such a call in its message. */
const staleCalls = new Set<string | undefined>();

async function run($: Claude, { node, script }: Paths, request: ModRequest): Promise<ModReply> {
  const { stdout } = await $.process.run([node, script, "hook", "mod"], { stdin: JSON.stringify(request) });
  return JSON.parse(stdout);
}

async function privateFolder($: Claude, { home }: Paths): Promise<string> {
  const chosen = await $.env.get("PI_CODING_AGENT_DIR");
  return `${chosen?.replace(/^~(?=$|[\\/])/, () => home) || `${home}/.pi/agent`}/ask-web`;
}

/** Undefined if the value holds no secret. No process starts unless `secrets.ts` has written a file. */
async function masked<T>($: Claude, value: T): Promise<T | undefined> {
  if (!paths) return undefined;
  const secrets = await $.fs.list(`${await privateFolder($, paths)}-secrets`).catch(() => []);
  if (secrets.length === 0) return undefined;
  try {
    const { stdout } = await $.process.run([paths.node, paths.script, "hook", "mask"], {
      stdin: JSON.stringify(value),
    });
    return stdout ? JSON.parse(stdout) : undefined;
  } catch {
    // If Node or pi-ask-web is gone, Claude Code works as usual.
    return undefined;
  }
}

function noteCalls({ message, agentId }: Events["session.append"]): void {
  for (const { type, id, name, tool_use_id: answered } of message.content) {
    if (type === "tool_use" && name?.startsWith(OUR_TOOL)) unanswered.set(agentId, id);
    else if (type === "tool_use" && unanswered.has(agentId)) staleCalls.add(id);
    else if (type === "tool_result" && unanswered.get(agentId) === answered) unanswered.delete(agentId);
  }
}

/** Reads the list that `pending.ts` keeps. */
async function pendingAsks($: Claude, folder: string, session: string): Promise<string[]> {
  const entries = await $.fs.list(`${folder}/claude-pending`).catch(() => []);
  const suffix = `.${encodeURIComponent(session)}`;
  return entries.filter(({ name }) => name.endsWith(suffix)).map(({ name }) => name.slice(0, -suffix.length));
}

/** Reads the mark that `pending.ts` leaves while the user can reply in the tab. */
function isListedAsIdle($: Claude, folder: string, session: string): Promise<boolean> {
  return $.fs.read(`${folder}/claude-idle/${encodeURIComponent(session)}`).then(
    () => true,
    () => false,
  );
}

/** Those of the asks that the user has sent since this was last called for them. */
async function newlySent($: Claude, folder: string, asks: string[]): Promise<string[]> {
  const sent: string[] = [];
  for (const id of asks) {
    const { ended } = JSON.parse(await $.fs.read(`${folder}/asks/${id}/ask.json`).catch(() => "{}"));
    const send = `${id} ${ended?.at}`;
    if (ended?.progress?.stage !== "sent" || handled.has(send)) continue;
    handled.add(send);
    sent.push(id);
  }
  return sent;
}

async function submit($: Claude, command: Paths, session: string, sent: string[]): Promise<void> {
  const { text, asks } = await run($, command, { session, asks: sent, action: "take" });
  if (!text) return;
  // While the command ran, the user may have begun to leave the session. A queued prompt would follow them.
  const canSubmit = (await $.session.id()) === session && isIdle;
  if (canSubmit && (await $.prompt.submit({ text, asUser: true })).drop === undefined) return;
  await run($, command, { session, asks, action: "put back" });
}

/** Delivers what has been sent. Returns whether more may come while Claude Code stays idle. */
async function deliver($: Claude): Promise<boolean> {
  if (!paths || !hasUser || !isIdle) return false;
  const holds = wasInterrupted;
  wasInterrupted = false;
  const session = await $.session.id();
  const folder = await privateFolder($, paths);
  const isListed = await isListedAsIdle($, folder, session);
  const pending = await pendingAsks($, folder, session);
  const sent = await newlySent($, folder, pending);
  if (sent.length > 0 && holds) await run($, paths, { session, asks: sent, action: "hold" });
  else if (sent.length > 0) await submit($, paths, session, sent);
  return isListed || pending.length > 0 || session === endedSession;
}

/** Looks for an answer shortly, and goes on looking only while the session is idle and has an open ask. */
function watch($: Claude): void {
  if (isWatching) return;
  isWatching = true;
  $.clock.after(POLL_MS, async () => {
    // If Node or pi-ask-web is gone, the answer stays where it is, and Claude Code works as usual.
    const expectsMore = await deliver($).catch(() => true);
    isWatching = false;
    if (expectsMore) watch($);
  });
}

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    paths = JSON.parse(await $.fs.read(`${$.plugin.root}/paths.json`));
    hasUser = event.isInteractive;
    if (hasUser) {
      // Our hooks inherit this, and tell the user what a late answer will wait for.
      await $.env.set("PI_ASK_WEB_MOD", "1");
      watch($);
    }
    return next(event);
  });
  // After /resume, the process goes on with another session, for which `session.start` does not fire.
  on("session.end", ($, event, next) => {
    endedSession = event.sessionId;
    watch($);
    return next(event);
  });
  // This is all that the model reads, also the output of the user's own commands.
  on("session.append", async ($, event, next) => {
    noteCalls(event);
    const { message } = event;
    const content = message.type === "assistant" ? undefined : await masked($, message.content);
    return next(content ? { ...event, message: { ...message, content } } : event);
  });
  on("tool.call", async ($, event, next) => {
    if (staleCalls.delete(event.tool_use_id)) return { deny: STALE_CALL };
    // The transcript keeps a tool's own result beside the message that is made from it.
    const given = (await next(event)) as ToolResult;
    const hidden = await masked($, given);
    if (!hidden) return given;
    return hidden.isError ? { deny: hidden.text } : { result: hidden.result, context: hidden.context };
  });
  on("turn.complete", (_, event, next) => {
    unanswered.delete(event.agentId);
    if (!event.agentId) {
      wasInterrupted = event.isAborted;
      endedSession = undefined;
      handled.clear();
    }
    return next(event);
  });
  on("session.state", ($, event, next) => {
    isIdle = event.status === "idle";
    if (isIdle) watch($);
    return next(event);
  });
}
