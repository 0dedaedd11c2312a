import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { codexConfig } from "./setup.ts";

const COMMAND = { node: "C:\\Program Files\\node.exe", script: `/home/o'neil/my "tools"/é #1/cli.js` };
const ours = (text) => parse(text, { integersAsBigInt: "asNeeded" }).mcp_servers["pi-ask-web"];

const PARTS = [
  "# A comment with [mcp_servers.pi-ask-web] in it\n",
  "\n",
  '[mcp_servers.other] # theirs\ncommand = "other"\nargs = [\n  "a", # first\n  ["b"],\n]\n',
  '[profiles.a]\nnotes = """\n[mcp_servers.pi-ask-web]\ncommand = "not ours"\n"""\n',
  "[projects.'C:\\work']\n\ttrust_level='trusted'\n",
  "[[hooks.Stop]]\nlimit = 9223372036854775807\nsince = 2026-01-02\n",
  '[mcp_servers.pi-ask-web-2]\ncommand = "similar"\n',
];

test("any file keeps every byte, a second run changes nothing, and removing gives the file back", () => {
  const start = fc.constantFrom("", 'model = "x"\n', 'mcp_servers.dotted.command = "y"\n');
  const property = fc.property(
    start,
    fc.shuffledSubarray(PARTS),
    fc.boolean(),
    fc.boolean(),
    (top, parts, crlf, cut) => {
      const whole = (top + parts.join("")).replaceAll("\n", crlf ? "\r\n" : "\n");
      const text = cut ? whole.trimEnd() : whole;
      const added = codexConfig.add(text, COMMAND);
      expect(added.replace(/^mcp_optional_startup_grace_ms = 5000 #.*\r?\n/m, "").startsWith(text)).toBe(true);
      expect(parse(added, { integersAsBigInt: "asNeeded" }).mcp_optional_startup_grace_ms).toBe(5000);
      expect(ours(added)).toMatchObject({ command: COMMAND.node, args: [COMMAND.script, "mcp", "--limit", "2000000"] });
      if (text.includes("\r\n")) expect(added).not.toMatch(/[^\r]\n/);
      expect(codexConfig.add(added, COMMAND)).toBe(added);
      expect(codexConfig.remove(added)).toBe(text);
      expect(codexConfig.remove(text)).toBe(text);
    },
  );
  fc.assert(property, { numRuns: scaled(200) });
});

const EDITED = `[ mcp_servers . "pi-ask-web" ] # asks me
# Moved in May
command = "old"
args = [
  "old.js",
]
required = true
enabled = false # on purpose
env_vars = ["MINE"]

# About the other one
[mcp_servers.other]
command = "other"

[mcp_servers.pi-ask-web.env]
PI_ASK_WEB_OPEN = "never"
`;

test("an entry that is there is brought up to date, with the user's own keys and comments", () => {
  const added = codexConfig.add(EDITED, COMMAND);
  expect(ours(added)).toMatchObject({
    command: COMMAND.node,
    tool_timeout_sec: 2_000_000,
    enabled: false,
    env: { PI_ASK_WEB_OPEN: "never" },
    env_vars: expect.arrayContaining(["MINE", "PI_ASK_WEB_PORT", "SSH_CONNECTION"]),
  });
  expect(ours(added)).not.toHaveProperty("required");
  expect(added.match(/#[ a-zA-Z]{4}.*/g)).toEqual(["# added by pi-ask-web", ...EDITED.match(/#.*/g)]);
  expect(added.endsWith(EDITED.slice(EDITED.indexOf("\n# About")))).toBe(true);
});

test("the user's own wait for servers is neither changed nor removed, and a schema comment stays first", () => {
  const own = "mcp_optional_startup_grace_ms = 0 # all of them\n";
  expect(parse(codexConfig.add(own, COMMAND)).mcp_optional_startup_grace_ms).toBe(0);
  expect(codexConfig.remove(codexConfig.add(own, COMMAND))).toBe(own);
  expect(codexConfig.add("#:schema config.json\n[tui]\n", COMMAND)).toMatch(/^#:schema config.json\nmcp_optional/);
});

test("a comment beside a value that changes is kept", () => {
  const added = codexConfig.add('[mcp_servers.pi-ask-web]\n  command = "a # b" # my "node"\n', COMMAND);
  expect(added).toContain('node.exe" # my "node"\n');
  expect(ours(added).command).toBe(COMMAND.node);
});

test("removing takes the tables inside ours too, and leaves the next table its comment", () => {
  expect(codexConfig.remove(EDITED)).toBe(
    '# Moved in May\n\n# About the other one\n[mcp_servers.other]\ncommand = "other"\n',
  );
});

test("invalid TOML is refused without quoting it", () => {
  for (const edit of [codexConfig.add, codexConfig.remove])
    expect(() => edit('a = 1\nkey = "sk-private', COMMAND)).toThrow(/^It is not valid TOML at line 2$/);
});

test.each([
  'mcp_servers = { other = { command = "x" } }\n',
  '[mcp_servers]\npi-ask-web = { command = "x" }\n',
  'mcp_servers.pi-ask-web.command = "x"\n',
  '[[mcp_servers]]\ncommand = "x"\n',
])("a form that cannot take a table is refused: %s", (text) => {
  expect(() => codexConfig.add(text, COMMAND)).toThrow("Write each entry as [mcp_servers.NAME] first");
});
