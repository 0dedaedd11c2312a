import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createGuard } from "./guard.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start(typedAgo = 60_000) {
  const released = [];
  vi.advanceTimersByTime(100_000);
  const guard = createGuard(performance.now() - typedAgo, (held) => held && released.push(held));
  return { guard, released };
}

test("it counts from the drawing, however late that is", () => {
  const { guard } = start();
  vi.advanceTimersByTime(5000);
  guard.drawn();
  vi.advanceTimersByTime(399);
  expect(guard.state).toBe("settling");
  vi.advanceTimersByTime(2);
  expect(guard.admit({ text: "1" })).toBe(true);
});

test("keys that queued behind a stall are still too early", () => {
  const { guard } = start();
  guard.drawn();
  vi.advanceTimersByTime(100);
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + 600);
  vi.advanceTimersByTime(301);
  expect(["wake", "wake", { text: "1" }].map(guard.admit)).toEqual([false, false, false]);
  expect(guard.state).toBe("waiting");
});

test.each([
  [1400, "waiting"],
  [1600, "open"],
])("typing %i ms before leaves it %s", (ago, state) => {
  const { guard } = start(ago);
  guard.drawn();
  vi.advanceTimersByTime(450);
  expect(guard.state).toBe(state);
});

test("it waits for 2 s of quiet, and gives back what it held", () => {
  const { guard, released } = start(100);
  guard.drawn();
  for (const key of [{ text: "1" }, { text: "x" }, "backspace", { text: "\n" }]) {
    vi.advanceTimersByTime(1800);
    expect(guard.admit(key)).toBe(false);
  }
  vi.advanceTimersByTime(2000);
  expect([guard.state, released]).toEqual(["open", ["1\n"]]);
});

test("the key that wakes it does nothing else", () => {
  const { guard } = start(100);
  guard.drawn();
  vi.advanceTimersByTime(450);
  expect(["wake", "wake"].map(guard.admit)).toEqual([false, true]);
});

test("setting the clock back does not lengthen the wait", () => {
  const { guard } = start(100);
  guard.drawn();
  vi.setSystemTime(Date.now() - 3_600_000);
  vi.advanceTimersByTime(2000);
  expect(guard.state).toBe("open");
});
