/** Storage can be full, or denied in a frame. What is in memory still works then. */
export function withStorage<T>(use: (storage: Storage) => T, which = (): Storage => localStorage): T | undefined {
  try {
    return use(which());
  } catch {
    return undefined;
  }
}

/** The JSON values whose names start with `prefix`. */
export function storedUnder<T>(prefix: string): [name: string, value: T][] {
  const names = withStorage((storage) => Object.keys(storage).filter((name) => name.startsWith(prefix))) ?? [];
  return names.flatMap((name): [string, T][] => {
    const value: T | undefined = withStorage((storage) => JSON.parse(storage.getItem(name) ?? ""));
    return value ? [[name, value]] : [];
  });
}

export function removeStored(name: string): void {
  withStorage((storage) => storage.removeItem(name));
}
