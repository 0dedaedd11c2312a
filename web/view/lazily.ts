import { type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

export interface LazyModule<T> {
  /** Undefined until it has arrived. */
  readonly loaded: ReadonlySignal<T | undefined>;
  /** Gives undefined if the server is out of reach. `retryLoads` then tries again. */
  load(): Promise<T | undefined>;
}

const failed = new Set<() => unknown>();

export function lazyModule<T>(fetchModule: () => Promise<T>): LazyModule<T> {
  const loaded = signal<T | undefined>(undefined);
  let loading: Promise<T | undefined> | undefined;
  async function attempt(): Promise<T | undefined> {
    failed.delete(load);
    try {
      loaded.value = await fetchModule();
    } catch {
      loading = undefined;
      failed.add(load);
    }
    return loaded.peek();
  }
  const load = (): Promise<T | undefined> => (loading ??= attempt());
  return { loaded, load };
}

/** For after a reconnect, when the server has proved itself. On a timer, this would run whatever holds its port. */
export function retryLoads(): void {
  for (const load of [...failed]) load();
}

/** Loads a module when something first needs it. Until it arrives, the caller's plain fallback stays. */
export function useLazy<T>({ loaded, load }: LazyModule<T>, needed: boolean): T | undefined {
  useLayoutEffect(() => {
    if (needed) void load();
  }, [needed]);
  return needed ? loaded.value : loaded.peek();
}
