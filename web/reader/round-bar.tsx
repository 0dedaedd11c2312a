// Says what has changed since the user's last review, and leads from one change to the next.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PreparedDocument } from "../../shared/diff/prepare.ts";
import { describeUnchanged, type Round } from "../../shared/diff/round.ts";
import { stopsIn } from "../diff/stops.ts";
import { goToPlace, reveal, unitAt } from "./units.ts";

const FLASH = [{ outline: "2px solid var(--accent)" }, { outline: "2px solid transparent" }];

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Goes on from the last stop while that is on screen, and otherwise from where the user has scrolled to. It wraps around. */
function useStops(lines: number[], units: HTMLElement[]): (by: 1 | -1) => void {
  const last = useRef<number | undefined>(undefined);
  const stop = (at: number | undefined): HTMLElement | undefined =>
    at === undefined ? undefined : unitAt(units, lines[at] ?? 1);
  return (by) => {
    const current = stop(last.current);
    const below = (): number => lines.findIndex((_, at) => (stop(at)?.getBoundingClientRect().top ?? 0) > 0);
    const wanted =
      current && isOnScreen(current)
        ? (last.current ?? 0) + by
        : ((below() + lines.length + 1) % (lines.length + 1)) - Number(by < 0);
    last.current = (wanted + lines.length) % lines.length;
    const unit = stop(last.current);
    reveal(unit);
    goToPlace(unit, unit && unit.offsetHeight > innerHeight / 2 ? "start" : "center");
    unit?.animate(FLASH, { duration: 1500, easing: "steps(1)" });
  };
}

interface Props {
  round: Round;
  prepared: PreparedDocument;
  units: HTMLElement[];
}

export function RoundBar({ round, prepared, units }: Props): VNode {
  const changes = useMemo(() => stopsIn(prepared), [prepared]);
  useLayoutEffect(() => {
    document.documentElement.classList.add("in-round");
    return () => document.documentElement.classList.remove("in-round");
  }, []);
  const toChange = useStops(changes, units);
  const unchanged = round.comments.flatMap(({ changed, comment }) => (changed ? [] : comment.line));
  const toUnchanged = useStops(unchanged, units);
  return (
    <div class={round.held ? "round held" : "round"}>
      <strong role={round.held ? "alert" : undefined}>{prepared.summary}</strong>
      {changes.length > 0 && (
        <span>
          <button
            class="quiet"
            data-key="["
            aria-label="Previous change"
            title="Previous change ([)"
            onClick={() => toChange(-1)}
          >
            ↑
          </button>
          <button class="quiet" data-key="]" onClick={() => toChange(1)}>
            ↓ Next change <kbd class="key keyboard">]</kbd>
          </button>
        </span>
      )}
      {unchanged.length > 0 && (
        <button class="quiet link unchanged" onClick={() => toUnchanged(1)}>
          {describeUnchanged(round)}
        </button>
      )}
    </div>
  );
}
