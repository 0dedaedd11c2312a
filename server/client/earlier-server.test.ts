import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { readBuild, serverMain } from "../build.ts";
import { readRecord, recordPath } from "../record.ts";
import { dial } from "./dial.ts";
import { reachServer } from "./launch.ts";

const never = new AbortController().signal;

/** A real server that is recorded as one of the previous protocol, with one agent that has a link. */
async function earlierServer() {
  const folder = mkdtempSync(join(tmpdir(), "ask-earlier-"));
  const file = recordPath(folder, 0, undefined, PROTOCOL - 1);
  const build = { ...readBuild(), id: "earlier", version: "0.0.1" };
  const launch = JSON.stringify({ protocol: PROTOCOL, file, build, port: 0 });
  const child = spawn(process.execPath, [serverMain(build.root), launch]);
  onTestFinished(() => {
    child.kill("SIGKILL");
    const later = readRecord(recordPath(folder, 0))?.running;
    if (later) process.kill(later.pid, "SIGKILL");
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });
  await once(child.stdout, "data");
  const { port, running } = readRecord(file);
  const agent = await dial(port, running, { session: "old", pid: process.pid, build }, never);
  const heard = [];
  agent.listen(
    (message) => heard.push(message),
    () => {},
  );
  async function report(waiting: boolean) {
    agent.send({ type: "state", waiting, ask: "a", linger: 60 });
    await vi.waitFor(() => expect(heard).toContainEqual({ type: "heard", waiting }), 20_000);
  }
  async function update() {
    const dialled = await reachServer({ folder, port: 0, session: "new", starts: true }, undefined, never);
    return dialled.welcome.record;
  }
  await report(true);
  return { child, file, port, tokens: agent.welcome.record.tokens.old, report, update };
}

test("the new server takes the port and the links of an earlier protocol's server that is idle", async () => {
  const earlier = await earlierServer();
  await earlier.report(false);
  const record = await earlier.update();
  expect([record.port, record.tokens.old.all]).toEqual([earlier.port, earlier.tokens.all]);
  expect([earlier.child.exitCode, existsSync(earlier.file)]).toEqual([0, false]);
});

test("and of one that was killed while an ask waited", async () => {
  const earlier = await earlierServer();
  earlier.child.kill("SIGKILL");
  await once(earlier.child, "exit");
  const record = await earlier.update();
  expect([record.port, record.tokens.old.all]).toEqual([earlier.port, earlier.tokens.all]);
});

test("an earlier server keeps both while an ask waits there", async () => {
  const earlier = await earlierServer();
  const record = await earlier.update();
  expect(record.port).not.toBe(earlier.port);
  expect(Object.keys(record.tokens)).toEqual(["new"]);
  expect([earlier.child.exitCode, Object.keys(readRecord(earlier.file).tokens)]).toEqual([null, ["old"]]);
});
