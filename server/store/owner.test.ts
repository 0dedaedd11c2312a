import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir, uptime } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claim, ownerOf, release } from "./owner.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "ask-owner-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A process that claims the folder, and never returns to its event loop. */
async function startBusyOwner(folder: string, wrapper: string[] = []) {
  const script = `
    import { writeSync } from "node:fs";
    import { createJiti } from "jiti";
    const { claim } = await createJiti(process.cwd()).import(process.argv[1]);
    claim(process.argv[2]);
    writeSync(1, "claimed");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
  const [program, ...args] = [
    ...wrapper,
    process.execPath,
    "--input-type=module",
    "-e",
    script,
    join(import.meta.dirname, "owner.ts"),
    folder,
  ];
  const owner = spawn(program, args, { cwd: import.meta.dirname, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void owner.kill("SIGKILL"));
  await once(owner.stdout, "data");
  return owner;
}

test("a busy or stopped owner keeps its claim, and a dead one loses it although its id is in use again", async () => {
  const folder = scratch();
  const owner = await startBusyOwner(folder);
  expect(claim(folder)).toBe(owner.pid);
  if (process.platform !== "win32") owner.kill("SIGSTOP");
  // More looks than a listening socket could queue.
  expect(new Set(Array.from({ length: 1000 }, () => ownerOf(folder)))).toEqual(new Set([owner.pid]));

  owner.kill("SIGKILL");
  await once(owner, "exit");
  const [name] = readdirSync(folder);
  renameSync(join(folder, name), join(folder, name.replace(`-${owner.pid}-`, `-${process.ppid}-`)));
  expect([ownerOf(folder), claim(folder), ownerOf(folder)]).toEqual([undefined, undefined, process.pid]);
  release(folder);
  expect(readdirSync(folder)).toEqual([]);
});

const OWN_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const hasNamespaces = spawnSync(OWN_LOOPBACK[0], [...OWN_LOOPBACK.slice(1), "true"]).status === 0;

test.runIf(hasNamespaces)("an owner with a loopback of its own keeps its claim", async () => {
  const folder = scratch();
  const { pid } = await startBusyOwner(folder, OWN_LOOPBACK);
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/-udp\d+$/)]);
  expect(claim(folder)).toBe(pid);
});

test.runIf(process.platform === "linux")("a claim of 0.3 holds for as long as its process runs", () => {
  const started = readFileSync(`/proc/${process.ppid}/stat`, "latin1").split(") ").at(-1).split(" ")[19];
  function rivalWith(startTime: string) {
    const folder = scratch();
    mkdirSync(join(folder, `owner-${process.ppid}-${startTime}-${Math.floor(uptime())}`));
    return claim(folder);
  }
  expect([rivalWith(started), rivalWith(`1${started}`)]).toEqual([process.ppid, undefined]);
});
