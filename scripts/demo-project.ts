// The scratch project that the demo's model works in.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./setup.mjs";

function git(project: string, ...args: string[]): void {
  // The user's own settings could sign the commit or run hooks, and their variables could name another repository.
  const outside = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const noSettings = { GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: join(project, "no-settings") };
  const author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
  const env = { ...Object.fromEntries(outside), ...noSettings };
  execFileSync("git", [...author, ...args], { cwd: project, env, stdio: "ignore" });
}

/** Copies the examples into the project, and puts them back as they were if they are there already. */
export function copyExamples(project: string): void {
  cpSync(join(ROOT, "examples"), join(project, "examples"), { recursive: true });
}

/**
 * Makes the project a repository whose uncommitted changes are those of `examples/invoices.diff`. Returns false if
 * that fails, as it does without git.
 */
export function createRepository(project: string): boolean {
  try {
    git(project, "init", "--initial-branch=invoices-table");
    mkdirSync(join(project, ".git", "info"), { recursive: true });
    writeFileSync(join(project, ".git", "info", "exclude"), "/examples\n");
    git(project, "apply", "--index", join(ROOT, "examples", "shop.diff"));
    git(project, "commit", "--message", "Keep invoices in their orders");
    // The patch only names its image.
    git(project, "apply", "--exclude=assets/*", join(ROOT, "examples", "invoices.diff"));
    return true;
  } catch {
    return false;
  }
}
