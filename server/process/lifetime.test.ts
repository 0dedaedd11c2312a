import { afterEach, expect, test, vi } from "vitest";
import { watchLifetime } from "./lifetime.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test("a server that was suspended past its time to exit first gives tabs their five seconds", () => {
  vi.useFakeTimers();
  const exit = vi.fn();
  watchLifetime(exit)({ waiting: false, tabOpen: false, linger: 60 });
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + 15_000);
  vi.advanceTimersByTime(9000);
  expect(exit).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(exit).toHaveBeenCalledOnce();
});
