// A Pi entry of its own, so that it can be switched off alone. It imports nothing at start, to cost nothing then.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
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
function isOwn({ title = "" }: PromptEvent): boolean {
  const state = (globalThis as Record<symbol, ProcessState | undefined>)[Symbol.for("pi-ask-web")];
  return state?.ownDialogs?.has(title) === true;
}

/** Shows any other extension's wait as blocked in Herdr, and in the tab's list. */
export default function relay(pi: ExtensionAPI): void {
  const waits = new Map<"dialog" | "rpiv", AbortController>();
  /** Signed, since an end can overtake its start. */
  let dialogs = 0;
  let stopped = false;
  let otherDialog: Promise<typeof import("./pi/other-dialog.ts")> | undefined;
  /** For events from the bus, which come without a context. */
  let context: ExtensionContext | undefined;

  function report(source: "dialog" | "rpiv", active: boolean, title = ""): void {
    if (stopped || waits.has(source) === active) return;
    const wait = waits.get(source) ?? new AbortController();
    if (active) waits.set(source, wait);
    else if (waits.delete(source)) wait.abort();
    pi.events.emit("herdr:blocked", active ? { active, label: `Waiting for your answer: ${title}` } : { active });
    const ctx = context;
    if (!active || !ctx) return;
    otherDialog ??= import("./pi/other-dialog.ts");
    otherDialog.then(({ listInTab }) => listInTab(title, ctx, wait.signal)).catch(() => {});
  }

  pi.on("session_start", (_event, ctx) => {
    context = ctx;
  });

  for (const [name, change] of [
    ["ui_prompt_start", 1],
    ["ui_prompt_end", -1],
  ] as const) {
    (pi.on as OnPrompt)(name, (event, ctx) => {
      if (stopped || !ctx.hasUI || !DIALOGS.includes(event.kind ?? "") || isOwn(event)) return;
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
