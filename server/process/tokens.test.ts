import { spawnSync } from "node:child_process";
import { afterEach, expect, test, vi } from "vitest";
import { tokenName } from "../../shared/protocol/proof.ts";
import { isNewer } from "../build.ts";
import { freeBeacon } from "../testing.ts";
import { createTokenStore, trackAwayAgents } from "./tokens.ts";

const ALIVE = process.pid;
const ALSO_ALIVE = process.ppid;
const DEAD = spawnSync(process.execPath, ["--version"]).pid;
const nobody = () => false;

afterEach(() => vi.useRealTimers());

test("two processes on one session get the same ids from the next server, in either order", () => {
  let saved;
  const first = createTokenStore({}, (all) => {
    saved = all;
  });
  const enrol = (store, pid) => store.enrol({ session: "s", pid }, nobody);
  const ids = [enrol(first, ALIVE), enrol(first, ALSO_ALIVE)];
  const next = createTokenStore(saved, () => {});
  expect([enrol(next, ALSO_ALIVE), enrol(next, ALIVE)]).toEqual(ids.toReversed());
  expect(new Set(ids).size).toBe(2);
});

test("a resumed process inherits the id under which its ask was seen", () => {
  const entry = (ask) => ({ all: `all ${ask}`, own: `own ${ask}`, session: "s", pid: DEAD, ask });
  const resume = (ask) =>
    createTokenStore({ s: entry("1"), "s+": entry("2") }, () => {}).enrol({ session: "s", pid: ALIVE, ask }, nobody);
  expect(["1", "2", undefined].map(resume)).toEqual(["s", "s+", "s"]);
});

test("an agent is gone although its process id is in use again", async () => {
  const killed = { all: "all", own: "own", session: "s", waiting: true, pid: ALSO_ALIVE, beacon: await freeBeacon() };
  vi.useFakeTimers();
  const store = createTokenStore({ s: killed }, () => {});
  expect([...trackAwayAgents(store, expect.unreachable)]).toEqual([]);
  expect(store.enrol({ session: "s", pid: ALIVE }, nobody)).toBe("s");
});

test("a code stands for one token, works for one page, and lasts a minute", async () => {
  vi.useFakeTimers();
  const store = createTokenStore({ a: { all: "all", own: "own", session: "a" } }, () => {});
  for (const code of ["used", "unused"]) store.addCode(code, "a", false);
  const find = async (code) => store.byName(await tokenName(code));
  const pass = await find("used");
  expect(pass.access).toMatchObject({ token: "own", all: false });
  expect(["page", "other page", "page"].map(pass.use)).toEqual([true, false, true]);
  vi.advanceTimersByTime(59_000);
  const late = await find("unused");
  vi.advanceTimersByTime(1000);
  expect([late.use("page"), await find("unused")]).toEqual([false, undefined]);
});

test("a build is newer by its version, then by its time, and never than itself", () => {
  const than = { id: "a", version: "0.9.0", time: 5 };
  const builds = [
    { id: "b", version: "0.10.0", time: 1 },
    { id: "b", version: "0.9.0", time: 6 },
    { id: "b", version: "0.8.0", time: 6 },
    { id: "a", version: "0.9.0", time: 6 },
  ];
  expect(builds.map((build) => isNewer(build, than))).toEqual([true, true, false, false]);
});
