import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { isNewer, readBuild } from "../../../server/build.ts";
import { probe } from "../../../server/client/probe.ts";
import { isRunning } from "../../../server/liveness.ts";
import { type Build, parseRecordName, type Running, readRecord, type ServerRecord } from "../../../server/record.ts";
import { PROTOCOL } from "../../../shared/protocol/constants.ts";
import type { Settings } from "../../core/settings.ts";
import { ownCommand } from "./own-command.ts";
import { count, type Finding, shortPath } from "./report.mjs";

interface Recorded extends ServerRecord {
  running: Running;
  protocol: number;
  /** The setting `port` of the agent that started it. */
  wantedPort: number;
}

/** The servers of every version and setting whose process may still run. */
function recordedServers(privateFolder: string): Recorded[] {
  return (existsSync(privateFolder) ? readdirSync(privateFolder) : []).flatMap((file) => {
    const name = parseRecordName(file);
    const record = name && readRecord(join(privateFolder, file));
    if (!name || !record?.running || !isRunning(record.running)) return [];
    return { ...record, running: record.running, protocol: name.protocol, wantedPort: name.port };
  });
}

function silent({ port, running: { pid } }: Recorded): Finding {
  return {
    state: "broken",
    text: `The server on port ${port} does not answer. End it, and a waiting agent starts another with all that you wrote:`,
    // Git Bash would take `/F` for a path.
    run: process.platform === "win32" ? `taskkill -F -PID ${pid}` : `kill -KILL ${pid}`,
  };
}

/** Undefined if there is none, which the build's own check reports. */
function buildIn(root: string): Build | undefined {
  try {
    return readBuild(root);
  } catch {
    return undefined;
  }
}

/** `tabs` is undefined for a server that is too old to count them. Its record says only whether it has any. */
function statusOf({ port, tokens, tab }: Recorded, tabs: number | undefined): string {
  const agents = Object.values(tokens).filter(({ pid, beacon }) => pid && isRunning({ pid, beacon }));
  const waiting = agents.filter((agent) => agent.waiting).length;
  const tabsText = tabs === undefined && tab ? "a tab" : count(tabs ?? 0, "tab");
  const agentsText = count(agents.length, "agent") + (waiting > 0 ? ` (${waiting} waiting)` : "");
  return `On port ${port}, with ${tabsText} and ${agentsText}`;
}

/** What to know about a server that another build than `own` has started. */
function buildNote({ build, protocol }: Recorded, own: Build | undefined): string | undefined {
  if (!own || build.id === own.id) return undefined;
  const origin = `It is ${build.version} from ${shortPath(resolve(build.root))}`;
  if (protocol > PROTOCOL) return `${origin}, which is too new to share its tab with this install. Update this one.`;
  if (protocol === PROTOCOL && isNewer(build, own)) return `${origin}, a later build than this one.`;
  return `${origin}, an earlier build. Type /reload in each Pi, and restart the other agents. They replace it once nothing waits.`;
}

function describe(server: Recorded, status: string, root: string, settings: Settings): Finding {
  const { port, wantedPort } = server;
  const note = buildNote(server, buildIn(root));
  const sentences = note ? `${status}. ${note}` : `${status}.`;
  // Without `inbox`, each agent has a server, and only one of those can have the port.
  if (settings.inbox && wantedPort !== 0 && wantedPort === settings.port && port !== wantedPort) {
    const fault = `Port ${wantedPort} of the settings was taken, so a forward to it does not reach this server.`;
    return { state: "broken", text: `${sentences} ${fault} Set another port, and change the forward to match.` };
  }
  return note ? { state: "note", text: sentences } : { state: "ok", text: status };
}

/** Joins no server, so it keeps none alive. `root` is the package's folder. */
export async function checkServers(privateFolder: string, root: string, settings: Settings): Promise<Finding[]> {
  const findings = await Promise.all(
    recordedServers(privateFolder).map(async (server) => {
      const reply = await probe(server.port, server.running.secret);
      if (reply === "gone") return [];
      return reply === "silent" ? silent(server) : describe(server, statusOf(server, reply.tabs), root, settings);
    }),
  ).then((all) => all.flat());
  if (findings.length > 0) return findings;
  if (!settings.page) return [{ state: "off", text: 'The setting "page" is false' }];
  const text = "None runs until an agent asks";
  if (!settings.inbox) return [{ state: "ok", text }];
  return [{ state: "ok", text: `${text}. To open the tab now:`, run: ownCommand(root, "open") }];
}
