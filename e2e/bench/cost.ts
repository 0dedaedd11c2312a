// What an installed extension costs while nobody is asked, and over a long session.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { call, fixture, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { type Name, questionnaire, SUBJECTS, withHost } from "./subjects.ts";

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
    // Pi loads a path once, so the second clock is a copy, in a folder that outlives the run for its compile cache.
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
  for (let pass = 0; pass < 2; pass++) await pi.request({ type: "prompt", message: "/probe-resources" });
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
