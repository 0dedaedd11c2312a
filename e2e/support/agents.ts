// Several agents on one server, and what can happen to that server.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "../../scripts/setup.mjs";
import { isAlive } from "../../server/liveness.ts";
import { type Host, type Launch, until } from "./host.ts";
import { startRpc } from "./rpc.ts";
import { startTerminal } from "./tui.ts";

export const COMMAND = join(ROOT, "dist", "server", "cli.js");
export const CODE_LINK = /^http:\/\/127\.0\.0\.1:\d+\/#once-[A-Za-z0-9]{14}$/;

export const waitingList = (page: Page) => page.getByRole("navigation", { name: "Waiting" });
/** The rows of the open asks, without those of idle agents. */
export const rows = (page: Page) => waitingList(page).locator("ol > li:not(.idle)");
export const idleRows = (page: Page) => waitingList(page).locator("ol > li.idle");
/** The heading of each agent that has a row. */
export const listedAgents = (page: Page) => waitingList(page).locator(".agent h3");
export const earlierRows = (page: Page) => page.getByRole("region", { name: "Earlier" }).getByRole("listitem");

export async function askIn(host: Host, project: string, args: object, launch: Launch = {}) {
  const pi = startRpc(host, { project, ...launch });
  pi.askAs(args);
  return { pi, link: await pi.link() };
}

/** Starts the server as `pi-ask-web open` does, and gives the link to all agents. */
export const openLink = (host: Host, env = host.env) =>
  startTerminal(host, { args: [COMMAND, "open"], cwd: host.cwd, env }).link();

/** A process whose parent is suspended stays as a zombie, which `isAlive` counts. */
function runs(pid: number) {
  return isAlive(pid) && !spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout?.includes("Z");
}

/** The server that runs, once there is one. */
export const liveServer = (host: Host) => until(() => host.servers().find(({ pid }) => runs(pid)), "a server");

export async function kill(pid: number, signal = "SIGKILL") {
  process.kill(pid, signal);
  await until(() => !runs(pid), `process ${pid} to die`);
}

/** A copy of the package, with a later build. */
export function laterBuild(host: Host) {
  const copy = join(host.folder, "update");
  for (const name of ["package.json", "extension", "server", "shared", "dist"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  appendFileSync(join(copy, "dist", "server", "main.js"), "// A later build.\n");
  return copy;
}
