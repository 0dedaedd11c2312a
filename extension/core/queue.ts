/** Gives a function that runs each task after the one before. If `signal` fires first, the task never runs. */
export function createQueue(): <T>(task: () => Promise<T>, signal: AbortSignal) => Promise<T | undefined> {
  let tail: Promise<unknown> = Promise.resolve();
  return (task, signal) =>
    new Promise((resolve, reject) => {
      const leave = (): void => resolve(undefined);
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave, { once: true });
      tail = tail.then(() => {
        signal.removeEventListener("abort", leave);
        return signal.aborted ? undefined : task().then(resolve, reject);
      });
    });
}
