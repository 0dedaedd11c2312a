// Lists another extension's dialog in the tab. The rest of our code loads only once there may be a tab to show it.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { ProcessState } from "./process-state.ts";

/** The first look waits too, so that a dialog which closes at once never shows. */
const LOOK_MS = 500;

/** A quick look at the records of `server/record.ts`, which is slow to load. */
async function mayHaveServer(): Promise<boolean> {
  const folder = join(getAgentDir(), "ask-web");
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith("server-"));
  const records = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8").catch(() => "")));
  return records.some((record) => record.includes('"running"'));
}

/** Rejects once the dialog has closed. */
export async function listInTab(title: string, ctx: ExtensionContext, closed: AbortSignal): Promise<void> {
  do await delay(LOOK_MS, undefined, { signal: closed, ref: false });
  while (!(await mayHaveServer()));
  const state = (globalThis as Record<symbol, ProcessState | undefined>)[Symbol.for("pi-ask-web")];
  await (await state?.extension?.())?.showDialog(title, ctx, closed);
}
