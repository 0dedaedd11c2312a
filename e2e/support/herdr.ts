// Stand-ins for Herdr's socket and its GUI, which enforce the rules that the real ones document.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { BrowserContext, Page } from "@playwright/test";
import type { Host } from "./host.ts";
import { forwardPort } from "./tunnel.ts";

const PANE = "w1:p1";

const REPORTS = ["pane.report_metadata", "pane.report_agent", "pane.clear_agent_authority"];
const INTEGRATION = "herdr:pi";

function violationOf({ id, method, params }): string | undefined {
  if (typeof id !== "string" || (method.startsWith("pane.") && params.pane_id !== PANE)) return "bad id or pane";
  if (!REPORTS.includes(method)) return /^(\w+\.get|pane\.focus)$/.test(method) ? undefined : `unexpected ${method}`;
  if (!/^[A-Za-z0-9:._-]{1,80}$/.test(params.source) || !Number.isSafeInteger(params.seq)) return "bad source or seq";
  if (method === "pane.report_agent") return params.agent === "pi" ? undefined : "bad agent";
  if (method !== "pane.report_metadata") return undefined;
  if (!(params.ttl_ms >= 1 && params.ttl_ms <= 86_400_000)) return "bad ttl_ms";
  const mangled = (value) => value && (/\p{Cc}/u.test(value) || [...value].length > 80);
  return [params.display_agent, ...Object.values(params.tokens)].some(mangled) ? "text would be mangled" : undefined;
}

/** The pane has moved since it started, so its variables name the wrong workspace. */
export async function startHerdr(host: Host, manner: "normal" | "silent" | "refusing" = "normal", labelsAfter = 0) {
  const path = join(host.folder, "herdr.sock");
  const config = join(host.folder, "herdr.toml");
  const reports = [];
  const methods: string[] = [];
  const violations: string[] = [];
  const tokens = new Map<string, { value: string; until: number }>();
  const lastSeq = new Map<string, number>();
  const labels = { w2: "Shop", "w2:t3": "3" };
  let name: { value: string; until: number } | undefined;
  let authority: { source: string; state: string } | undefined;
  const state = () => authority?.state ?? "idle";

  function take(method: string, params) {
    if (params.seq <= (lastSeq.get(params.source) ?? -1)) return;
    lastSeq.set(params.source, params.seq);
    const until = Date.now() + params.ttl_ms;
    if (method === "pane.report_metadata") {
      for (const [token, value] of Object.entries(params.tokens)) tokens.set(token, { value, until });
      if (params.display_agent || params.clear_display_agent) name = { value: params.display_agent, until };
    } else if (method === "pane.clear_agent_authority") {
      if (authority?.source === params.source) authority = undefined;
    } else if (authority?.source !== INTEGRATION || params.source === INTEGRATION) authority = params;
  }

  async function resultOf({ method, params }) {
    if (REPORTS.includes(method)) take(method, params);
    if (!method.endsWith(".get")) return { type: "ok" };
    if (method === "pane.get")
      return { pane: { pane_id: PANE, workspace_id: "w2", tab_id: "w2:t3", agent_status: state() } };
    await delay(labelsAfter);
    const [kind] = method.split(".");
    return { [kind]: { label: labels[params[`${kind}_id`]] } };
  }

  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", async (data) => {
      const request = JSON.parse(String(data));
      const violation = String(data).endsWith("\n") ? violationOf(request) : "no newline";
      methods.push(request.method);
      if (request.method === "pane.report_metadata") reports.push(request.params);
      if (violation) violations.push(violation);
      if (manner === "silent") return;
      const refused = violation || manner === "refusing";
      const reply = refused
        ? { error: { code: "invalid_request", message: "no" } }
        : { result: await resultOf(request) };
      socket.end(`${JSON.stringify({ id: request.id, ...reply })}\n`);
    });
  });
  await once(server.listen(process.platform === "win32" ? `\\\\.\\pipe\\${path}` : path), "listening");
  host.stops.push(() => server.close());
  const lives = (entry) => entry?.value && Date.now() < entry.until;
  const pane = { HERDR_PANE_ID: PANE, HERDR_WORKSPACE_ID: "w1" };
  return {
    env: { HERDR_ENV: "1", HERDR_SOCKET_PATH: path, HERDR_CONFIG_PATH: config, ...pane },
    reports,
    methods,
    violations,
    labels,
    state,
    configure: (toml: string) => writeFileSync(config, toml),
    agentName: () => (lives(name) ? name.value : "pi"),
    sidebar: () =>
      Object.fromEntries([...tokens].flatMap(([token, entry]) => (lives(entry) ? [[token, entry.value]] : []))),
  };
}

/** Puts a command on the PATH that hands its arguments to `handle`, and prints and exits as that says. */
export async function fakeCommand(host: Host, name: string, handle: (args: string[]) => Promise<[number, unknown]>) {
  const calls: string[][] = [];
  /** The `HERDR_WORKSPACE_ID` of each call. */
  const workspaces: string[] = [];
  const server = createHttpServer(async (request, response) => {
    const { args, workspace } = (await json(request)) as { args: string[]; workspace: string };
    workspaces.push(workspace);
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
    })).end(JSON.stringify({ args: process.argv.slice(2), workspace: process.env.HERDR_WORKSPACE_ID }));`;
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  return { calls, workspaces, path: join(bin, name), env: { PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

interface GuiManner {
  /** The SSH shim has only `open`, cannot place a tab, and remaps the port. */
  shim?: boolean;
  remap?: boolean;
  /** An older build, which refuses `--focus`. */
  older?: boolean;
  openedIn?: "tab" | "system_browser";
  /** Exit codes for the first `open` calls; `hang` never exits. */
  failures?: (number | "hang")[];
  /** A closed tab's page stays connected, as it does for a moment in a real GUI. */
  slowClose?: boolean;
  /** How long it takes to list tabs, and to close one. */
  commandMs?: number;
}

/** The GUI's executable. Its tabs are real pages, beside one of another agent's. */
export async function startGui(host: Host, context: BrowserContext, manner: GuiManner = {}) {
  const { shim, remap = shim, openedIn = "tab", failures = [], slowClose, commandMs = 0 } = manner;
  const foreign = { id: 1, kind: "web", location: "http://127.0.0.1:1/#AnotherAgent00", opened_by: "w2:p4" };
  const tabs: (typeof foreign)[] = [foreign];
  const pages: Page[] = [];
  const error = (code: number): [number, unknown] => [code, { error: { code: String(code), message: "no" } }];

  async function open(url: string, flags: string[]): Promise<[number, unknown]> {
    if (shim && flags.includes("--beside")) return error(8);
    if (manner.older && flags.includes("--focus")) return error(2);
    const failure = failures.shift();
    if (failure) return failure === "hang" ? new Promise(() => {}) : error(failure);
    const showing = tabs.find((tab) => tab.location === url);
    if (showing) return [0, { status: "opened", opened_in: "tab" }];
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
    if (noun === "app" && verb === "focus") return [0, {}];
    await delay(commandMs);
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
