import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readBuild, serverMain } from "../../../server/build.ts";
import { probe } from "../../../server/client/probe.ts";
import { isRunning } from "../../../server/liveness.ts";
import { parseRecordName, type Running, readRecord, type ServerRecord } from "../../../server/record.ts";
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

function isOwnBuild({ build }: Recorded, root: string): boolean {
  try {
    return build.id === readBuild(root).id;
  } catch {
    // The build's own check reports that it is missing.
    return false;
  }
}

/** `tabs` is undefined for a server that is too old to count them. */
function describe(server: Recorded, tabs: number | undefined, root: string, settings: Settings): Finding {
  const { port, wantedPort, build, protocol } = server;
  const agents = Object.values(server.tokens).filter(({ pid, beacon }) => pid && isRunning({ pid, beacon }));
  const waiting = agents.filter((agent) => agent.waiting).length;
  const tabsText = tabs === undefined ? (server.tab ? "a tab" : "no tabs") : count(tabs, "tab");
  const status = `On port ${port}, with ${tabsText} and ${count(agents.length, "agent")}${waiting > 0 ? ` (${waiting} waiting)` : ""}`;
  const other = `${status}. It is ${build.version} from ${shortPath(build.root)}`;

  if (protocol < PROTOCOL) {
    const text = `${other}, so its agents have a tab of their own. Type /reload in each Pi, and restart the other agents.`;
    return { state: "note", text };
  }
  if (protocol > PROTOCOL)
    return { state: "note", text: `${other}, which is too new to share its tab with this install. Update this one.` };
  // Without `inbox`, each agent has a server, and only one of those can have the port.
  if (settings.inbox && wantedPort !== 0 && wantedPort === settings.port && port !== wantedPort) {
    const text = `${status}. Port ${wantedPort} of the settings was taken, so a forward to it does not reach this server. Set another port, and change the forward to match.`;
    return { state: "broken", text };
  }
  if (isOwnBuild(server, root)) return { state: "ok", text: status };
  const which = existsSync(serverMain(build.root)) ? "another build than this one" : "which has been removed";
  return { state: "note", text: `${other}, ${which}. An agent with a newer build replaces it once nothing waits.` };
}

/** Joins no server, so it keeps none alive. `root` is the package's folder. */
export async function checkServers(privateFolder: string, root: string, settings: Settings): Promise<Finding[]> {
  const findings = await Promise.all(
    recordedServers(privateFolder).map(async (server) => {
      const reply = await probe(server.port, server.running.secret);
      if (reply === "gone") return [];
      return reply === "silent" ? silent(server) : describe(server, reply.tabs, root, settings);
    }),
  ).then((all) => all.flat());
  if (findings.length > 0) return findings;
  if (!settings.page) return [{ state: "off", text: 'The setting "page" is false' }];
  const text = "None runs until an agent asks";
  if (!settings.inbox) return [{ state: "ok", text }];
  return [{ state: "ok", text: `${text}. To open the tab now:`, run: ownCommand(root, "open") }];
}
