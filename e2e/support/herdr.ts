// Stand-ins for Herdr's socket and its GUI, which enforce the rules that the real ones document.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import type { BrowserContext, Page } from "@playwright/test";
import type { Host } from "./host.ts";
import { forwardPort } from "./tunnel.ts";

const PANE = "w1:p1";

function violationOf({ id, method, params }): string | undefined {
  if (typeof id !== "string" || method !== "pane.report_metadata") return "not a metadata report";
  if (params.pane_id !== PANE || !/^[A-Za-z0-9:._-]{1,80}$/.test(params.source)) return "bad pane or source";
  if (!(params.ttl_ms >= 1 && params.ttl_ms <= 86_400_000) || !Number.isSafeInteger(params.seq))
    return "bad ttl_ms or seq";
  const mangled = (value) => value !== null && (/\p{Cc}/u.test(value) || [...value].length > 80);
  return Object.values(params.tokens).some(mangled) ? "a token would be mangled" : undefined;
}

export async function startHerdr(host: Host, manner: "normal" | "silent" | "refusing" = "normal") {
  const path = join(host.folder, "herdr.sock");
  const reports = [];
  const violations: string[] = [];
  const tokens = new Map<string, { value: string; until: number }>();
  const lastSeq = new Map<string, number>();
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (data) => {
      const request = JSON.parse(String(data));
      const { params } = request;
      const violation = String(data).endsWith("\n") ? violationOf(request) : "no newline";
      reports.push(params);
      if (violation) violations.push(violation);
      if (manner === "silent") return;
      const refused = violation || manner === "refusing";
      if (!refused && params.seq > (lastSeq.get(params.source) ?? -1)) {
        lastSeq.set(params.source, params.seq);
        for (const [name, value] of Object.entries(params.tokens))
          tokens.set(name, { value, until: Date.now() + params.ttl_ms });
      }
      const reply = refused ? { error: { code: "invalid_request", message: "refused" } } : { result: { type: "ok" } };
      socket.end(`${JSON.stringify({ id: request.id, ...reply })}\n`);
    });
  });
  await once(server.listen(process.platform === "win32" ? `\\\\.\\pipe\\${path}` : path), "listening");
  host.stops.push(() => server.close());
  const shown = () => [...tokens].filter(([, { value, until }]) => value !== null && Date.now() < until);
  return {
    env: { HERDR_ENV: "1", HERDR_SOCKET_PATH: path, HERDR_PANE_ID: PANE },
    reports,
    violations,
    sidebar: () => Object.fromEntries(shown().map(([name, { value }]) => [name, value])),
  };
}

/** Puts a command on the PATH that hands its arguments to `handle`, and prints and exits as that says. */
export async function fakeCommand(host: Host, name: string, handle: (args: string[]) => Promise<[number, unknown]>) {
  const calls: string[][] = [];
  const server = createHttpServer(async (request, response) => {
    const args = (await json(request)) as string[];
    calls.push(args);
    response.end(JSON.stringify(await handle(args).catch(() => [1, {}])));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.stops.push(() => server.close().closeAllConnections());
  const bin = join(host.folder, "bin");
  // Not fetch, which would make each call start several times slower than the real command.
  const script = `const options = { host: "127.0.0.1", port: ${(server.address() as AddressInfo).port}, method: "POST" };
    require("node:http").request(options, (response) => response.once("data", (reply) => {
      const [code, output] = JSON.parse(reply);
      process.stdout.write(JSON.stringify(output), () => process.exit(code));
    })).end(JSON.stringify(process.argv.slice(2)));`;
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  return { calls, path: join(bin, name), env: { PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

interface GuiManner {
  /** The SSH shim has only `open`, cannot place a tab, and remaps the port. */
  shim?: boolean;
  remap?: boolean;
  openedIn?: "tab" | "system_browser";
  /** Exit codes for the first `open` calls; `hang` never exits. */
  failures?: (number | "hang")[];
  /** A closed tab's page stays connected, as it does for a moment in a real GUI. */
  slowClose?: boolean;
}

/** The GUI's executable. Its tabs are real pages, beside one of another agent's. */
export async function startGui(host: Host, context: BrowserContext, manner: GuiManner = {}) {
  const { shim, remap = shim, openedIn = "tab", failures = [], slowClose } = manner;
  const foreign = { id: 1, kind: "web", location: "http://127.0.0.1:1/#AnotherAgent00", opened_by: "w2:p4" };
  const tabs: (typeof foreign)[] = [foreign];
  const pages: Page[] = [];
  const error = (code: number): [number, unknown] => [code, { error: { code: String(code), message: "no" } }];

  async function open(url: string, flags: string[]): Promise<[number, unknown]> {
    if (!flags.includes("--no-focus")) return error(2);
    if (shim && flags.includes("--beside")) return error(8);
    const failure = failures.shift();
    if (failure) return failure === "hang" ? new Promise(() => {}) : error(failure);
    const location = remap ? (await forwardPort(host, url)).link : url;
    const page = await context.newPage();
    await page.goto(location);
    pages.push(page);
    if (openedIn === "tab") tabs.push({ id: pages.length + 1, kind: "web", location, opened_by: PANE });
    return [0, shim ? { status: "asked" } : { status: "opened", opened_in: openedIn, placement: "beside" }];
  }

  const command = await fakeCommand(host, "sheprd", async ([noun, verb, target, ...flags]) => {
    if (noun === "browser" && verb === "open") return open(target, flags);
    if (shim) return error(8);
    if (noun === "browser" && verb === "list") return [0, tabs];
    if (noun !== "tab" || verb !== "close") return error(2);
    const index = tabs.findIndex(({ id }) => String(id) === target);
    if (index < 0) return error(5);
    tabs.splice(index, 1);
    if (!slowClose) await pages[Number(target) - 2]?.close();
    return [0, { status: "closed" }];
  });
  return {
    ...command,
    pages,
    tabIds: () => tabs.map(({ id }) => id),
    verbs: () => command.calls.map((args) => args[1]),
  };
}
