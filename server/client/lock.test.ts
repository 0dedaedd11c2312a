import { existsSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freeBeacon } from "../testing.ts";
import { takeLock } from "./lock.ts";

test("a lock has one holder, until that holder has taken too long or died", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-lock-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const lock = join(folder, "lock");
  expect([takeLock(lock), takeLock(lock), existsSync(lock)]).toEqual([true, false, true]);
  utimesSync(lock, 0, 0);
  expect([takeLock(lock), takeLock(lock)]).toEqual([false, true]);
  writeFileSync(lock, `${process.pid}-udp${await freeBeacon()}`);
  expect([takeLock(lock), takeLock(lock)]).toEqual([false, true]);
});
