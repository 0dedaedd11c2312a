import { expect, test } from "vitest";
import { mcpServer, RULE, withoutRule, withRule } from "./mcp-registration.ts";

const COMMAND = { node: "C:\\Program Files\\node.exe", script: '/home/a "b" $(c)/dist/server/cli.js' };
const MOVED = { node: "/usr/bin/node", script: "/opt/pi-ask-web/dist/server/cli.js" };

test.each([
  "{}",
  '{\n  "numStartups": 3,\n  "mcpServers": {}\n}',
  '{\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db" }\r\n\t},\r\n\t"projects": {}\r\n}\r\n',
  '{"projects":{"/a":{"mcpServers":{"pi-ask-web":{"command":"theirs"}}}}}',
])("the server is added to %j once, follows a move, and is removed to the byte", (before) => {
  const added = mcpServer.add(before, COMMAND);
  const entry = { type: "stdio", command: COMMAND.node, args: [COMMAND.script, "mcp"] };
  expect(JSON.parse(added).mcpServers["pi-ask-web"]).toEqual(entry);
  expect(mcpServer.add(added, COMMAND)).toBe(added);
  expect(mcpServer.add(added, MOVED)).toBe(mcpServer.add(before, MOVED));
  expect(mcpServer.remove(added)).toBe(before);
  expect(mcpServer.remove(before)).toBe(before);
});

test("what the user has added to the server's entry stays", () => {
  const before = JSON.stringify({ mcpServers: { "pi-ask-web": { command: "node", env: { A: "1" } } } });
  expect(JSON.parse(mcpServer.add(before, MOVED)).mcpServers["pi-ask-web"]).toMatchObject({
    command: MOVED.node,
    env: { A: "1" },
  });
});

test.each(["{}", '{ "permissions": { "deny": ["Read"] } }', '{"permissions":{"allow":["Read",  "Edit"]}}'])(
  "the rule is added to %j once, and is removed to the byte",
  (before) => {
    const added = withRule(before);
    expect(JSON.parse(added).permissions.allow.at(-1)).toBe(RULE);
    expect(withRule(added)).toBe(added);
    expect(withoutRule(added)).toBe(before);
  },
);

test("a file with another layout is refused", () => {
  expect(() => mcpServer.add('{"mcpServers":[]}', COMMAND)).toThrow("at /mcpServers");
  expect(() => mcpServer.add('{"a":1,}', COMMAND)).toThrow("not valid JSON");
  expect(() => mcpServer.add('{"mcpServers":{},"mcpServers":{}}', COMMAND)).toThrow("more than once");
  expect(() => withRule('{"permissions":{"allow":[],"allow":[]}}')).toThrow("more than once");
  expect(() => withRule('{"permissions":{"allow":"Read"}}')).toThrow("at /permissions/allow");
});
