import { findProgram } from "../../../server/client/find-program.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { isOlder, versionOf } from "../program-version.ts";
import { type Finding, shortPath } from "./report.mjs";

/** The first that has `status --ignored=no`. */
const OLDEST = "2.16";

export async function checkGit(): Promise<Finding[]> {
  const program = findProgram(["git"]);
  if (!program) return [{ state: "off", text: "Not on the PATH. Only reviews of changes need it." }];
  try {
    const version = await versionOf(program);
    const text = `${version} at ${shortPath(program)}`;
    if (!isOlder(version, OLDEST)) return [{ state: "ok", text }];
    return [{ state: "broken", text: `${text} is too old to review changes. Install git ${OLDEST} or later.` }];
  } catch (error) {
    return [{ state: "broken", text: `${shortPath(program)} ${describeError(error)}. Install git again.` }];
  }
}
