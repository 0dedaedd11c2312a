import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { quietly } from "../core/quietly.ts";

/** Never throws, although Pi's objects do once their session has been replaced. */
export function warn(ctx: ExtensionContext, message: string): void {
  quietly(() => ctx.ui.notify(`pi-ask-web: ${message}`, "warning"));
}
