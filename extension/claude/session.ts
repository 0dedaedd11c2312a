// The Claude Code session of a process that gets no hook event: the MCP server, or a command that the user runs with `!`.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { timeOf } from "../../server/store/format.ts";
import { storedHistory } from "../../server/store/history.ts";
import type { Host, LateAnswer } from "../core/host.ts";
import { quietly } from "../core/quietly.ts";
import { hostOf, IDLE, NEXT_PROMPT } from "./host.ts";
import { RULE } from "./mcp-registration.ts";
import { loadsMod } from "./mod-folder.ts";
import { addPending } from "./pending.ts";
import { hasPromptHook, settingsFile } from "./registration.ts";
import { configFolder, statusOf } from "./status.ts";
import { conversationIn, entryOf, followLines, hasBackgrounded, holdsWithin } from "./transcript.ts";

/** A subagent's call is in another file, so the wait for a call must be short. */
const CALL_MS = 1500;

function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/**
 * The id of the session in the terminal that has started this process. The variable goes stale in a process that
 * outlives `/clear` or `/resume`, so the file that Claude Code keeps for its own process comes first.
 */
export function currentSessionId(env: NodeJS.ProcessEnv): string | undefined {
  const { CLAUDE_CODE_ENTRYPOINT: entry, CLAUDE_CODE_SESSION_ID: atStart } = env;
  if (entry !== "cli") return undefined;
  return statusOf(process.ppid)?.session ?? (atStart || undefined);
}

/** A new session has no transcript yet. It will be in the folder that is named after the working directory. */
function transcriptOf(id: string): string {
  const projects = join(configFolder(), "projects");
  const inProject = (name: string): string => join(projects, name, `${id}.jsonl`);
  const expected = inProject(process.cwd().replace(/[^a-zA-Z0-9]/g, "-"));
  return [expected, ...(ifReadable(() => readdirSync(projects)) ?? []).map(inProject)].find(existsSync) ?? expected;
}

/** The session as its hooks describe it, so that the tab lists it as the same agent. */
export function sessionWithId(id: string): Host["session"] {
  const file = transcriptOf(id);
  return { id, cwd: process.cwd(), file, task: ifReadable(() => conversationIn(followLines(file)()).task) };
}

/** Waits until the transcript has this tool call, and so also the prompt and all that Claude said before the call. */
export async function waitForCall(session: string, callId: string): Promise<void> {
  const read = followLines(transcriptOf(session));
  // An entry of the type `call-started` names the call too, but is written ahead of the messages.
  const isCall = (line: string): boolean => line.includes(callId) && entryOf(line).type === "assistant";
  await holdsWithin(CALL_MS, () => ifReadable(read)?.some(isCall) === true);
}

/** Gives a function that says whether this process, a command in that session, has been moved to the background. */
export function watchForBackground(session: string): () => boolean {
  const read = followLines(transcriptOf(session));
  return () => hasBackgrounded(ifReadable(read) ?? [], performance.timeOrigin);
}

function saidSince({ file }: Host["session"], time: number): string | undefined {
  return typeof file === "string" ? ifReadable(() => conversationIn(followLines(file)()).saidSince(time)) : undefined;
}

/** Our mod says that it runs in a variable, which hooks and commands inherit. */
const hasModSpoken = (): boolean => process.env.PI_ASK_WEB_MOD === "1";

/** The MCP server starts before the mod and so lacks that variable. This judges by the Claude Code that started it. */
export function parentLoadsMod(): boolean {
  const version = statusOf(process.ppid)?.version;
  return version !== undefined && loadsMod(configFolder(), version);
}

/** What a late answer waits for. Undefined if nothing would deliver it, as with the hooks of an earlier set-up. */
export function lateAnswerWaitsFor(hasMod = hasModSpoken()): string | undefined {
  if (hasMod) return IDLE;
  return hasPromptHook() ? NEXT_PROMPT : undefined;
}

/** Set-up writes this rule with the MCP server, and the settings are far smaller than the file of the servers. */
function hasOurTool(): boolean {
  return ifReadable(() => readFileSync(settingsFile.path(), "utf8").includes(`"${RULE}"`)) === true;
}

/**
 * Claude Code as the host of an ask that none of its dialogs stands behind. `late.ts` takes the answer from the store,
 * once no process holds the ask. `sent` hears of the answer first.
 */
export function hostApartFromDialogs(
  folder: string,
  session: Host["session"],
  sent: (answer: LateAnswer) => void = () => {},
  hasMod?: boolean,
): Host {
  const waitsFor = lateAnswerWaitsFor(hasMod) ?? "you to copy it into Claude Code";
  const host: Host = {
    ...hostOf(session),
    noReplies: hasOurTool() ? undefined : true,
    forReview: () => host,
    delivery: { confirms: false, late: { waitsFor, deliver: sent } },
    history: () => ({
      ...storedHistory(folder, session.id),
      agentMessage: (_, lastRound) => (lastRound && saidSince(session, timeOf(lastRound))) || "",
      record: (ask) => quietly(() => addPending(folder, session.id, ask)),
    }),
  };
  return host;
}
