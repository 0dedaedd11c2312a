import { NO_HISTORY } from "../../server/store/history.ts";
import type { Host } from "../core/host.ts";
import type { HookEvent } from "./events.ts";

/** Claude Code as a host, apart from what a waiting ask adds. */
export function hostOf({ session_id: id, transcript_path: file, cwd }: HookEvent, task?: string): Host {
  return {
    name: "Claude Code",
    session: { id, cwd, task, file },
    asksIn: "terminal",
    delivery: { confirms: true },
    canAsk: (settings) => settings.page,
    whyNoImages: () => "Claude Code takes no images here.",
    history: () => NO_HISTORY,
    warn() {},
    async present() {},
  };
}
