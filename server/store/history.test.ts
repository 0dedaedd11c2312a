import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { newAskId } from "./format.ts";
import { storedHistory } from "./history.ts";

const START = Date.UTC(2026, 0);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "ask-history-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The folders are empty, since the history must not open an ask's files. */
function addAsk(folder, session, second) {
  vi.setSystemTime(START + second * 1000);
  const id = newAskId(session);
  mkdirSync(join(folder, "ask-web", "asks", id), { recursive: true });
  return id;
}

afterEach(() => vi.useRealTimers());

test("among 1,000 asks, a session gets its own, newest first", () => {
  const folder = scratch();
  const ids = Array.from({ length: 1000 }, (_, second) => addAsk(folder, `session ${second % 250}`, second));
  const { earlier } = storedHistory(folder, "session 7");
  expect(earlier.map(({ ask }) => ask)).toEqual([ids[757], ids[507], ids[257], ids[7]]);
});

test("an ask precedes a prompt unless the host knows better, and only the last one can be revised", () => {
  const folder = scratch();
  for (const second of [1, 3, 4]) addAsk(folder, "session", second);
  const flags = (known) =>
    storedHistory(folder, "session", known).earlier.map(({ promptSince, revised }) => [promptSince, revised]);
  expect(flags()).toEqual(Array(3).fill([true, false]));
  expect(flags({ promptAt: START + 2000 })).toEqual([
    [false, true],
    [false, false],
    [true, false],
  ]);
});

test("a store that is missing or cannot be listed has no asks", () => {
  const folder = scratch();
  expect(storedHistory(folder, "session").earlier).toEqual([]);
  mkdirSync(join(folder, "ask-web"));
  writeFileSync(join(folder, "ask-web", "asks"), "");
  expect(storedHistory(folder, "session").earlier).toEqual([]);
});
