// How a tab in the background says that agents wait: its title, its icon and desktop notifications.

import { effect, signal } from "@preact/signals";
import { isTerminalOnly } from "../../shared/ask/wait.ts";
import { shorten } from "../../shared/text/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { withStorage } from "../asks/storage.ts";
import { tab } from "../asks/this-tab.ts";

const NOTIFY = "pi-ask-web:notify";

/** An embedded pane may have none, and a frame may not ask for them. */
export const canNotify = "Notification" in window && self === top && Notification.permission !== "denied";

export const notifying = signal(
  canNotify && Notification.permission === "granted" && withStorage((storage) => storage.getItem(NOTIFY)) === "true",
);

export async function toggleNotifying(): Promise<void> {
  notifying.value = !notifying.value && (await Notification.requestPermission()) === "granted";
  withStorage((storage) => storage.setItem(NOTIFY, String(notifying.value)));
}

function icon(count: number): string {
  const mark = count > 9 ? "+" : count > 1 ? count : count ? "?" : "–";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${count ? "#4f46e5" : "#8b8d98"}"/><text x="16" y="24" fill="#fff" font-family="sans-serif" font-size="23" font-weight="700" text-anchor="middle">${mark}</text></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function notify(ask: PageAsk): Notification | undefined {
  const { id, title } = ask.snapshot;
  if (!notifying.peek() || (document.hasFocus() && !document.hidden)) return undefined;
  try {
    const heading = `${tab.agents.peek()[ask.agent]?.project} ${isTerminalOnly(ask.snapshot) ? "waits in its terminal" : "asks"}`;
    // The tag makes it one notification, however many tabs are open.
    const notification = new Notification(heading, { body: title, tag: id });
    notification.onclick = () => {
      focus();
      tab.choose(ask);
    };
    return notification;
  } catch {
    // Android grants the permission, but lets only a service worker notify. The bell must not claim otherwise.
    notifying.value = false;
    return undefined;
  }
}

export function watchForNews(): void {
  const told = new Map<string, Notification | undefined>();
  effect(() => {
    const waiting = tab.connection.state.value === "gone" ? [] : tab.needed.value;
    const first = waiting.find((ask) => ask === tab.shown.value) ?? waiting[0];
    const info = tab.agents.value[first?.agent ?? tab.shown.value?.agent ?? tab.ending.value?.agent ?? ""];
    const where =
      [info?.project, info?.branch, shorten(info?.session ?? "", 24)].filter(Boolean).join(" · ") || "Questions";
    document.title = first
      ? `${waiting.length > 1 ? `(${waiting.length}) ` : ""}❓ ${where} — ${first.snapshot.title}`
      : where;
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon(waiting.length));
    for (const ask of waiting) if (!told.has(ask.snapshot.id)) told.set(ask.snapshot.id, notify(ask));
    const listed = tab.asks.value.map((ask) => ask.snapshot);
    for (const [id, notification] of told) {
      if (listed.some((one) => one.id === id)) continue;
      notification?.close();
      told.delete(id);
    }
  });
}
