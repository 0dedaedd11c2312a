import { useEffect, useState } from "preact/hooks";

const STEP = 300;

/**
 * Renders the first items at once and the rest in later tasks, so that thousands of files or blocks do not freeze the
 * page.
 */
export function useGrowing<Item>(items: Item[]): Item[] {
  const [shown, setShown] = useState(STEP);
  useEffect(() => {
    const timer = shown < items.length ? setTimeout(() => setShown(shown + STEP)) : undefined;
    return () => clearTimeout(timer);
  }, [shown, items.length]);
  return items.slice(0, shown);
}
