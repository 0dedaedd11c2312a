// Says what `pi-ask-web setup` has left in a coding agent's configuration, and whether that can start. It writes nothing.
import { existsSync } from "node:fs";
import { describeError } from "../../shared/text/excerpt.ts";
import { type FoundClient, findClient } from "./client-version.ts";
import { readConfigFile } from "./config-file.ts";
import { isCurrentLauncher, launcherFolder, nodeBehind, nodeNamedBy, type RunningNode } from "./launcher.ts";
import type { Command, ConfigFile, PartState, Registration } from "./registration.ts";

export interface Part {
  /** `optional` is Claude Code's mod, which the rest works without. */
  kind: "config" | "launcher" | "optional";
  path: string;
  state: PartState | "unreadable";
  /** Why it is unreadable, as a sentence without its full stop. It never quotes the file. */
  problem?: string;
  /** The user's own setting in this file that turns our part off, such as `enabled = false`. */
  turnedOffBy?: string;
}

export interface Start {
  script: { path: string; exists: boolean };
  /** The Node that set-up named. */
  node: { path: string; exists: boolean };
  /** The Node that starts now. If the named one is gone, this is the one that the launcher has found instead. */
  runs?: RunningNode;
  /** Why none starts. */
  problem?: string;
}

export interface Inspection {
  /** `outdated` means that set-up would add or change something other than the two paths. */
  state: PartState | "unreadable";
  parts: Part[];
  /** Undefined if the configuration names no command of ours. */
  start?: Start;
  client?: FoundClient;
}

async function commandIn(config: ConfigFile): Promise<Command | undefined> {
  try {
    return config.commandIn(await readConfigFile(config.path()));
  } catch {
    return undefined;
  }
}

async function inspectConfig(config: ConfigFile, command: Command | undefined): Promise<Part> {
  const part = { kind: "config", path: config.path() } as const;
  try {
    const text = await readConfigFile(part.path);
    const isCurrent = command && config.add(text, command) === text;
    if (!isCurrent && config.remove(text) === text) return { ...part, state: "absent" };
    return { ...part, state: isCurrent ? "current" : "outdated", turnedOffBy: config.turnedOffBy?.(text) };
  } catch (error) {
    return { ...part, state: "unreadable", problem: describeError(error) };
  }
}

function inspectFiles({ folder, files }: Registration, command: Command): Part[] {
  const path = launcherFolder(folder());
  const notCurrent = existsSync(path) ? "outdated" : "absent";
  const launcher: Part = {
    kind: "launcher",
    path,
    state: isCurrentLauncher(path, command.node) ? "current" : notCurrent,
  };
  return files ? [launcher, { kind: "optional", path: files.path(), state: files.state(command) }] : [launcher];
}

async function inspectStart({ node: program, script }: Command): Promise<Start> {
  const node = nodeNamedBy(program);
  const paths = {
    script: { path: script, exists: existsSync(script) },
    node: { path: node, exists: existsSync(node) },
  };
  try {
    return { ...paths, runs: await nodeBehind(program) };
  } catch (error) {
    return { ...paths, problem: describeError(error) };
  }
}

function stateOfAll(parts: Part[]): Inspection["state"] {
  if (parts.some(({ state }) => state === "unreadable")) return "unreadable";
  if (parts.every(({ state }) => state === "absent")) return "absent";
  return parts.every(({ state }) => state === "current") ? "current" : "outdated";
}

/** Runs the client with `--version`, and the registered Node with a line that prints its version. */
export async function inspect(registration: Registration): Promise<Inspection> {
  const { configs } = registration;
  const command = (await Promise.all(configs.map(commandIn))).find((found) => found !== undefined);
  const parts = await Promise.all(configs.map((config) => inspectConfig(config, command)));
  if (command) parts.push(...inspectFiles(registration, command));
  const [start, client] = await Promise.all([command && inspectStart(command), findClient(registration.client)]);
  return { state: stateOfAll(parts), parts, start, client };
}
