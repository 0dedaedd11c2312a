import { useLayoutEffect, useState } from "preact/hooks";

/** Loads a module when something first needs it. If Pi is gone by then, the caller's plain fallback stays. */
export function lazily<T>(load: () => Promise<T>): (needed: boolean) => T | undefined {
  let loaded: T | undefined;
  return function useLoaded(needed) {
    const [, redraw] = useState(false);
    useLayoutEffect(() => {
      if (!needed || loaded) return;
      load().then((module) => {
        loaded = module;
        redraw(true);
      }, Boolean);
    }, [needed]);
    return loaded;
  };
}
