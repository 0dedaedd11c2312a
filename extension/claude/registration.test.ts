import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { settingsFile } from "./registration.ts";

const COMMAND = { node: "C:\\Program Files\\node.exe", script: '/home/a "b" $(c)/dist/server/cli.js' };
const MOVED = { node: "/usr/bin/node", script: "/opt/pi-ask-web/dist/server/cli.js" };
const THEIRS = { type: "command", command: "notify" };

test("an empty file gets every hook, with each path as one argument", () => {
  const ours = { type: "command", command: COMMAND.node, args: [COMMAND.script, "hook", "claude"] };
  expect(JSON.parse(settingsFile.add("", COMMAND))).toMatchObject({
    hooks: {
      PermissionRequest: [{ hooks: [ours] }],
      PostToolUse: [{ matcher: "AskUserQuestion|ExitPlanMode", hooks: [ours] }],
      UserPromptSubmit: [{ hooks: [{ ...ours, args: [COMMAND.script, "hook", "prompt"] }] }],
      Stop: [{ hooks: [{ ...ours, args: [COMMAND.script, "hook", "stop"] }] }],
    },
  });
  expect(settingsFile.remove("")).toBe("");
});

test("adding twice changes nothing, a move replaces the hooks, and removing restores every byte", () => {
  const groups = fc.array(fc.constant({ matcher: "Bash", hooks: [THEIRS] }), { minLength: 1, maxLength: 2 });
  const hooks = fc.dictionary(fc.constantFrom("Stop", "PermissionRequest", "PostToolUse", "UserPromptSubmit"), groups, {
    minKeys: 1,
  });
  const settings = fc.record({ model: fc.string(), hooks, env: fc.constant({ A: "é" }) }, { requiredKeys: ["model"] });
  const style = [fc.constantFrom("  ", "    ", "\t"), fc.constantFrom("\n", "\r\n")];
  const property = fc.property(settings, ...style, (value, indent, eol) => {
    const before = `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", eol);
    const added = settingsFile.add(before, COMMAND);
    expect(added).toBe(`${JSON.stringify(JSON.parse(added), null, indent)}\n`.replaceAll("\n", eol));
    expect(settingsFile.add(added, COMMAND)).toBe(added);
    expect(JSON.parse(settingsFile.add(added, MOVED))).toEqual(JSON.parse(settingsFile.add(before, MOVED)));
    expect(settingsFile.remove(added)).toBe(before);
  });
  fc.assert(property, { numRuns: scaled(200) });
});

test("the hooks of 0.3 gain permission prompts, late answers and idle sessions", () => {
  const { hooks } = JSON.parse(settingsFile.add("", COMMAND));
  const onlyDialogs = { ...hooks.PermissionRequest[0], matcher: "AskUserQuestion|ExitPlanMode" };
  const old = { PermissionRequest: [onlyDialogs], PostToolUse: hooks.PostToolUse };
  expect(JSON.parse(settingsFile.add(JSON.stringify({ hooks: old }), COMMAND)).hooks).toEqual(hooks);
});

test("an older copy of our hook goes, even if the current one is there too", () => {
  const current = JSON.parse(settingsFile.add("", COMMAND));
  const merged = structuredClone(current);
  merged.hooks.Stop.push(...JSON.parse(settingsFile.add("", MOVED)).hooks.Stop);
  expect(JSON.parse(settingsFile.add(JSON.stringify(merged), COMMAND))).toEqual(current);
});

test("the user's hook stays if they put it in our group, also in a file of one line", () => {
  const settings = JSON.parse(settingsFile.add("", COMMAND));
  settings.hooks.PostToolUse[0].hooks.unshift(THEIRS);
  settings.hooks.UserPromptSubmit[0].hooks.push(THEIRS);
  settings.hooks.Stop[0].hooks.push(THEIRS);
  settings.hooks.PermissionRequest.unshift({ hooks: [THEIRS] });
  expect(JSON.parse(settingsFile.remove(JSON.stringify(settings))).hooks).toEqual({
    PermissionRequest: [{ hooks: [THEIRS] }],
    PostToolUse: [{ matcher: "AskUserQuestion|ExitPlanMode", hooks: [THEIRS] }],
    UserPromptSubmit: [{ hooks: [THEIRS] }],
    Stop: [{ hooks: [THEIRS] }],
  });
});

test.each([
  ['{\n  "model": "a"\n  "env": {}\n}', "not valid JSON at line 3"],
  ["{\n  // mine\n}", "line 2. Claude Code allows no comments"],
  ["[]", "at its top level"],
  ['{"hooks":{"PostToolUse":{}}}', "at /hooks/PostToolUse"],
  ['{"hooks":{},"hooks":{}}', "more than once"],
])("refuses %j", (text, cause) => {
  expect(() => settingsFile.add(text, COMMAND)).toThrow(cause);
});

const WRITE = '{ "matcher": "Write", "hooks": [{ "type": "command", "command": "true" }] }';

test.each([
  `{\r\n\t"days": 30.0,\r\n\t"hooks": {\r\n\t\t"PostToolUse": [${WRITE}],\r\n\t\t"PermissionRequest": []\r\n\t}\r\n}`,
  `{"hooks":{"PostToolUse":[ ${WRITE} ]},"env":{"X":"caf\\u00e9"}}`,
  '{\n  "hooks": { "PostToolUse": [\n  ] }\n}\n',
  '{ "allow": ["Read",   "Write"], "hooks": {} }',
  '{ "allow": ["Read",   "Write"] }',
  "{}",
  "{\n}\n",
])("set-up only inserts into %j, and removing gives the same bytes, also after a move", (before) => {
  const added = settingsFile.add(before, COMMAND);
  const { PermissionRequest, PostToolUse } = JSON.parse(added).hooks;
  for (const groups of [PermissionRequest, PostToolUse]) expect(groups.at(-1).hooks[0].command).toBe(COMMAND.node);
  for (const theirs of [WRITE, '["Read",   "Write"]']) expect(added.includes(theirs)).toBe(before.includes(theirs));
  expect(settingsFile.remove(added)).toBe(before);
  expect(settingsFile.remove(settingsFile.add(added, MOVED))).toBe(before);
});
