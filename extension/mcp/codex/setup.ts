import { homedir } from "node:os";
import { join } from "node:path";
import type { TomlTable } from "smol-toml";
import { type Command, type ConfigFile, commandOf, type Registration } from "../../cli/registration.ts";
import { SETTING_VARIABLES } from "../../core/settings.ts";
import {
  addMarkedKey,
  linesOf,
  readTable,
  removeMarkedKey,
  removeTable,
  setInTable,
  type TablePath,
} from "./toml-table.ts";

const TABLE: TablePath = ["mcp_servers", "pi-ask-web"];
/** 23 days. */
const LIMIT_SECONDS = 2_000_000;
/**
 * How long the first turn waits for servers that are still starting. After the default of one second, a busy machine
 * would run that turn without our tool. Codex has no such key for one server, so a value of the user's own stays.
 */
const GRACE_KEY = "mcp_optional_startup_grace_ms";
const GRACE_MS = 5000;
const GRACE_MARK = "added by pi-ask-web";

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
    // Codex gives up for good on a server that is later than this, as it can be on a busy machine.
    startup_timeout_sec: 60,
  };
}

const configFolder = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

export const codexConfig: ConfigFile = {
  path: () => join(configFolder(), "config.toml"),
  add(text, command) {
    const given = readTable(text, TABLE)?.env_vars;
    const variables = [...new Set([...(Array.isArray(given) ? given : []), ...VARIABLES])];
    // 0.3 wrote `required`, with which Codex does not start unless our server does.
    const withTable = setInTable(text, TABLE, { ...settingsFor(command), env_vars: variables }, ["required"]);
    return addMarkedKey(withTable, GRACE_KEY, GRACE_MS, GRACE_MARK);
  },
  remove: (text) => removeTable(removeMarkedKey(text, GRACE_KEY, GRACE_MARK), TABLE),
  commandIn: (text) => commandOf(readTable(text, TABLE)),
  turnedOffBy: (text) => (readTable(text, TABLE)?.enabled === false ? "enabled = false" : undefined),
  describe: (command) => [
    `${GRACE_KEY} = ${GRACE_MS}, unless you have set it, so that the first turn has the tool`,
    `[${TABLE.join(".")}]`,
    ...linesOf(settingsFor(command)),
    "env_vars: the names of pi-ask-web's settings, and of the variables for Codex's home, SSH and the display",
  ],
};

export const codex: Registration = {
  name: "Codex",
  client: { program: "codex", npmPackage: "@openai/codex" },
  folder: configFolder,
  configs: [codexConfig],
};
