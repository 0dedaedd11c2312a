// Times as the list gives them, in the browser's own format and zone.
import { signal } from "@preact/signals";

const TICK_MS = 15_000;
const DAY_MS = 24 * 3600_000;

let ticker: ReturnType<typeof setInterval> | undefined;

/** It runs only while something on screen reads it. */
const tick = signal(0, {
  watched() {
    ticker = setInterval(() => tick.value++, TICK_MS);
  },
  unwatched: () => clearInterval(ticker),
});

/** A component that calls this is drawn again as time passes. */
function now(): number {
  void tick.value;
  return Date.now();
}

export function ageOf(since: number): string {
  const minutes = Math.floor((now() - since) / 60_000);
  if (minutes < 60) return minutes < 1 ? "now" : `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}

// Making a format is slow, so each is made once, when it is first needed.
let timeFormat: Intl.DateTimeFormat | undefined;
let dayFormat: Intl.DateTimeFormat | undefined;

export function timeOf(at: number): string {
  timeFormat ??= new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
  return timeFormat.format(at);
}

export function dayOf(at: number): string {
  const midnight = (time: number): number => new Date(time).setHours(0, 0, 0, 0);
  // Rounded, since a day on which the clocks change is an hour longer or shorter.
  const daysAgo = Math.round((midnight(now()) - midnight(at)) / DAY_MS);
  if (daysAgo === 0 || daysAgo === 1) return daysAgo === 0 ? "Today" : "Yesterday";
  dayFormat ??= new Intl.DateTimeFormat(undefined, { weekday: "long", day: "numeric", month: "short" });
  return dayFormat.format(at);
}
