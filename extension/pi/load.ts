let last: Promise<unknown> = Promise.resolve();

/** Runs a dynamic import after those before it. Pi's loader would hand it a module that another has half loaded. */
export function loadInTurn<T>(load: () => Promise<T>): Promise<T> {
  const loaded = last.then(load);
  last = loaded.catch(() => {});
  return loaded;
}
