// Real Pi without a key, and without touching the user's own settings.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { type Running, readRecord, type ServerRecord } from "../server/record.ts";
import { CURRENT_PI, ROOT } from "./setup.mjs";

/** The two Pi lines are started by path, since both name their command `pi`. */
export const PI = {
  old: join(ROOT, "node_modules", "@mariozechner", "pi-coding-agent", "dist", "cli.js"),
  current: join(CURRENT_PI, "node_modules", "@earendil-works", "pi-coding-agent", "dist", "bundle", "cli.js"),
};

export const MODEL_ARGS = ["--provider", "demo", "--model", "scripted"];

/** Points the scratch agent folder `home` at the scripted model, and returns the variables that make Pi use it. */
export function useScriptedModel(home: string, baseUrl: string): Record<string, string> {
  const models = [
    { id: "scripted", input: ["text", "image"], contextWindow: 10_000_000 },
    { id: "text-only", input: ["text"] },
  ];
  const demo = { baseUrl, api: "openai-completions", apiKey: "none", models };
  writeFileSync(join(home, "models.json"), JSON.stringify({ providers: { demo } }));
  return { PI_CODING_AGENT_DIR: home, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
}

/** Pi's RPC records end at a line feed and at nothing else, which `readline` would get wrong. */
export function onRecords<T>(stream: Readable, listener: (record: T) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("{")) listener(JSON.parse(line));
  });
}

/** The record and its file for each server that was started from the agent folder `home` and has not exited cleanly. */
export function serversIn(home: string): (ServerRecord & Running & { file: string })[] {
  const folder = join(home, "ask-web");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.flatMap((name) => {
    const file = join(folder, name);
    const record = readRecord(file);
    return record?.running ? { ...record, ...record.running, file } : [];
  });
}
