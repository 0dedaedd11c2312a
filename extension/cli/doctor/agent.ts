// Puts into words what `inspect` finds of Claude Code or Codex.
import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { FoundClient } from "../client-version.ts";
import { type Inspection, inspect, type Part, type Start } from "../inspect.ts";
import type { Registration } from "../registration.ts";
import { checkBuild, readManifest } from "./build.mjs";
import { ownCommand, scriptIn } from "./own-command.ts";
import { type Finding, shortPath } from "./report.mjs";

/** A fault that set-up repairs. */
type Fault = Pick<Finding, "state" | "text">;

const rootOf = (script: string): string => resolve(script, "..", "..", "..");

/** A file that cannot be parsed may still hold our part. */
function mentionsUs({ path }: Part): boolean {
  try {
    return readFileSync(path).includes("pi-ask-web");
  } catch {
    return false;
  }
}

function faultOfStart({ script, node, runs, problem }: Start): Fault | undefined {
  if (!script.exists)
    return { state: "broken", text: `It runs pi-ask-web from ${shortPath(rootOf(script.path))}, which is gone.` };
  if (runs) return undefined;
  if (!node.exists) return { state: "broken", text: `It starts Node with ${shortPath(node.path)}, which is gone.` };
  return { state: "broken", text: `Its Node does not start: ${problem?.replace(/\.$/, "")}.` };
}

function faultOfParts(parts: Part[]): Fault | undefined {
  const stale = parts.filter(({ state }) => state !== "current");
  if (stale.some(({ kind }) => kind !== "optional"))
    return { state: "broken", text: "Its set-up is from an earlier version of pi-ask-web, or has been edited." };
  const [mod] = stale;
  return (
    mod && {
      state: "note",
      text: `The mod in ${shortPath(mod.path)} is ${mod.state}, so a late answer may wait for your next prompt.`,
    }
  );
}

function faultOfNode({ node, runs }: Start): Fault | undefined {
  if (node.exists || !runs) return undefined;
  const text = `The Node at ${shortPath(node.path)} is gone, so each start first looks for another. It finds ${runs.version}.`;
  return { state: "note", text };
}

function faultOfCopy({ script }: Start, root: string): Fault | undefined {
  if (!script.exists || realpathSync(script.path) === realpathSync(scriptIn(root))) return undefined;
  const copy = rootOf(script.path);
  const text = `It runs another copy of pi-ask-web, ${readManifest(copy).version} in ${shortPath(copy)}`;
  if (checkBuild(copy).state === "ok") return { state: "note", text: `${text}, and not this one.` };
  return { state: "broken", text: `${text}, whose build is broken.` };
}

function checkSetUp({ parts, start }: Inspection, root: string, setUp: string): Finding[] {
  const unreadable = parts.filter(({ state }) => state === "unreadable");
  if (unreadable.length > 0) {
    const problems = unreadable.map(({ path, problem }) => `${shortPath(path)} cannot be read. ${problem}.`);
    return [{ state: "broken", text: `${problems.join(" ")} Correct that, and run:`, run: setUp }];
  }
  const turnedOff = parts
    .filter(({ turnedOffBy }) => turnedOffBy)
    .map(({ path, turnedOffBy }): Finding => {
      return {
        state: "note",
        text: `${shortPath(path)} has ${turnedOffBy}, which turns pi-ask-web off. Delete that to use it.`,
      };
    });
  // One run of set-up repairs all of these, so only the first is named.
  const fault = start
    ? (faultOfStart(start) ?? faultOfCopy(start, root) ?? faultOfParts(parts) ?? faultOfNode(start))
    : faultOfParts(parts);
  return fault ? [{ state: fault.state, text: `${fault.text} Run:`, run: setUp }, ...turnedOff] : turnedOff;
}

function versionText(client: FoundClient | undefined): string {
  if (!client) return "Not on the PATH";
  return client.version ? `Version ${client.version}` : `${shortPath(client.path)} does not give its version`;
}

/** `word` follows `setup` on the command line, and `root` is the package's folder. */
export async function checkAgent(word: string, registration: Registration, root: string): Promise<Finding[]> {
  const inspection = await inspect(registration);
  const { client, parts } = inspection;
  const version = versionText(client);
  const setUp = ownCommand(root, `setup ${word}`);
  const tooOld = `${version} is too old. Update it to ${registration.client.minimum} or later`;

  const isSetUp = parts.some((part) => (part.state === "unreadable" ? mentionsUs(part) : part.state !== "absent"));
  if (!isSetUp) {
    if (client?.isTooOld) return [{ state: "off", text: `${tooOld}. Then, to set it up:`, run: setUp }];
    if (!client) return [{ state: "off", text: "Not on the PATH, and not set up" }];
    return [{ state: "off", text: `${version}. To set it up:`, run: setUp }];
  }
  const findings = checkSetUp(inspection, root, setUp);
  if (client?.isTooOld) return [{ state: "broken", text: `${tooOld}.` }, ...findings];
  const [first, ...others] = findings;
  if (first) return [{ ...first, text: `${version}. ${first.text}` }, ...others];
  return [{ state: client && !client.version ? "note" : "ok", text: `Set up. ${version}` }];
}
