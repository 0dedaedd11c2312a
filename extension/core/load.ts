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
