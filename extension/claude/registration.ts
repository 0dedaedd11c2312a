// `pi-ask-web setup claude`: our hooks in the user's settings.json, our mod beside it, and our MCP server.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { nodeAt, withEntry, withoutEntry } from "../cli/json-edit.ts";
import { type Command, type ConfigFile, commandOf, type Registration } from "../cli/registration.ts";
import { DIALOG_TOOLS } from "./events.ts";
import { mcpServer, RULE, withoutRule, withRule } from "./mcp-registration.ts";
import { installMod, modFolder, modState, removeMod } from "./mod-folder.ts";
import { configFolder } from "./status.ts";
import { parseStrictly, refuseRepeatedKeys } from "./strict-json.ts";

const HOOKS = {
  // The default would end the wait after 10 minutes. This is 23 days, close to the longest that a timer can hold.
  PermissionRequest: { args: ["hook", "claude"], matcher: undefined, timeout: 2_000_000 },
  PostToolUse: { args: ["hook", "claude"], matcher: DIALOG_TOOLS.join("|"), timeout: 30 },
  UserPromptSubmit: { args: ["hook", "prompt"], matcher: undefined, timeout: 30 },
  Stop: { args: ["hook", "stop"], matcher: undefined, timeout: 30 },
};
type Event = keyof typeof HOOKS;
const EVENTS = Object.keys(HOOKS) as Event[];

const Hook = Type.Object({ args: Type.Optional(Type.Array(Type.Unknown())) });
const Groups = Type.Array(Type.Object({ hooks: Type.Array(Hook) }));
const Settings = Type.Object({
  disableAllHooks: Type.Optional(Type.Unknown()),
  hooks: Type.Optional(
    Type.Partial(
      Type.Object({ PermissionRequest: Groups, PostToolUse: Groups, UserPromptSubmit: Groups, Stop: Groups }),
    ),
  ),
});

function read(text: string): Static<typeof Settings> {
  const settings = parseStrictly(text);
  if (!Value.Check(Settings, settings)) {
    const place = Value.Errors(Settings, settings)[0]?.instancePath || "its top level";
    throw new Error(`It is not laid out as Claude Code's settings are, at ${place}`);
  }
  for (const path of [[], ["hooks"]]) refuseRepeatedKeys(nodeAt(text, path));
  return settings;
}

/** Ours from any folder, so that a package that has moved replaces its old hooks. */
function isOurs({ args = [] }: Static<typeof Hook>): boolean {
  return (
    /[\\/]dist[\\/]server[\\/]cli\.js$/.test(String(args[0])) &&
    EVENTS.some((event) => isDeepStrictEqual(args.slice(1), HOOKS[event].args))
  );
}

/** Deletes our hooks for one event, each with whatever was added to hold it. */
function without(text: string, event: Event): string {
  const { hooks = {} } = read(text);
  const groups = hooks[event] ?? [];
  const at = groups.findIndex((group) => group.hooks.some(isOurs));
  const group = groups[at];
  if (!group) return text;
  const path = ["hooks", event, at];
  const own = group.hooks.length > 1 ? [...path, "hooks", group.hooks.findIndex(isOurs)] : path;
  return without(withoutEntry(text, own), event);
}

function withHook(text: string, event: Event, { node, script }: Command): string {
  const { args, matcher, timeout } = HOOKS[event];
  // With `args`, Claude Code starts the program without a shell, so no path needs quoting.
  const group = {
    ...(matcher && { matcher }),
    hooks: [{ type: "command", command: node, args: [script, ...args], timeout }],
  };
  const ours = read(text).hooks?.[event]?.filter((other) => other.hooks.some(isOurs));
  if (isDeepStrictEqual(ours, [group])) return text;
  return withEntry(without(text, event), ["hooks", event], group);
}

export const settingsFile: ConfigFile = {
  path: () => join(configFolder(), "settings.json"),
  add: (text, command) =>
    withRule(EVENTS.reduce((all, event) => withHook(all, event, command), text.trim() ? text : "{}\n")),
  remove: (text) => EVENTS.reduce(without, withoutRule(text)),
  commandIn(text) {
    const { hooks = {} } = read(text);
    const groups = EVENTS.flatMap((event) => hooks[event] ?? []);
    return commandOf(groups.flatMap((group) => group.hooks).find(isOurs));
  },
  turnedOffBy: (text) => (read(text).disableAllHooks === true ? '"disableAllHooks": true' : undefined),
  describe: ({ node, script }) => [
    "PermissionRequest and PostToolUse hooks for questions, plans and permission prompts",
    "A UserPromptSubmit hook for late answers, and a Stop hook that lists an idle session",
    `They run: ${node} ${script} hook`,
    `The rule ${RULE}, which lets Claude ask through our MCP server without a permission prompt`,
  ],
};

export const claude: Registration = {
  name: "Claude Code",
  client: {
    program: "claude",
    npmPackage: "@anthropic-ai/claude-code",
    folders: () => [join(homedir(), ".local", "bin"), join(homedir(), ".claude", "local")],
    // An earlier version ignores a hook's `args`.
    minimum: "2.1.139",
  },
  folder: configFolder,
  configs: [settingsFile, mcpServer],
  files: {
    path: () => modFolder(configFolder()),
    add: (command) => installMod(configFolder(), command),
    remove: () => removeMod(configFolder()),
    state: (command) => modState(configFolder(), command),
  },
};

/** Whether the user's settings have the hook that adds a late answer to their next prompt. */
export function hasPromptHook(): boolean {
  try {
    // Unlike `readFileSync` with an encoding, a decoder drops a byte order mark.
    const groups = read(new TextDecoder().decode(readFileSync(settingsFile.path()))).hooks?.UserPromptSubmit ?? [];
    return groups.some((group) => group.hooks.some(isOurs));
  } catch {
    return false;
  }
}
