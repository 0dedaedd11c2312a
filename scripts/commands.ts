import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { unrunnableProjects } from "./programs.ts";
import { ROOT, RUNS_CURRENT_PI } from "./setup.mjs";

const TOO_OLD = `Node ${process.versions.node} is too old for the current Pi, which needs 22.19`;

function tool(path: string[], args: string[], env?: NodeJS.ProcessEnv): number {
  const script = join(ROOT, "node_modules", ...path);
  const options = { cwd: ROOT, stdio: "inherit", env: { ...process.env, ...env } } as const;
  return spawnSync(process.execPath, [script, ...args], options).status ?? 1;
}

async function playwright(suite: string, args: string[]): Promise<number> {
  const { ensureChromium, findHeadlessShell } = await import("./chromium.ts");
  // Only the tests take these two short cuts. The benchmark and the screenshots run what users have.
  const isTests = suite === "tests";
  const shell = isTests && !process.env.CHROMIUM_PATH ? findHeadlessShell() : undefined;
  const cache = isTests && { NODE_COMPILE_CACHE: join(ROOT, "node_modules", ".cache", "node") };
  const env = { CHROMIUM_PATH: shell ?? ensureChromium(), SUITE: suite, ...cache };
  return tool(["@playwright", "test", "cli.js"], ["test", "-c", "e2e", ...args], env);
}

function onCurrentPi(suite: string): (args: string[]) => Promise<number> {
  return (args) => {
    if (!RUNS_CURRENT_PI) throw new Error(`${TOO_OLD}.`);
    return playwright(suite, args);
  };
}

/** A line for each project that cannot run on this machine. */
function leftOut(): string[] {
  const lines = [...unrunnableProjects()].map(([project, reason]) => `${reason}. Left out: the project "${project}".`);
  if (!RUNS_CURRENT_PI) lines.push(`${TOO_OLD}. Left out: every end-to-end test on Pi 1.11 (the project "current").`);
  return lines;
}

const vitest = (env?: NodeJS.ProcessEnv): number => tool(["vitest", "vitest.mjs"], ["run", "--reporter", "dot"], env);

/** Each command takes the arguments after `--`, and returns the exit code. */
export const COMMANDS: Record<string, (args: string[]) => Promise<number>> = {
  start: async (args) => (await import("./demo.ts")).runDemo(args),
  check: async () =>
    tool(["@biomejs", "biome", "bin", "biome"], ["ci", "--error-on-warnings", "."]) ||
    tool(["typescript", "bin", "tsc"], []) ||
    vitest({ PROPERTY_PERCENT: "10" }) ||
    playwright("tests", ["--grep", "@smoke"]),
  async test(args) {
    const missing = leftOut().join("\n");
    if (missing && process.env.REQUIRE_ALL_TESTS) throw new Error(`${missing}\nREQUIRE_ALL_TESTS forbids that.`);
    // Arguments are Playwright's, and select end-to-end tests.
    const unit = args.length > 0 ? 0 : vitest();
    const status = unit || (await playwright("tests", args));
    if (missing) console.log(`\n${missing}`);
    return status;
  },
  bench: onCurrentPi("bench"),
  screenshots: onCurrentPi("screenshots"),
};
