import type { EventBus } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../shared/ask/ask.ts";
import { titleOf } from "../../shared/ask/question.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { quietly } from "../core/quietly.ts";

export function blockedLabel(ask: Ask): string {
  const [first] = ask.questions;
  return `Waiting for your answer: ${excerpt(first ? titleOf(first) : "", 80)}`;
}

/** Up now, and down in the same tick as the ask ends: in a shutdown handler, a later emit would throw. */
export function holdBlocked(ask: Ask, events: EventBus): void {
  ask.subscribe((event) => {
    if (event.type !== "ended") return;
    const release = (): void => events.emit("herdr:blocked", { active: false });
    // The ask about a file's new text raises the count first, so that it never reaches zero.
    if (event.outcome.superseded) setImmediate(() => quietly(release));
    else release();
  });
  quietly(() => events.emit("herdr:blocked", { active: true, label: blockedLabel(ask) }));
}
