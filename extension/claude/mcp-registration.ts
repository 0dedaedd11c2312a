// `pi-ask-web setup claude`: our MCP server in the user's `.claude.json`, and the rule that lets Claude call it.
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getNodeValue } from "jsonc-parser";
import { nodeAt, withEntry, withoutEntry, withProperty } from "../cli/json-edit.ts";
import { type ConfigFile, commandOf } from "../cli/registration.ts";
import { parseStrictly, refuseRepeatedKeys } from "./strict-json.ts";

const NAME = "pi-ask-web";
const SERVER = ["mcpServers", NAME];
const RULES = ["permissions", "allow"];
/** It allows this server's one tool, whatever the setting `toolName` calls it. */
export const RULE = `mcp__${NAME}`;

/** The value at `path`, if there is one. Throws if the text is not JSON, or something on that path has another type. */
function valueAt(text: string, path: string[], type: "object" | "array"): unknown {
  parseStrictly(text);
  for (let depth = 0; depth <= path.length; depth++) {
    const node = nodeAt(text, path.slice(0, depth));
    if (!node) return undefined;
    if (node.type !== (depth < path.length ? "object" : type)) {
      const place = depth > 0 ? `/${path.slice(0, depth).join("/")}` : "its top level";
      throw new Error(`It is not laid out as Claude Code's settings are, at ${place}`);
    }
    refuseRepeatedKeys(node);
  }
  const node = nodeAt(text, path);
  // The parser's own objects have no prototype, so they would equal nothing.
  return node && structuredClone(getNodeValue(node));
}

/** Without the rule, Claude Code would ask for permission in its terminal before each question in the tab. */
export function withRule(text: string): string {
  const rules = valueAt(text, RULES, "array");
  return Array.isArray(rules) && rules.includes(RULE) ? text : withEntry(text, RULES, RULE);
}

export function withoutRule(text: string): string {
  const rules = valueAt(text, RULES, "array");
  if (!Array.isArray(rules) || !rules.includes(RULE)) return text;
  return withoutRule(withoutEntry(text, [...RULES, rules.indexOf(RULE)]));
}

export const mcpServer: ConfigFile = {
  path: () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
  add(given, { node, script }) {
    const text = given.trim() ? given : "{}\n";
    const old = valueAt(text, SERVER, "object");
    // Whatever the user has added to the entry stays, such as `env`.
    const entry = { ...Object(old), type: "stdio", command: node, args: [script, "mcp"] };
    return isDeepStrictEqual(old, entry) ? text : withProperty(withoutEntry(text, SERVER), SERVER, entry);
  },
  remove: (text) => (valueAt(text, SERVER, "object") ? withoutEntry(text, SERVER) : text),
  commandIn: (text) => commandOf(valueAt(text, SERVER, "object")),
  describe: ({ node, script }) => [
    `The MCP server ${NAME}, through which Claude can ask for a review of its changes`,
    `It runs: ${node} ${script} mcp`,
  ],
};
