import { existsSync, mkdtempSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { takeLock } from "./lock.ts";

test("a lock has one holder, until that holder has taken too long", () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-lock-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const lock = join(folder, "lock");
  expect([takeLock(lock), takeLock(lock), existsSync(lock)]).toEqual([true, false, true]);
  utimesSync(lock, 0, 0);
  expect([takeLock(lock), takeLock(lock)]).toEqual([false, true]);
});
