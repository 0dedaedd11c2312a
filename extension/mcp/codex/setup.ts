import { homedir } from "node:os";
import { join } from "node:path";
import type { TomlTable } from "smol-toml";
import type { Command, ConfigFile, Registration } from "../../cli/registration.ts";
import { SETTING_VARIABLES } from "../../core/settings.ts";
import { linesOf, readTable, removeTable, setInTable, type TablePath } from "./toml-table.ts";

const TABLE: TablePath = ["mcp_servers", "pi-ask-web"];
/** 23 days. */
const LIMIT_SECONDS = 2_000_000;

/**
 * Codex passes a server only the variables that are named. Herdr's are left out: all of Codex's terminals share one
 * process, so every server would get the first terminal's pane.
 */
const VARIABLES = [
  ["CODEX_HOME", "PI_CODING_AGENT_DIR", ...SETTING_VARIABLES],
  ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"],
  ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "WSL_DISTRO_NAME", "WSL_INTEROP"],
  ["DBUS_SESSION_BUS_ADDRESS", "XDG_CURRENT_DESKTOP", "XDG_DATA_DIRS", "XDG_RUNTIME_DIR"],
].flat();

function settingsFor({ node, script }: Command): TomlTable {
  return {
    command: node,
    args: [script, "mcp", "--limit", String(LIMIT_SECONDS)],
    tool_timeout_sec: LIMIT_SECONDS,
    // Otherwise the model can call the tool only from a script, which Codex stops waiting for after 30 s.
    omit_tools_from: ["code_mode", "deferred"],
    // Otherwise the first turn can run before the server is up.
    required: true,
    // Codex does not start if a required server is late, as it can be on a busy machine.
    startup_timeout_sec: 60,
  };
}

export const codexConfig: ConfigFile = {
  path: () => join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml"),
  add(text, command) {
    const given = readTable(text, TABLE)?.env_vars;
    const variables = [...new Set([...(Array.isArray(given) ? given : []), ...VARIABLES])];
    return setInTable(text, TABLE, { ...settingsFor(command), env_vars: variables });
  },
  remove: (text) => removeTable(text, TABLE),
  describe: (command) => [
    `[${TABLE.join(".")}]`,
    ...linesOf(settingsFor(command)),
    "env_vars: the names of pi-ask-web's settings, and of the variables for Codex's home, SSH and the display",
    "Codex now needs both paths to start. If either one moves, run this command again.",
  ],
};

export const codex: Registration = { name: "Codex", configs: [codexConfig] };
