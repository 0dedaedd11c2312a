// `pi-ask-web doctor`. No check may write a file, start a server, or wait without a limit.
import { checkBuild, hasLibraries, readManifest } from "./build.mjs";
import { brokenIn, formatReport, shortPath } from "./report.mjs";

/**
 * @param {string} root
 * @returns {import("./report.mjs").Finding}
 */
function checkNode(root) {
  const oldest = readManifest(root).engines.node.replace(">=", "");
  const version = process.versions.node;
  const text = `${version} at ${shortPath(process.execPath)}`;
  if (version.localeCompare(oldest, "en", { numeric: true }) >= 0) return { state: "ok", text };
  return { state: "broken", text: `${text} is too old. Install Node ${oldest} or later.` };
}

/**
 * Prints the report.
 * @param {string} root The package's folder.
 * @param {() => Promise<import("./report.mjs").Part[]>} [checkOthers] The checks that need the build and its libraries.
 * @returns {Promise<number>} The exit code.
 */
export async function runDoctor(root, checkOthers) {
  const node = checkNode(root);
  const parts = [
    { name: "Build", findings: [checkBuild(root)] },
    { name: "Node", findings: [node] },
  ];
  if (checkOthers && node.state === "ok" && hasLibraries(root)) parts.push(...(await checkOthers()));
  else parts.push({ name: "The rest", findings: [{ state: "note", text: "Not checked. Fix the above first." }] });
  const { stdout } = process;
  stdout.write(formatReport(parts, stdout.isTTY && stdout.hasColors()));
  return brokenIn(parts).length > 0 ? 1 : 0;
}
