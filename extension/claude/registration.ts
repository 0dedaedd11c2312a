// `pi-ask-web setup claude`: our two hooks in the user's settings.json.
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify, visit } from "jsonc-parser";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import type { Command, Registration } from "../cli/registration.ts";
import { parseJson } from "../core/text/json.ts";

const ARGS = ["hook", "claude"];

const HOOKS = {
  // The default would withdraw an ask after 10 minutes. This is 23 days, close to the longest that a timer can hold.
  PermissionRequest: { matcher: "AskUserQuestion|ExitPlanMode", timeout: 2_000_000 },
  PostToolUse: { matcher: "ExitPlanMode", timeout: 30 },
};
type Event = keyof typeof HOOKS;
const EVENTS = Object.keys(HOOKS) as Event[];

const Hook = Type.Object({ args: Type.Optional(Type.Array(Type.Unknown())) });
const Groups = Type.Array(Type.Object({ hooks: Type.Array(Hook) }));
const Settings = Type.Object({
  hooks: Type.Optional(Type.Partial(Type.Object({ PermissionRequest: Groups, PostToolUse: Groups }))),
});

function read(text: string): Static<typeof Settings> {
  let settings: unknown;
  try {
    settings = parseJson(text) ?? {};
  } catch (error) {
    throw new Error(`It is ${(error as Error).message}`);
  }
  if (Value.Check(Settings, settings)) return settings;
  const place = Value.Errors(Settings, settings)[0]?.instancePath || "its top level";
  throw new Error(`It is not laid out as Claude Code's settings are, at ${place}`);
}

function commentsIn(text: string): number {
  let comments = 0;
  visit(text, { onComment: () => void comments++ });
  return comments;
}

/** Sets the value at `path` in the file's own style, or deletes it if `value` is undefined. */
function withValue(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const edited = applyEdits(text, modify(text, path, value, { formattingOptions }));
  if (commentsIn(edited) < commentsIn(text))
    throw new Error("A comment beside pi-ask-web's hooks would be lost. Move that comment, and try again");
  return edited;
}

/** Ours from any folder, so that a package that has moved replaces its old hooks. */
function isOurs({ args = [] }: Static<typeof Hook>): boolean {
  return /[\\/]dist[\\/]server[\\/]cli\.js$/.test(String(args[0])) && isDeepStrictEqual(args.slice(1), ARGS);
}

/** Deletes our hooks for one event, each with whatever held nothing else. */
function without(text: string, event: Event): string {
  const { hooks = {} } = read(text);
  const groups = hooks[event] ?? [];
  const at = groups.findIndex((group) => group.hooks.some(isOurs));
  const group = groups[at];
  if (!group) return text;
  const path = ["hooks", event, at, "hooks", group.hooks.findIndex(isOurs)];
  const depth = group.hooks.length > 1 ? 5 : groups.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1;
  return without(withValue(text, path.slice(0, depth), undefined), event);
}

function withHook(text: string, event: Event, { node, script }: Command): string {
  const { matcher, timeout } = HOOKS[event];
  // With `args`, Claude Code starts the program without a shell, so no path needs quoting.
  const group = { matcher, hooks: [{ type: "command", command: node, args: [script, ...ARGS], timeout }] };
  const isThere = (within: string): boolean =>
    read(within).hooks?.[event]?.some((other) => JSON.stringify(other) === JSON.stringify(group)) === true;
  if (isThere(text)) return text;
  const edited = withValue(without(text, event), ["hooks", event, -1], group);
  if (!isThere(edited)) throw new Error(`It has "hooks" or "${event}" more than once`);
  return edited;
}

export const claude: Registration = {
  name: "Claude Code",
  file: () => join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
  add: (text, command) => EVENTS.reduce((all, event) => withHook(all, event, command), text.trim() ? text : "{}\n"),
  remove: (text) => EVENTS.reduce(without, text),
  describe: ({ node, script }) => [
    ...EVENTS.map((event) => `A ${event} hook for ${HOOKS[event].matcher.replace("|", " and ")}`),
    `Both run: ${node} ${script} ${ARGS.join(" ")}`,
  ],
};
