// The pinned Claude Code and Codex that the tests run. They are large, so `npm test` never installs them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./setup.mjs";

const FOLDER = join(ROOT, "e2e", "clients");
const inPackages = (...path: string[]): string => join(FOLDER, "node_modules", ...path);

/** Each client's program and first arguments. By path, so that a client on the user's PATH never runs. */
export const CLIENTS = {
  // The package's own entry is a placeholder until its install script has run.
  claude: {
    program: inPackages("@anthropic-ai", `claude-code-${process.platform}-${process.arch}`, "claude"),
    args: [],
  },
  codex: { program: process.execPath, args: [inPackages("@openai", "codex", "bin", "codex.js")] },
};

function manifestIn(folder: string): { version?: string; dependencies?: Record<string, string> } {
  const file = join(folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

/** Why the clients cannot run, if they cannot. */
export function whyNoClients(): string | undefined {
  const missing = Object.entries(manifestIn(FOLDER).dependencies ?? {})
    .filter(([name, version]) => manifestIn(inPackages(name)).version !== version)
    .map((pinned) => pinned.join(" "));
  if (missing.length === 0) return undefined;
  return `Not installed: ${missing.join(", ")} (npm ci --ignore-scripts --prefix e2e/clients)`;
}
