// How a tab in the background says that agents wait: its title, its icon and desktop notifications.
import { effect, signal } from "@preact/signals";
import type { PageAsk } from "../asks/page-ask.ts";
import { withStorage } from "../asks/storage.ts";
import { tab } from "./this-tab.ts";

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

export function watchForNews(): void {
  const told = new Map<PageAsk, Notification | undefined>();

  function notify(ask: PageAsk): Notification | undefined {
    if (!notifying.peek() || (document.hasFocus() && !document.hidden)) return undefined;
    try {
      // The tag makes it one notification, however many tabs are open.
      const notification = new Notification(`${tab.agents.peek()[ask.agent]?.project} asks`, {
        body: ask.snapshot.title,
        tag: ask.snapshot.id,
      });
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

  effect(() => {
    const waiting = tab.connection.state.value === "gone" ? [] : tab.waiting.value;
    const ask = waiting.find((one) => one === tab.shown.value) ?? waiting[0];
    const info = tab.agents.value[ask?.agent ?? tab.ending.value?.agent ?? ""];
    const where = [info?.project, info?.branch, info?.session].filter(Boolean).join(" · ") || "Questions";
    document.title = ask
      ? `${waiting.length > 1 ? `(${waiting.length}) ` : ""}❓ ${where} — ${ask.snapshot.title}`
      : where;
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon(waiting.length));
    for (const one of waiting) if (!told.has(one)) told.set(one, notify(one));
    for (const [one, notification] of told) {
      if (tab.asks.value.includes(one)) continue;
      notification?.close();
      told.delete(one);
    }
  });
}
