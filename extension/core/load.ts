let last: Promise<unknown> = Promise.resolve();

/**
 * Gives a function that runs a dynamic import on first use, after those that are under way: Pi's loader would hand it a
 * module that another has half loaded. Once loaded, it waits for no other. One that failed is tried again.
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
