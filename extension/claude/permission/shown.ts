// What the tab shows of a tool call that needs permission. Every argument is shown, as it is.
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import { codeBlock, titleStart } from "../../../shared/ask/verbatim.ts";
import type { HookEvent } from "../events.ts";

type Input = HookEvent["tool_input"];

/** The main part of a call. `rest` has the arguments that it does not show. */
interface Part {
  title: string;
  blocks: string[];
  rest: Input;
}

/** A larger file is not read, and its edit is shown without the lines around it. */
const MAX_FILE_BYTES = 2_000_000;
const DIFF_MS = 1000;

function presentText(file: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if the texts are equal, or too unlike to compare in time. */
function diffBlock(before: string, after: string): string | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_MS });
  return patch?.hunks.length ? codeBlock(formatPatch(patch, OMIT_HEADERS).replace(/\n$/, ""), "diff") : undefined;
}

function editBlocks(file: string, old: string, replacement: string, isEverywhere: boolean): string[] {
  const before = presentText(file);
  const pieces = old && before ? before.split(old) : [];
  // Claude Code also finds a text that differs in its quotes or line endings. Then only the call itself can be shown.
  const isCertain = isEverywhere ? pieces.length > 1 : pieces.length === 2;
  const diff = before && isCertain && diffBlock(before, pieces.join(replacement));
  return diff ? [diff] : ["It replaces:", codeBlock(old), "With:", codeBlock(replacement)];
}

function writeBlocks(file: string, content: string): string[] {
  const before = presentText(file);
  const diff = before !== undefined && diffBlock(before, content);
  return diff ? [diff] : ["Its whole text will be:", codeBlock(content)];
}

function nameOf(file: string, cwd: string): string {
  const inProject = relative(cwd, file);
  return inProject && !inProject.startsWith("..") && !isAbsolute(inProject) ? inProject : file;
}

function mainPart({ tool_name: tool, tool_input: input, cwd }: HookEvent): Part {
  const { command, ...besideCommand } = input;
  if (tool === "Bash" && typeof command === "string")
    return {
      title: `Run \`${titleStart(command) || " "}\``,
      blocks: [codeBlock(command, "bash")],
      rest: besideCommand,
    };
  const { file_path: file, ...besideFile } = input;
  if (typeof file !== "string") return { title: `Use \`${titleStart(tool)}\``, blocks: [], rest: input };
  const title = `${titleStart(tool)} \`${titleStart(nameOf(file, cwd))}\``;
  const path = codeBlock(file);
  const { old_string: old, new_string: replacement, replace_all: all = false, ...besideEdit } = besideFile;
  if (tool === "Edit" && typeof old === "string" && typeof replacement === "string") {
    const rest = all === false ? besideEdit : { ...besideEdit, replace_all: all };
    return { title, blocks: [path, ...editBlocks(file, old, replacement, all !== false)], rest };
  }
  const { content, ...besideContent } = besideFile;
  if (tool === "Write" && typeof content === "string")
    return { title, blocks: [path, ...writeBlocks(file, content)], rest: besideContent };
  return { title, blocks: [path], rest: besideFile };
}

/** The question's title, and its document in markdown. */
export function describeCall(event: HookEvent): { title: string; context: string } {
  const { title, blocks, rest } = mainPart(event);
  const others = Object.entries(rest).map(([name, value]) => `${name}: ${JSON.stringify(value, null, 2)}`);
  const context = [...blocks, ...(others.length > 0 ? [codeBlock(others.join("\n"), "yaml")] : [])].join("\n\n");
  return { title: `${title}?`, context };
}
