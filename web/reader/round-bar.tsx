// Says what has changed since the user's last review, and leads from one change to the next.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PreparedDocument } from "../../shared/review/changes/prepare.ts";
import { changeLines, type Direction, MOVE_KEYS, nextChange } from "../../shared/review/moves.ts";
import { linesOf } from "../../shared/review/places.ts";
import { describeUnchanged, type Review } from "../../shared/review/review.ts";
import { goToPlace, reveal } from "../controls/go-to-place.ts";
import { unitAt } from "./units.ts";

const FLASH = [{ outline: "2px solid var(--accent)" }, { outline: "2px solid transparent" }];

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Returns the function that goes to the next or previous of these lines. */
function useStops(lines: number[], units: HTMLElement[]): (direction: Direction) => void {
  /** The index of the line that the user last went to. */
  const last = useRef<number | undefined>(undefined);
  const unitOf = (index: number): HTMLElement | undefined => unitAt(units, lines[index] ?? 1);

  /** The user is at the last stop while that is on screen, and otherwise just before the first stop below the top of the screen. */
  function position(): number {
    const lastUnit = last.current !== undefined && unitOf(last.current);
    if (lastUnit && isOnScreen(lastUnit)) return last.current ?? 0;
    const below = lines.findIndex((_, index) => (unitOf(index)?.getBoundingClientRect().top ?? 0) > 0);
    return (below < 0 ? lines.length : below) - 0.5;
  }

  return (direction) => {
    const here = position();
    last.current = nextChange([...lines.keys()], direction, (index) => index - here);
    const unit = unitOf(last.current ?? 0);
    reveal(unit);
    goToPlace(unit, unit && unit.offsetHeight > innerHeight / 2 ? "start" : "center");
    unit?.animate(FLASH, { duration: 1500, easing: "steps(1)" });
  };
}

interface Props {
  review: Review;
  prepared: PreparedDocument;
  units: HTMLElement[];
}

export function RoundBar({ review, prepared, units }: Props): VNode {
  const { version, round, threads } = review;
  const changes = useMemo(() => changeLines(prepared), [prepared]);
  useLayoutEffect(() => {
    document.documentElement.classList.add("in-round");
    return () => document.documentElement.classList.remove("in-round");
  }, []);
  const toChange = useStops(changes, units);
  const unchanged = threads.flatMap(({ changed, place }) => (changed ? [] : linesOf(place, version).line));
  const toUnchanged = useStops(unchanged, units);
  return (
    <div class={round?.held ? "round held" : "round"}>
      <strong role={round?.held ? "alert" : undefined}>{prepared.summary}</strong>
      {changes.length > 0 && (
        <span>
          <button
            class="quiet"
            data-key={MOVE_KEYS.previousChange}
            aria-label="Previous change"
            title={`Previous change (${MOVE_KEYS.previousChange})`}
            onClick={() => toChange(-1)}
          >
            ↑
          </button>
          <button class="quiet" data-key={MOVE_KEYS.nextChange} onClick={() => toChange(1)}>
            ↓ Next change <kbd class="key keyboard">{MOVE_KEYS.nextChange}</kbd>
          </button>
        </span>
      )}
      {unchanged.length > 0 && (
        <button class="quiet link unchanged" onClick={() => toUnchanged(1)}>
          {describeUnchanged(threads)}
        </button>
      )}
    </div>
  );
}
