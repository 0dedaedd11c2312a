import { setImmediate as immediate } from "node:timers/promises";

let last: Promise<unknown> = Promise.resolve();

/**
 * Wraps a dynamic import so that it runs at first use, and again if it failed. Imports run one after another, because
 * Pi's loader gives a concurrent import a half-loaded module.
 */
export function onDemand<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => {
    if (loaded) return loaded;
    loaded = last.then(load);
    last = loaded.catch(() => {
      loaded = undefined;
    });
    return loaded;
  };
}

/**
 * Resolves once the agent has read its keys and run its timers. One `setImmediate` is not enough: after a callback for
 * a file or a process, it runs before anything else does.
 */
export async function nextTurn(): Promise<void> {
  await immediate();
  await immediate();
}

/** Runs each load in a later turn of the event loop. Several in one go would keep the agent from reading keys. */
export async function loadInTurns(loads: (() => unknown)[]): Promise<void> {
  for (const load of loads) {
    await nextTurn();
    await load();
  }
}
