// Says what has changed since the user's last review and what became of their comments, and leads through both.
import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { PreparedDocument } from "../../shared/review/changes/prepare.ts";
import { changeLines, type Direction, MOVE_KEYS } from "../../shared/review/moves.ts";
import type { Review } from "../../shared/review/review.ts";
import {
  describeIgnored,
  describeOpen,
  ignoredThreads,
  openThreads,
  type ShownThread,
} from "../../shared/review/threads/shown.ts";
import { Switch } from "../controls/switch.tsx";
import { SinceSwitch } from "../diff/bar.tsx";
import { Icon } from "../diff/labels.tsx";
import { drawNext } from "../diff/scrolling.ts";
import type { DiffState } from "../diff/state.ts";
import { unitAt } from "./units.ts";
import { useStops } from "./use-stops.ts";

const cardOf = ({ id }: ShownThread): HTMLElement | null => document.getElementById(`comment-${id}`);

interface ArrowsProps {
  noun: string;
  keys: [previous: string, next: string];
  go(direction: Direction): void;
}

function Arrows({ noun, keys: [previous, next], go }: ArrowsProps): VNode {
  return (
    <>
      <button
        class="quiet previous"
        data-key={previous}
        aria-label={`Previous ${noun}`}
        title={`Previous ${noun} (${previous})`}
        onClick={() => go(-1)}
      >
        <Icon name="up" />
      </button>
      <button
        class="quiet"
        data-key={next}
        aria-label={`Next ${noun}`}
        title={`Next ${noun} (${next})`}
        onClick={() => go(1)}
      >
        <Icon name="down" />
        <kbd class="key keyboard">{next}</kbd>
      </button>
    </>
  );
}

interface Props {
  diff?: DiffState;
  review: Review;
  prepared: PreparedDocument;
  threads: ShownThread[];
  units: HTMLElement[];
  /** Whether the marks of the changes are switched off. */
  clean: Signal<boolean>;
}

export function RoundBar({ diff, review: { round }, prepared, threads, units, clean }: Props): VNode {
  const changes = useMemo(() => changeLines(prepared), [prepared]);
  useLayoutEffect(() => {
    document.documentElement.classList.add("in-round");
    return () => document.documentElement.classList.remove("in-round");
  }, []);
  const goTo = useStops();
  const open = openThreads(threads);
  const hasMarks = changes.length > 0 || Boolean(prepared.fileChanges?.gone.length);

  function setClean(value: boolean): void {
    clean.value = value;
  }

  function toChange(direction: Direction): void {
    if (diff) void drawNext(diff, changes, direction).then((stop) => goTo([stop], direction));
    else
      goTo(
        changes.map((line) => unitAt(units, line)),
        direction,
      );
  }

  return (
    <div class={round?.held ? "round held" : "round"}>
      {round && (
        <span>
          <strong role={round.held ? "alert" : undefined}>{prepared.summary}</strong>
          {changes.length > 0 && (
            <Arrows noun="change" keys={[MOVE_KEYS.previousChange, MOVE_KEYS.nextChange]} go={toChange} />
          )}
        </span>
      )}
      {threads.length > 0 && (
        <span>
          {describeOpen(threads)}
          {open.length > 0 && (
            <Arrows
              noun="thread"
              keys={[MOVE_KEYS.previousThread, MOVE_KEYS.nextThread]}
              go={(direction) => goTo(open.map(cardOf), direction)}
            />
          )}
        </span>
      )}
      {round && diff?.view && <SinceSwitch diff={diff} />}
      {hasMarks && (
        <Switch names={["Changes", "Clean"]} value={clean.value} shortcut={MOVE_KEYS.clean} onChange={setClean} />
      )}
    </div>
  );
}

/** Counts the comments that the agent has ignored, and leads to them. */
export function IgnoredComments({ threads }: { threads: ShownThread[] }): VNode | null {
  const goTo = useStops();
  const ignored = ignoredThreads(threads);
  if (ignored.length === 0) return null;
  return (
    <button class="ignored-comments" onClick={() => goTo(ignored.map(cardOf), 1)}>
      {describeIgnored(threads)}
      <Icon name="down" />
    </button>
  );
}
