// A Pi entry of its own, so that it can be switched off alone. It loads no other file of ours at start.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { Wrapping } from "./pi/other-dialogs/wrap.ts";
import type { ProcessState } from "./pi/process-state.ts";

interface PromptEvent {
  kind?: string;
  title?: string;
}

/** The old Pi accepts these events, but never fires them and has no types for them. */
type OnPrompt = (event: string, handler: (event: PromptEvent, ctx: ExtensionContext) => void) => void;

/** Not `custom`, which also hosts loaders and games. */
const DIALOGS = ["select", "confirm", "input", "editor"];

function titleOf({ kind, title = "" }: PromptEvent): string {
  return [...title.replace(/[\p{Cc}\p{Cf}]/gu, " ").trim()].slice(0, 80).join("") || `${kind} dialog`;
}

/** A dialog of our own can stay open after its call has ended, when nothing waits for it. */
function isOwn(title = ""): boolean {
  const state = (globalThis as Record<symbol, ProcessState | undefined>)[Symbol.for("pi-ask-web")];
  return state?.ownDialogs?.has(title) === true;
}

/** Most users never set `permissions`, and need not wait for the settings to be decoded to find that out. */
async function mayAnswerInTab(): Promise<boolean> {
  const file = await readFile(join(getAgentDir(), "ask-web.json"), "latin1").catch(() => "");
  // The pattern also finds the word among the bytes of UTF-16.
  return /a.?n.?s.?w.?e.?r/i.test(file + process.env.PI_ASK_WEB_PERMISSIONS);
}

/** Shows any other extension's wait as blocked in Herdr, and in the tab. */
export default function relay(pi: ExtensionAPI): void {
  /** Each open wait, with the function that says that it has closed. */
  const waits = new Map<"dialog" | "rpiv", () => void>();
  /** Signed, since an end can overtake its start. */
  let dialogs = 0;
  let stopped = false;
  let listing: Promise<typeof import("./pi/other-dialogs/list.ts")> | undefined;
  let wrapping: Wrapping | undefined;
  /** For events from the bus, which come without a context. */
  let context: ExtensionContext | undefined;

  function list(title: string, closed: Promise<undefined>): void {
    const ctx = context;
    if (!ctx || wrapping?.isAsking()) return;
    listing ??= import("./pi/other-dialogs/list.ts");
    listing.then(({ listInTab }) => listInTab({ kind: "reported", title, closed }, ctx)).catch(() => {});
  }

  function report(source: "dialog" | "rpiv", active: boolean, event: PromptEvent = {}): void {
    if (stopped || waits.has(source) === active) return;
    const label = `Waiting for your answer: ${titleOf(event)}`;
    waits.get(source)?.();
    waits.delete(source);
    if (active)
      list(event.title || titleOf(event), new Promise((resolve) => waits.set(source, () => resolve(undefined))));
    pi.events.emit("herdr:blocked", active ? { active, label } : { active });
  }

  pi.on("session_start", async (_event, ctx) => {
    context = ctx;
    wrapping?.remove();
    if (!ctx.hasUI || !(await mayAnswerInTab())) return;
    // If this fails, the dialogs work as they do without us.
    const wrapped = import("./pi/other-dialogs/wrap.ts").then(({ wrapDialogs }) => wrapDialogs(ctx, isOwn));
    wrapping = await wrapped.catch(() => undefined);
  });

  for (const [name, change] of [
    ["ui_prompt_start", 1],
    ["ui_prompt_end", -1],
  ] as const) {
    (pi.on as OnPrompt)(name, (event, ctx) => {
      if (stopped || !ctx.hasUI || !DIALOGS.includes(event.kind ?? "") || isOwn(event.title)) return;
      context = ctx;
      dialogs += change;
      report("dialog", dialogs > 0, event);
    });
  }

  const unsubscribe = pi.events.on("rpiv:ask-user:blocked", (data) => {
    const active = (data as { active?: unknown } | null | undefined)?.active;
    if (typeof active === "boolean") report("rpiv", active, { title: "questionnaire" });
  });

  pi.on("session_shutdown", () => {
    report("dialog", false);
    report("rpiv", false);
    stopped = true;
    wrapping?.remove();
    unsubscribe();
  });
}
