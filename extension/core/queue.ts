export interface Queue {
  /** Runs `task` after those before it. If `signal` fires first, gives `undefined` at once and never runs it. */
  run<T>(task: () => Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined>;
}

export function createQueue(): Queue {
  let tail: Promise<unknown> = Promise.resolve();
  return {
    run<T>(task: () => Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
      if (signal?.aborted) return Promise.resolve(undefined);
      return new Promise((resolve, reject) => {
        const leave = (): void => resolve(undefined);
        signal?.addEventListener("abort", leave, { once: true });
        tail = tail.then(() => {
          signal?.removeEventListener("abort", leave);
          return signal?.aborted ? undefined : task().then(resolve, reject);
        });
      });
    },
  };
}
