// Real Codex, with a scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { COMMAND } from "./agents.ts";
import type { ClientHome } from "./clients.ts";
import { says, startCodexModel } from "./codex-model.ts";
import { type Host, LINK_MS, until } from "./host.ts";
import { run } from "./install.ts";
import { startTerminal } from "./tui.ts";

const textOf = ({ output }) => (typeof output === "string" ? output : output.map(({ text = "" }) => text).join("\n"));

/** Writes Codex's configuration as a user would have it. A Codex with a `name` has a configuration to itself. */
export async function createCodex(host: Host, client: ClientHome, name?: string) {
  const turns = [];
  const requests = [];
  const model = await startCodexModel((request) => {
    // Only a request for the conversation's title wants JSON.
    if (request.text?.format) return says('{"title":"Title"}');
    requests.push(request);
    return turns.shift() ?? says("Understood.");
  });
  host.stops.push(model.close);
  const folder = join(client.home, name ?? ".codex");
  const own = name ? { CODEX_HOME: folder } : {};
  const config = join(folder, "config.toml");
  mkdirSync(folder);
  const settings = {
    model_provider: "scripted",
    // A test machine can be too busy for any limit, so the first turn waits until our server is up.
    mcp_optional_startup_grace_ms: 0,
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    model_providers: { scripted: { name: "Scripted", base_url: model.url, env_key: "SCRIPTED_KEY" } },
    projects: { [host.cwd]: { trust_level: "trusted" } },
  };
  writeFileSync(config, `# My own settings\n${stringify(settings)}`);
  const command = (args: string[]) => client.command("codex", args, { ...own, SCRIPTED_KEY: "not-a-real-key" });
  const results = () => (requests.at(-1)?.input ?? []).filter(({ type }) => type?.endsWith("call_output")).map(textOf);

  return {
    config,
    setUp: (...args: string[]) =>
      run(process.execPath, [COMMAND, "setup", "codex", ...args], host.cwd, { ...client.env, ...own }),
    turns,
    requests,
    /** The tool results that the model has been sent. */
    results,
    /** The nth of them, once it is there. */
    result: (index = 0) => until(() => results()[index], `Codex's tool result ${index}`, LINK_MS),
    /** Its TUI, on a pseudo-terminal. Its daemon would outlive the test. */
    start: (...args: string[]) => startTerminal(host, command(["--no-daemon", ...args, "Ask me."]), 100, 40),
    /** The same, on its last thread and with no prompt. */
    resume: () => startTerminal(host, command(["--no-daemon", "resume", "--last"]), 100, 40),
    /** `codex exec`, which has no terminal. */
    exec(...more: string[]) {
      const { program, args, cwd, env } = command(["exec", "--skip-git-repo-check", ...more, "Ask me."]);
      const child = spawn(program, args, { cwd, env, stdio: "ignore", detached: true });
      const exited = once(child, "exit");
      // Stops the whole process group, since the program is only a launcher.
      host.stops.push(
        () => child.exitCode === null && !child.signalCode && process.kill(-child.pid, "SIGKILL") && exited,
      );
      return { child, exited };
    },
    /** All that Codex has saved of its conversations. */
    transcripts: () =>
      readdirSync(join(folder, "sessions"), { recursive: true, encoding: "utf8" })
        .flatMap((name) => (name.endsWith(".jsonl") ? readFileSync(join(folder, "sessions", name), "utf8") : []))
        .join(""),
  };
}
