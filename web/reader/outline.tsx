import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { wordsIn } from "./pointed.ts";
import { lineOf, unitAt } from "./units.ts";

const MIN_SECTIONS = 3;

export function Outline({ units }: { units: HTMLElement[] }): VNode | null {
  const sections = useMemo(() => {
    const headings = units.filter((unit) => Number(unit.dataset.depth) <= 3);
    return headings.map((unit) => ({
      line: lineOf(unit),
      depth: Number(unit.dataset.depth),
      title: wordsIn(unit),
    }));
  }, [units]);
  if (sections.length < MIN_SECTIONS) return null;
  const top = Math.min(...sections.map(({ depth }) => depth));

  function go(event: MouseEvent, line: number): void {
    (event.currentTarget as Element).closest("details")?.removeAttribute("open");
    const unit = unitAt(units, line);
    unit?.closest<HTMLElement>(".document-body")?.focus({ preventScroll: true });
    unit?.scrollIntoView();
  }

  return (
    <details
      class="outline"
      onFocusOut={({ currentTarget, relatedTarget }) =>
        relatedTarget && !currentTarget.contains(relatedTarget as Node) && currentTarget.removeAttribute("open")
      }
    >
      <summary>Outline</summary>
      <ol>
        {sections.map(({ line, depth, title }) => (
          <li key={line} style={{ "--depth": depth - top }}>
            <button class="quiet" dir="auto" onClick={(event) => go(event, line)}>
              {title}
            </button>
          </li>
        ))}
      </ol>
    </details>
  );
}
