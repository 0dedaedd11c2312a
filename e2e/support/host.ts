// One scratch world for Pi to run in: an agent folder, a project, and a scripted model.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { MODEL_ARGS, PI, serversIn, useScriptedModel } from "../../scripts/pi.ts";
import { type ModelRequest, startModel, type Turn, textOf } from "../../scripts/scripted-model.ts";
import { ROOT } from "../../scripts/setup.mjs";
import { isAlive } from "../../server/liveness.ts";

/** How long a test waits for any one thing. */
export const PATIENCE_MS = 40_000;
/** A link also waits for Pi and the server to start and, the first time in a folder, for Pi to compile the extension. */
export const LINK_MS = 90_000;

export const LINK = /http:\/\/127\.0\.0\.1:\d+\/#[A-Za-z0-9]{14}/g;

export const fixture = (name: string) => join(ROOT, "e2e", "extensions", `${name}.ts`);
export const call = (args: unknown, name = "ask_user"): Turn => ({ calls: [{ name, args }] });

export interface Launch {
  settings?: object;
  env?: Record<string, string>;
  args?: string[];
  /** The extensions to load in place of this checkout. */
  extensions?: string[];
  probe?: boolean;
  /** The name of a project folder to use in place of my-project, beside it. */
  project?: string;
  /** A compiled Pi, in place of Node and Pi's script. */
  program?: string;
}

/** Gives the first value of `read` that is truthy, or its last one when time is up. `expect.poll` costs far more CPU. */
export async function poll<T>(read: () => T | Promise<T>, ms = PATIENCE_MS): Promise<T> {
  const deadline = performance.now() + ms;
  for (let wait = 2; ; wait = Math.min(wait * 2, 20)) {
    const value = await read();
    if (value || performance.now() > deadline) return value;
    await delay(wait);
  }
}

/** Waits until `read` gives something, and returns it. */
export async function until<T>(
  read: () => T | Promise<T>,
  what = String(read),
  ms = PATIENCE_MS,
): Promise<NonNullable<T>> {
  const value = await poll(read, ms);
  if (!value) throw new Error(`Waited ${ms / 1000} s for ${what}.`);
  return value;
}

/** A promise that the test settles. Node 20 has no `Promise.withResolvers`. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

function readJsonLines(path: string) {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

export async function createHost(line: keyof typeof PI) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ask-")));
  const home = join(folder, "agent");
  const cwd = join(folder, "my-project");
  for (const path of [home, cwd]) mkdirSync(path);
  writeFileSync(join(home, "settings.json"), JSON.stringify({ quietStartup: true }));

  const turns: Turn[] = [];
  /** Turns by the prompt that asks for them, for agents that run at once. */
  const scripts = new Map<string, Turn>();
  const requests: ModelRequest[] = [];
  const arrivals: number[] = [];
  const model = await startModel((request) => {
    arrivals.push(performance.now());
    requests.push(request);
    return scripts.get(textOf(request.messages.at(-1))) ?? turns.shift() ?? { text: "Understood." };
  });
  // The developer's own Herdr, SSH session, display and settings must not leak in.
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(HERDR_|HC_|SSH_|PI_|TMUX|DISPLAY|WAYLAND_|WSL_|TERM_|KITTY_|FORCE_COLOR|NO_COLOR|NODE_OPTIONS|INIT_CWD|npm_)/.test(
        name,
      ),
  );
  const env = { ...Object.fromEntries(inherited), ...useScriptedModel(home, model.url) };
  const stops: (() => unknown)[] = [];
  const probed = (kind: string) =>
    readJsonLines(join(home, "probe.jsonl"))
      .filter((entry) => entry.kind === kind)
      .map((entry) => entry.data);
  const servers = () => serversIn(home);
  let warped = 0;
  function sessionFiles() {
    const sessions = join(home, "sessions");
    const files = existsSync(sessions) ? readdirSync(sessions, { recursive: true, encoding: "utf8" }) : [];
    return files.filter((name) => name.endsWith(".jsonl")).map((name) => join(sessions, name));
  }
  const results = () => (requests.at(-1)?.messages ?? []).filter(({ role }) => role === "tool").map(textOf);

  return {
    line,
    folder,
    home,
    cwd,
    env,
    turns,
    scripts,
    requests,
    arrivals,
    stops,
    probed,
    /** The tool results that the model has been sent. */
    results,
    /** The nth of them, once it is there. */
    result: (index = 0) => until(() => results()[index], `tool result ${index}`),
    /** The herdr:blocked events so far, as true and false. */
    blocked: () => probed("blocked").map((event) => event.active),
    servers,
    /** A temporary folder that goes with the test. It shares Pi's compiled extensions, which take seconds to make. */
    ownTemp() {
      const compiled = join(tmpdir(), "jiti");
      mkdirSync(compiled, { recursive: true });
      symlinkSync(compiled, join(folder, "jiti"), "junction");
      return { TMPDIR: folder };
    },
    sessionFile: () => sessionFiles()[0],
    sessionEntries: () => sessionFiles().flatMap(readJsonLines),
    /** Moves on the clock of a Pi that has the time-warp extension. */
    async warp(ms: number) {
      warped += ms;
      writeFileSync(join(home, "warp"), String(warped));
      await until(() => probed("warped").includes(warped), "Pi's clock to move");
    },
    command({ settings, env: extra, args = [], extensions = [ROOT], probe = true, project, program }: Launch) {
      const place = project ? join(folder, project) : cwd;
      mkdirSync(place, { recursive: true });
      if (settings) writeFileSync(join(home, "ask-web.json"), JSON.stringify(settings));
      const loads = [...(probe ? [fixture("probe")] : []), ...extensions].flatMap((path) => ["-e", path]);
      return {
        program: program ?? process.execPath,
        args: [...(program ? [] : [PI[line]]), ...MODEL_ARGS, "--no-skills", ...loads, ...args],
        cwd: place,
        env: { ...env, ...extra },
      };
    },
    async dispose() {
      for (const stop of stops.reverse()) await stop();
      model.close();
      // A running server would write its record again, so it is killed first. A server that was still starting needs
      // another try.
      await until(() => {
        for (const { pid } of servers()) if (isAlive(pid)) process.kill(pid, "SIGKILL");
        try {
          rmSync(folder, { recursive: true, force: true });
        } catch (error) {
          if (!["ENOTEMPTY", "EBUSY", "EPERM"].includes(error.code)) throw error;
        }
        return !existsSync(folder);
      }, "the scratch folder to be removed");
    },
  };
}

export type Host = Awaited<ReturnType<typeof createHost>>;
