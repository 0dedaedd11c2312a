// The work for one text is limited, but a screen can hold hundreds of texts. They take turns, so that the page keeps
// responding.
import { useLayoutEffect, useState } from "preact/hooks";

const TURN_MS = 30;
const waiting = new Set<() => void>();
let turnStart: number | undefined;

/** Returns when the current turn started. Each turn schedules another turn for the work that still waits. */
function startTurn(): number {
  if (turnStart === undefined) setTimeout(nextTurn);
  turnStart ??= performance.now();
  return turnStart;
}

function hasTime(): boolean {
  return performance.now() - startTurn() < TURN_MS;
}

function nextTurn(): void {
  turnStart = undefined;
  for (const run of waiting) {
    if (!hasTime()) break;
    waiting.delete(run);
    run();
  }
}

/**
 * The result of `work`. It runs at once if this turn has time left. Otherwise it runs in a later turn, once it is
 * `wanted`.
 */
export function useTurn<Result>(work: () => Result, wanted = true): Result | undefined {
  const [done, setDone] = useState(() => (hasTime() ? { result: work() } : undefined));
  useLayoutEffect(() => {
    const run = (): void => setDone({ result: work() });
    if (done || !wanted) return undefined;
    waiting.add(run);
    startTurn();
    return () => void waiting.delete(run);
  }, [wanted]);
  return done?.result;
}
