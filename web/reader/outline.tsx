import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { goToPlace } from "../controls/go-to-place.ts";
import { dirOf, Words } from "../controls/words.tsx";
import { wordsIn } from "./pointed.ts";

const MIN_SECTIONS = 3;

const depthOf = (unit?: HTMLElement): number => Number(unit?.dataset.depth);

export function Outline({ units }: { units: HTMLElement[] }): VNode | null {
  const [opened, setOpened] = useState(false);
  const headings = useMemo(() => units.filter((unit) => depthOf(unit) <= 3), [units]);
  // The titles are read only once the outline is opened, since a long document's blocks change many times as it is drawn.
  const titles = useMemo(() => (opened ? headings.map(wordsIn) : []), [headings, opened]);
  if (headings.length < MIN_SECTIONS) return null;
  const top = Math.min(...headings.map(depthOf));

  function go(event: MouseEvent, heading?: HTMLElement): void {
    (event.currentTarget as Element).closest("details")?.removeAttribute("open");
    goToPlace(heading);
  }

  return (
    <details
      class="outline"
      onToggle={() => setOpened(true)}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        relatedTarget && !currentTarget.contains(relatedTarget as Node) && currentTarget.removeAttribute("open")
      }
    >
      <summary>Outline</summary>
      <ol>
        {titles.map((title, at) => (
          <li key={at} style={{ "--depth": depthOf(headings[at]) - top }}>
            <button class="quiet" dir={dirOf(title)} onClick={(event) => go(event, headings[at])}>
              <Words text={title} />
            </button>
          </li>
        ))}
      </ol>
    </details>
  );
}
