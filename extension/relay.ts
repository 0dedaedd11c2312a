// A Pi entry of its own, so that it can be switched off alone. It loads no other file of ours, to cost nothing at start.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { ProcessState } from "./pi/process-state.ts";

interface PromptEvent {
  kind?: string;
  title?: string;
}

/** The old Pi accepts these events, but never fires them and has no types for them. */
type OnPrompt = (event: string, handler: (event: PromptEvent, ctx: ExtensionContext) => void) => void;

/** Not `custom`, which also hosts loaders and games. */
const DIALOGS = ["select", "confirm", "input", "editor"];

/** The first look waits too, so that a dialog which closes at once never shows. */
const LOOK_MS = 500;

function titleOf({ kind, title = "" }: PromptEvent): string {
  return [...title.replace(/[\p{Cc}\p{Cf}]/gu, " ").trim()].slice(0, 80).join("") || `${kind} dialog`;
}

/** A quick look at the records of `server/record.ts`, so that a dialog loads no code unless there may be a tab. */
async function mayHaveServer(): Promise<boolean> {
  const folder = join(getAgentDir(), "ask-web");
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith("server-"));
  const records = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8").catch(() => "")));
  return records.some((record) => record.includes('"running"'));
}

/** Rejects once the dialog has closed. */
async function listInTab(title: string, ctx: ExtensionContext, closed: AbortSignal): Promise<void> {
  do await delay(LOOK_MS, undefined, { signal: closed, ref: false });
  while (!(await mayHaveServer()));
  const state = (globalThis as Record<symbol, ProcessState | undefined>)[Symbol.for("pi-ask-web")];
  await (await state?.extension?.())?.showDialog(title, ctx, closed);
}

/** Shows any extension's wait as blocked in Herdr, and in the tab's list. */
export default function relay(pi: ExtensionAPI): void {
  const waits = new Map<"dialog" | "rpiv", AbortController>();
  /** Signed, since an end can overtake its start. */
  let dialogs = 0;
  let stopped = false;
  /** For events from the bus, which come without a context. */
  let context: ExtensionContext | undefined;

  function report(source: "dialog" | "rpiv", active: boolean, title = ""): void {
    if (stopped || waits.has(source) === active) return;
    const wait = waits.get(source) ?? new AbortController();
    if (active) waits.set(source, wait);
    else if (waits.delete(source)) wait.abort();
    pi.events.emit("herdr:blocked", active ? { active, label: `Waiting for your answer: ${title}` } : { active });
    if (active && context) listInTab(title, context, wait.signal).catch(() => {});
  }

  pi.on("session_start", (_event, ctx) => {
    context = ctx;
  });

  for (const [name, change] of [
    ["ui_prompt_start", 1],
    ["ui_prompt_end", -1],
  ] as const) {
    (pi.on as OnPrompt)(name, (event, ctx) => {
      if (stopped || !ctx.hasUI || !DIALOGS.includes(event.kind ?? "")) return;
      context = ctx;
      dialogs += change;
      report("dialog", dialogs > 0, titleOf(event));
    });
  }

  const unsubscribe = pi.events.on("rpiv:ask-user:blocked", (data) => {
    const active = (data as { active?: unknown } | null | undefined)?.active;
    if (typeof active === "boolean") report("rpiv", active, "questionnaire");
  });

  pi.on("session_shutdown", () => {
    report("dialog", false);
    report("rpiv", false);
    stopped = true;
    unsubscribe();
  });
}
