// A Pi entry of its own, so that it can be switched off alone. It imports nothing, to cost nothing at start.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";

interface PromptEvent {
  kind?: string;
  title?: string;
}

/** The old Pi accepts these events, but never fires them and has no types for them. */
type OnPrompt = (event: string, handler: (event: PromptEvent, ctx: ExtensionContext) => void) => void;

/** Not `custom`, which also hosts loaders and games. */
const DIALOGS = ["select", "confirm", "input", "editor"];

function labelOf({ kind, title = "" }: PromptEvent): string {
  const shown = [...title.replace(/[\p{Cc}\p{Cf}]/gu, " ").trim()].slice(0, 80).join("");
  return `Waiting for your answer: ${shown || `${kind} dialog`}`;
}

/** Shows any extension's wait as blocked in Herdr. */
export default function relay(pi: ExtensionAPI): void {
  const blocked = { dialog: false, rpiv: false };
  /** Signed, since an end can overtake its start. */
  let dialogs = 0;
  let stopped = false;

  function report(source: keyof typeof blocked, active: boolean, label?: string): void {
    if (stopped || blocked[source] === active) return;
    blocked[source] = active;
    pi.events.emit("herdr:blocked", active ? { active, label } : { active });
  }

  for (const [name, change] of [
    ["ui_prompt_start", 1],
    ["ui_prompt_end", -1],
  ] as const) {
    (pi.on as OnPrompt)(name, (event, ctx) => {
      if (stopped || !ctx.hasUI || !DIALOGS.includes(event.kind ?? "")) return;
      dialogs += change;
      report("dialog", dialogs > 0, labelOf(event));
    });
  }

  const unsubscribe = pi.events.on("rpiv:ask-user:blocked", (data) => {
    const active = (data as { active?: unknown } | null | undefined)?.active;
    if (typeof active === "boolean") report("rpiv", active, labelOf({ title: "questionnaire" }));
  });

  pi.on("session_shutdown", () => {
    report("dialog", false);
    report("rpiv", false);
    stopped = true;
    unsubscribe();
  });
}
