import { expect, test } from "vitest";
import { RETENTION_MS } from "./format.ts";
import { hasExpired } from "./retention.ts";

test("where the host names no session file, an aborted or interrupted ask is kept for 7 days", () => {
  const expired = (at) =>
    [undefined, { status: "aborted", at }].map((ended) => hasExpired({ sessionFile: true, askedAt: at, ended }));
  expect(expired(Date.now() - RETENTION_MS + 60_000)).toEqual([false, false]);
  expect(expired(Date.now() - RETENTION_MS - 60_000)).toEqual([true, true]);
});

test("an old ask with an open thread lasts as long as its session's file", () => {
  const old = { ended: { status: "answered", at: 0 }, threads: ["c1"], resolved: {} };
  expect(hasExpired({ ...old, sessionFile: import.meta.filename })).toBe(false);
  expect(hasExpired({ ...old, sessionFile: `${import.meta.filename}.gone` })).toBe(true);
});
