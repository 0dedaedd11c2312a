// What an installed extension costs while nobody is asked, and over a long session.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { call, fixture, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { KEY, startTui } from "../support/tui.ts";
import { type Name, questionnaire, SUBJECTS, withHost } from "./subjects.ts";
import { answerInTerminal, drawn } from "./timing.ts";

export function requestSize(extensions: string[]) {
  return withHost(async (host) => {
    const pi = startRpc(host, { extensions });
    pi.prompt();
    await pi.idle();
    return JSON.stringify(host.requests[0]).length;
  });
}

export function startUp(name: Name) {
  return withHost(async (host) => {
    // Pi loads each path only once, so the second clock is a copy. Its folder outlives the run, which keeps its compile
    // cache.
    const second = join(import.meta.dirname, "..", "..", "test-results", "clock.ts");
    copyFileSync(fixture("clock"), second);
    const started = performance.now();
    const pi = startRpc(host, { probe: false, extensions: [fixture("clock"), SUBJECTS[name].path, second] });
    const whole = await new Promise<number>((resolve) =>
      pi.child.stdout.once("data", () => resolve(performance.now() - started)),
    );
    return { own: Number(await until(() => pi.notices()[0])), whole };
  });
}

export const WITH_GC = { NODE_OPTIONS: "--expose-gc" };

/** In MB, after a garbage collection. */
export async function heldMemory(host, pi): Promise<{ heap: number; rss: number }> {
  for (let pass = 0; pass < 2; pass++) {
    const before = host.probed("resources").length;
    pi.prompt("/probe-resources");
    await until(() => host.probed("resources").length > before);
  }
  const { heapUsed, external, rss } = host.probed("resources").at(-1).memory;
  return { heap: (heapUsed + external) / 1e6, rss: rss / 1e6 };
}

export function memory(name: Name, asks: number) {
  return withHost(async (host) => {
    const pi = startRpc(host, { extensions: [SUBJECTS[name].path], env: WITH_GC });
    const before = await heldMemory(host, pi);
    async function askTimes(times: number, turn: number) {
      host.turns.push(...Array(times).fill(call(questionnaire(), SUBJECTS[name].tool)));
      pi.prompt();
      // The link arrives after the dialog, and the code that it loads must be measured too.
      if (name === "ours" && turn === 1) await pi.link();
      await pi.answer(...Array(times).fill("Choice 1"));
      await pi.idle(turn);
      return (await heldMemory(host, pi)).heap;
    }
    const first = await askTimes(1, 1);
    return {
      before: before.heap,
      rss: before.rss,
      first: first - before.heap,
      growth: asks ? (await askTimes(asks, 2)) - first : 0,
    };
  });
}

/** What a first ask adds in the TUI, where it also loads the wizard. */
export function memoryInTui(name: Name, settings: object) {
  return withHost(async (host) => {
    const { path, tool, shown } = SUBJECTS[name];
    const tui = startTui(host, { extensions: [path], env: WITH_GC, settings });
    const pi = { prompt: (text: string) => tui.type(KEY.paste(text), KEY.enter) };
    await until(() => host.probed("started")[0]);
    await tui.sees("scripted");
    const before = await heldMemory(host, pi);
    host.turns.push(call(questionnaire(), tool));
    pi.prompt("Ask me.");
    await drawn(tui, shown);
    await answerInTerminal(tui, name);
    await tui.sees("Understood.");
    return { first: (await heldMemory(host, pi)).heap - before.heap };
  });
}

/** How many of fastify's modules Pi holds after an ask. */
export function fastifyModules() {
  return withHost(async (host) => {
    const pi = startRpc(host, { extensions: [fixture("modules"), SUBJECTS.ours.path] });
    pi.ask(questionnaire());
    await pi.link();
    await pi.answer("Choice 1");
    const paths: string[] = await until(() => host.probed("modules")[0]);
    const count = (name: string) => paths.filter((path) => path.includes(join("node_modules", name, "/"))).length;
    if (count("ws") === 0) throw new Error("The list of modules lacks ws, so it would lack fastify too.");
    return count("fastify") + count("@fastify");
  });
}

/** The time to show an ask of `questions` × 50 options, and the memory that it holds while it waits. */
export function scale(questions: number) {
  return withHost(async (host) => {
    const pi = startRpc(host, { env: WITH_GC });
    pi.ask(questionnaire());
    await pi.link();
    await pi.answer("Choice 1");
    await pi.idle();
    const before = await heldMemory(host, pi);
    let endedAt = 0;
    const onEnd = () => {
      endedAt = performance.now();
    };
    host.turns.push({ ...call(questionnaire(questions, 50)), onEnd });
    const shown = new Promise<number>((resolve) =>
      pi.child.stdout.on("data", (data) => data.includes("127.0.0.1") && resolve(performance.now())),
    );
    pi.prompt();
    const time = (await shown) - endedAt;
    return { time, memory: (await heldMemory(host, pi)).heap - before.heap };
  });
}
